/** The entry of the thread that reads files for the window, so that neither it nor the brokers wait. */
import { serveParent } from '../system/worker.ts';
import { askFolder, openFolder } from './folders/answers.ts';
import { forgetFolder } from './folders/catalogs.ts';
import { askGroups } from './folders/group-answers.ts';
import { folderReplicas } from './folders/topic-replicas.ts';
import { inspect } from './inspector.ts';
import { explainReadError } from './partition-reader.ts';

serveParent({ inspect, askFolder, askGroups, folderReplicas, forgetFolder, openFolder }, explainReadError);
