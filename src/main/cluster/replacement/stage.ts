import { join } from 'node:path';
import { segmentFileName } from '../../../shared/segment-file-name.ts';
import { formatPartitionMetadata, PARTITION_METADATA } from '../../format/identity.ts';
import { partitionFolderName } from '../../format/partition-folder-name.ts';
import type { Cluster } from '../cluster.ts';
import type { StoredFiles, StoredPartition } from './contents.ts';
import type { Plan } from './plan.ts';
import { beginCopy, continueCopy } from './share-file.ts';
import { brokerFolder, stagingPaths, syncAll } from './staging.ts';

const EMPTY_LOG: StoredFiles = Object.fromEntries(
  (['log', 'index', 'timeindex'] as const).map((kind) => [segmentFileName(0n, kind), { sizeBytes: 0 }]),
);

/** Makes every replica of the plan from the one copy in `source`, while the cluster still serves. */
export async function stageReplicas(cluster: Cluster, plan: Plan, source: string): Promise<void> {
  const { disk } = cluster.system;
  const { dataFolder } = cluster.options;
  const { root, incoming } = stagingPaths(dataFolder);
  disk.makeDirectory(incoming);
  const unsynced = new Set([dataFolder, root, incoming]);
  for (const { id, name, partitions } of plan.topics) {
    for (const partition of partitions) {
      const folder = partitionFolderName({ topic: name, partition: partition.index });
      for (const brokerId of partition.replicas) {
        const parent = brokerFolder(incoming, brokerId);
        const target = join(parent, folder);
        disk.makeDirectory(target);
        const label = join(target, PARTITION_METADATA);
        disk.writeFile(label, formatPartitionMetadata(id));
        const filled = await copyLog(cluster, partition, join(source, folder), target);
        for (const path of [parent, target, label, ...filled]) unsynced.add(path);
        await cluster.pause();
      }
    }
  }
  await syncAll(disk, unsynced);
}

/** Returns the files that hold any bytes. An empty one is no more than its name, which its folder's sync covers. */
async function copyLog(
  cluster: Cluster,
  { files }: StoredPartition,
  from: string,
  to: string,
): Promise<string[]> {
  const { system } = cluster;
  const active = Object.keys(files)
    .filter((name) => name.endsWith('.log'))
    .sort()
    .at(-1);
  const filled = [];
  for (const [name, { sizeBytes }] of Object.entries(active === undefined ? EMPTY_LOG : files)) {
    const [source, target] = [system.files.file(join(from, name)), join(to, name)];
    if (sizeBytes > 0) filled.push(target);
    let copied = beginCopy(system, source, target, { sizeBytes, isSealed: name !== active });
    while (copied < sizeBytes) {
      try {
        copied = continueCopy(system, source, target, { from: copied, until: sizeBytes });
      } finally {
        source.close();
      }
      await cluster.pause();
    }
  }
  return filled;
}
