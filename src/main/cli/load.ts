import { resolve } from 'node:path';
import type { LoadReport } from '../../shared/api/snapshots.ts';
import { describeLoaded } from '../../shared/load-text.ts';
import { countOf } from '../../shared/text.ts';
import { loadPartitions } from '../admin/load.ts';
import { withAnyCluster } from './any-cluster.ts';
import { ExitCode } from './exit-code.ts';
import { fail } from './failure.ts';
import { showProgress } from './health-output.ts';
import { printReport, type ReportFlags, tell } from './output.ts';
import { abortOnSignal } from './progress.ts';

export interface LoadFlags extends ReportFlags {
  data?: string;
  topic?: string;
  partition?: number;
  as?: string;
  groups?: true;
  replace?: true;
}

export async function load(path: string, flags: LoadFlags): Promise<void> {
  const { topic, partition, as: name, groups, replace } = flags;
  const job = { signal: abortOnSignal(), onProgress: showProgress };
  try {
    const report = await withAnyCluster(flags.data, (cluster) =>
      loadPartitions(resolve(path), { topic, partition, name, groups, replace }, cluster, job),
    );
    printReport(report, flags, (loaded) => describe(loaded, flags));
    if (report.groups.some(({ problem }) => problem !== null)) process.exitCode = ExitCode.notFoundOrDamaged;
  } catch (error) {
    if (job.signal.aborted) return tell('stopped. Nothing was loaded.');
    fail(error, { topic: '--topic', name: '--as', replace: '--replace and --as' });
  }
}

function describe({ topic, partitions, groups }: LoadReport, flags: LoadFlags): string[] {
  return [
    ...partitions.flatMap((loaded) => [
      `${topic}-${loaded.partition}: ${describeLoaded(loaded)}, from ${loaded.source}`,
      ...loaded.notes.map((note) => `  ${note}`),
    ]),
    ...groups.map(
      ({ group, problem }) => `Group ${JSON.stringify(group)}: ${problem ?? 'offsets committed.'}`,
    ),
    ...(flags.groups && groups.length === 0 ? ['These files hold no group offsets for it.'] : []),
    `Loaded ${countOf(partitions.length, 'partition')} into ${topic}.`,
  ];
}
