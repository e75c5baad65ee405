import { basename, join } from 'node:path';
import type { OtherFile } from '../../shared/api/files.ts';
import { classifyFile, type LogFileKind } from '../../shared/log-file-name.ts';
import { METADATA_TOPIC } from '../../shared/topic-name.ts';
import type { PartitionView } from '../log/partition-view.ts';
import { realDisk } from '../system/real-disk.ts';
import { classifyLoneFile } from './folders/discover.ts';
import { listFolder } from './folders/listing.ts';

/** With `only`, that file was opened by itself, and nothing else shows but a segment's indexes. */
export interface FolderView extends PartitionView {
  only?: string;
}

const FORMS: Record<LogFileKind, OtherFile['form']> = {
  log: 'batches',
  'metadata-snapshot': 'batches',
  index: 'entries',
  timeindex: 'entries',
  txnindex: 'entries',
  'producer-snapshot': 'entries',
  'offset-checkpoint': 'lines',
  'leader-epoch-checkpoint': 'lines',
  'partition-metadata': 'lines',
  'meta-properties': 'lines',
  'quorum-state': 'lines',
  'clean-shutdown': 'lines',
  lock: 'bytes',
  other: 'bytes',
};

/** Such as `00000000000000000000.log.bak` and `backup.log`, which people leave behind in an incident. */
const COPY_OF_BATCHES = /^(\d{20}[\d-]*|bootstrap)\.(log|checkpoint)\W|\.log$/;
const TEXT_FILE = /\.(json|properties|txt)$/;
const SEGMENT_FILE = /^\d{20}\.(log|index|timeindex|txnindex)$/;

/** The regular files that a view shows, in order of name. */
export function filesIn(view: FolderView): OtherFile[] {
  const { directory, only, segments } = view;
  if (only === undefined) {
    return listFolder(directory).files.map(({ name, sizeBytes }) => describeFile(view, name, sizeBytes));
  }
  const indexes =
    segments.length > 0
      ? ['index', 'timeindex', 'txnindex'].map((suffix) => only.replace(/log$/, suffix))
      : [];
  return [only, ...indexes].flatMap((name) => findFile(view, name) ?? []);
}

/** Only a plain name is accepted, so no path can lead out of the folder. */
export function findFile(view: FolderView, name: string): OtherFile | null {
  const { directory, only, segments } = view;
  const isIndexOfOnly =
    segments.length > 0 && SEGMENT_FILE.test(name) && name.slice(0, 20) === only?.slice(0, 20);
  const isShown = only === undefined || name === only || isIndexOfOnly;
  if (!isShown || name !== basename(name) || /^\.{0,2}$/.test(name) || name.includes('\u0000')) return null;
  const sizeBytes = realDisk.size(join(directory, name));
  return sizeBytes === null ? null : describeFile(view, name, sizeBytes);
}

function describeFile({ directory, only }: FolderView, name: string, sizeBytes: number): OtherFile {
  const named = classifyFile(name);
  if (named.kind !== 'other') return { ...named, name, sizeBytes, form: FORMS[named.kind] };
  if (TEXT_FILE.test(name)) return { ...named, name, sizeBytes, form: 'lines' };
  // Read as batches, a stray file of the metadata log has its secrets found and hidden.
  const isBatches = COPY_OF_BATCHES.test(name) || basename(directory).startsWith(METADATA_TOPIC);
  const kind = name === only ? classifyLoneFile(name).kind : isBatches ? 'log' : 'other';
  return { ...named, kind, name, sizeBytes, form: FORMS[kind] };
}
