import type { SnapshotList, SnapshotSummary } from '../../shared/api/snapshots.ts';
import { countOf } from '../../shared/text.ts';
import { withControl } from '../cluster/control-socket.ts';
import type { ClusterControl } from '../cluster/control.ts';
import { lockFolder } from '../cluster/lock.ts';
import { Shelf } from '../cluster/snapshots/shelf.ts';
import { toUserError } from '../cluster/user-error.ts';
import { realDisk } from '../system/real-disk.ts';
import { existingDataFolder, isRunning, withAnyCluster } from './any-cluster.ts';
import { fail } from './failure.ts';
import { printReport, type ReportFlags } from './output.ts';

export interface SnapshotFlags extends ReportFlags {
  data?: string;
  replace?: true;
  keepTopics?: true;
}

export function save(name: string, flags: SnapshotFlags): Promise<void> {
  return run(
    flags,
    withAnyCluster(flags.data, (cluster) => cluster.saveSnapshot(name, flags.replace === true)),
    (saved) => [`Saved snapshot ${name}: ${describeContents(saved)}.`],
  );
}

export function restore(name: string, flags: SnapshotFlags): Promise<void> {
  return run(
    flags,
    withAnyCluster(flags.data, (cluster) => cluster.restoreSnapshot(name)),
    (restored) => [
      `Restored snapshot ${name} of ${timeOf(restored)}: ${describeContents(restored)}.`,
      ...(restored.movedPartitionCount > 0
        ? [
            `It had other brokers, so ${countOf(restored.movedPartitionCount, 'partition')} moved to this cluster's.`,
          ]
        : []),
    ],
  );
}

export function remove(name: string, flags: SnapshotFlags): Promise<void> {
  return run(
    flags,
    deleteSnapshot(name, flags).then(() => ({ name })),
    () => [`Deleted snapshot ${name}.`],
  );
}

export function reset(flags: SnapshotFlags): Promise<void> {
  return run(
    flags,
    withAnyCluster(flags.data, (cluster) => cluster.reset(flags.keepTopics === true)),
    ({ keptTopicCount, deletedTopicCount }) => [
      flags.keepTopics
        ? `The cluster is empty, and has kept ${countOf(keptTopicCount, 'topic')}.`
        : `The cluster is empty: deleted ${countOf(deletedTopicCount, 'topic')}.`,
    ],
  );
}

export function list(flags: SnapshotFlags): void {
  printReport(new Shelf(realDisk, existingDataFolder(flags.data)).list(), flags, describeList);
}

/** It needs no cluster, so it works on a folder that can no longer be started. */
async function deleteSnapshot(name: string, { data }: SnapshotFlags): Promise<void> {
  const dataFolder = existingDataFolder(data);
  if (await isRunning(dataFolder)) {
    return withControl<ClusterControl, void>(dataFolder, (cluster) => cluster.deleteSnapshot(name));
  }
  try {
    const lock = await lockFolder(dataFolder);
    await new Shelf(realDisk, dataFolder).delete(name).finally(() => lock.release());
  } catch (error) {
    throw toUserError(error);
  }
}

async function run<Report>(
  flags: SnapshotFlags,
  action: Promise<Report>,
  describe: (report: Report) => string[],
): Promise<void> {
  try {
    printReport(await action, flags, describe);
  } catch (error) {
    fail(error, { replace: '--replace' });
  }
}

function describeList({ snapshots, unreadable }: SnapshotList): string[] {
  const width = Math.max(...[...snapshots, ...unreadable].map(({ name }) => name.length));
  const lines = [
    ...snapshots.map((each) => `${each.name.padEnd(width)}  ${timeOf(each)}  ${describeContents(each)}`),
    ...unreadable.map(({ name, problem }) => `${name.padEnd(width)}  cannot be restored: ${problem}`),
  ];
  return lines.length > 0 ? lines : ['There are no snapshots.'];
}

function describeContents({ topicCount, partitionCount, sizeBytes }: SnapshotSummary): string {
  return `${countOf(topicCount, 'topic')}, ${countOf(partitionCount, 'partition')}, ${countOf(sizeBytes, 'byte')}`;
}

function timeOf({ savedAtMs }: SnapshotSummary): string {
  return new Date(savedAtMs).toISOString().replace(/\.\d+/, '');
}
