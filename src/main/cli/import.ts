import { resolve } from 'node:path';
import type { JobProgress } from '../../shared/api/jobs.ts';
import type { ImportCheck, ImportOptions, ImportRequest } from '../../shared/api/records/transfer.ts';
import { CordwoodError } from '../../shared/errors.ts';
import type { Remote } from '../../shared/rpc.ts';
import { countOf } from '../../shared/text.ts';
import { topicNameProblem } from '../../shared/topic-name.ts';
import { describeLayout, describeWritten } from '../../shared/transfer-text.ts';
import { runAlone } from '../admin/records/browse-thread.ts';
import { runWriting } from '../admin/records/run-writing.ts';
import type { ClusterControl } from '../cluster/control.ts';
import { fail, isNotFound, withFlag, type FieldFlags } from './failure.ts';
import { printResult, tell } from './output.ts';
import { abortOnSignal } from './progress.ts';
import { progressOf, withCluster } from './transfer.ts';

export interface ImportFlags extends ImportOptions {
  data?: string;
  dryRun?: true;
  create?: true;
}

const FLAGS: FieldFlags = {
  format: '--format',
  content: '--content',
  encoding: '--encoding',
  delimiter: '--delimiter',
  headerLine: '--header-line',
  key: '--key',
  value: '--value',
  byKey: '--by-key',
  stampNow: '--stamp-now',
  uncommitted: '--uncommitted',
};

export async function importFile(topic: string, file: string, flags: ImportFlags): Promise<void> {
  const { data, dryRun, create, ...options } = flags;
  const request: ImportRequest = { ...options, topic, path: resolve(file) };
  const signal = abortOnSignal();
  let written: JobProgress | null = null;
  try {
    if (file === '-') {
      throw new CordwoodError('invalid', 'An import reads twice, so it needs a file, not standard input.');
    }
    await withCluster(data, async (host, control) => {
      const check = (isNew: boolean): Promise<ImportCheck> =>
        runAlone(host, 'checkImport', { ...request, isNew }, { signal, onProgress: progressOf('Checking') });
      const isNew = await isToBeCreated(control, topic, create === true);
      let checked = await check(isNew);
      if (isNew && !dryRun) {
        await createFor(control, topic, checked);
        // Only now are the topic's settings known.
        checked = await check(false);
      }
      for (const warning of checked.warnings) tell(`warning: ${withFlag(warning, FLAGS)}`);
      const layout = describeLayout(checked.layout);
      if (dryRun) {
        return printResult(
          `${countOf(checked.records, 'record')} can be imported into ${topic} (${layout}).`,
        );
      }

      const show = progressOf('Importing');
      const onProgress = (progress: JobProgress): void => show((written = progress));
      const { records } = await runWriting(
        host,
        'import',
        { ...request, stamp: checked.stamp },
        { signal, onProgress },
      );
      printResult(`Imported ${countOf(records, 'record')} into ${topic} (${layout}).`);
    });
  } catch (error) {
    if (signal.aborted) return tell(`stopped. ${describeWritten(written)}`);
    if (error instanceof CordwoodError) fail(error, FLAGS);
    tell(describeWritten(written));
    if (!(error instanceof CordwoodError)) throw error;
  }
}

async function isToBeCreated(
  control: Remote<ClusterControl>,
  topic: string,
  create: boolean,
): Promise<boolean> {
  try {
    await control.describeTarget(topic);
    return false;
  } catch (error) {
    if (!isNotFound(error)) throw error;
    if (!create) throw new CordwoodError('not-found', `${error.message} Add --create to make it.`);
    const problem = topicNameProblem(topic);
    if (problem) throw new CordwoodError('invalid', problem);
    return true;
  }
}

/** With the partitions that the file names, and room for its largest record. */
async function createFor(control: Remote<ClusterControl>, topic: string, check: ImportCheck): Promise<void> {
  await control.createTopic({ name: topic, partitions: check.partitionCount || undefined });
  const { partitionCount, maxBatchBytes, sizeSetting } = await control.describeTarget(topic);
  const needsRoom = check.largestBytes > maxBatchBytes && sizeSetting === 'max.message.bytes';
  if (needsRoom) {
    await control.setConfig({ type: 'topic', name: topic }, sizeSetting, String(check.largestBytes));
  }
  const room = needsRoom ? ` and a ${sizeSetting} of ${check.largestBytes}` : '';
  tell(`Created ${topic} with ${countOf(partitionCount, 'partition')}${room}.`);
}
