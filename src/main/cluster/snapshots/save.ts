/**
 * Saves each partition's leader. The bulk is linked or copied in slices while clients go on. Then one synchronous
 * step, which no append can interrupt, takes the metadata and what has changed meanwhile: that is the snapshot's instant.
 */
import { join } from 'node:path';
import type { SnapshotSummary } from '../../../shared/api/snapshots.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { nameOf, type Partition, requirePartition } from '../../controller/metadata-image.ts';
import { formatOffsetCheckpoint } from '../../format/checkpoint.ts';
import { partitionFolderName } from '../../format/partition-folder-name.ts';
import { LOG_START_CHECKPOINT } from '../../log/log-directory.ts';
import type { PartitionLog } from '../../log/partition-log.ts';
import { isSystemError } from '../../system/disk.ts';
import type { Cluster } from '../cluster.ts';
import { leaderOf } from '../coordination/coordinators.ts';
import { formatContents, type StoredFiles } from '../replacement/contents.ts';
import { configsOf, homeOf } from '../replacement/describe.ts';
import { SLICE_BYTES } from '../replacement/share-file.ts';
import { syncAll } from '../replacement/staging.ts';
import { failedWrite } from '../storage/troubles.ts';
import { LogMirror } from './log-mirror.ts';
import { type Manifest, MANIFEST_FILE, MAX_MANIFEST_BYTES, SNAPSHOT_FORMAT, summarize } from './manifest.ts';
import type { Shelf } from './shelf.ts';

/** The second takes in what was written during the first, which leaves the instant little to do. */
const ROUNDS = 2;

export async function saveSnapshot(
  cluster: Cluster,
  shelf: Shelf,
  { name, replace }: { name: string; replace: boolean },
): Promise<SnapshotSummary> {
  shelf.checkFree(name, replace);
  await shelf.tidy();
  try {
    const manifest = await new Save(cluster, shelf.draft).run();
    cluster.requireRunning();
    await shelf.publish(name);
    announce(cluster, `Snapshot "${name}" was saved.`);
    return summarize(name, manifest);
  } catch (error) {
    if (!isSystemError(error)) throw error;
    const { problem } = failedWrite(error, cluster.options.dataFolder);
    throw new CordwoodError('folder-unusable', `Snapshot "${name}" could not be saved. ${problem}`);
  } finally {
    // The next save, or the next start, tries again.
    await shelf.tidy().catch(() => {});
  }
}

export async function deleteSnapshot(cluster: Cluster, shelf: Shelf, name: string): Promise<void> {
  await shelf.delete(name);
  announce(cluster, `Snapshot "${name}" was deleted.`);
}

function announce({ timeline }: Cluster, text: string): void {
  timeline.report({ kind: 'broker', severity: 'info', brokers: [], text });
}

/** For whatever reads the folder as a log directory, which would otherwise show deleted records. */
function formatLogStarts({ topics }: Manifest): string {
  return formatOffsetCheckpoint(
    topics.flatMap(({ name, partitions }) =>
      partitions.map(({ index, logStartOffset }) => ({
        topic: name,
        partition: index,
        offset: logStartOffset,
      })),
    ),
  );
}

class Save {
  /** By folder name. */
  private readonly mirrors = new Map<string, LogMirror>();
  private readonly savedLogs: PartitionLog[] = [];

  constructor(
    private readonly cluster: Cluster,
    private readonly draft: string,
  ) {}

  async run(): Promise<Manifest> {
    const { cluster, draft } = this;
    const { disk } = cluster.system;
    disk.makeDirectory(draft);
    for (let round = 0; round < ROUNDS; round++) {
      for (const partition of Array.from(cluster.controller.image.partitions())) {
        await this.prepare(partition);
      }
    }
    const frozen = new Map<LogMirror, StoredFiles>();
    const manifest = this.freeze(frozen);

    const text = formatContents(manifest);
    if (text.length > MAX_MANIFEST_BYTES) {
      throw new CordwoodError('refused', 'The cluster has too many segments for a snapshot.');
    }
    const unsynced = [draft, join(draft, MANIFEST_FILE), join(draft, LOG_START_CHECKPOINT)];
    for (const mirror of this.mirrors.values()) {
      const files = frozen.get(mirror);
      if (!files) {
        await disk.removeDirectory(mirror.folder);
        continue;
      }
      mirror.finish();
      unsynced.push(mirror.folder);
      for (const [name, { sizeBytes }] of Object.entries(files)) {
        if (sizeBytes > 0) unsynced.push(join(mirror.folder, name));
      }
      await cluster.pause();
    }
    disk.writeFile(join(draft, LOG_START_CHECKPOINT), formatLogStarts(manifest));
    disk.writeFile(join(draft, MANIFEST_FILE), text);
    await syncAll(disk, unsynced);
    // A linked segment whose sync has failed under its other name seems to sync, and stores nothing.
    for (const { failure } of this.savedLogs) if (failure) throw failure;
    return manifest;
  }

  /** Gives up on a log that grows faster than it is copied, and leaves the rest to the instant. */
  private async prepare({ topic: { id }, index }: Partition): Promise<void> {
    const { cluster } = this;
    let budgetBytes: number | undefined;
    do {
      const topic = cluster.controller.image.topicWithId(id);
      if (!topic) return;
      const partition = requirePartition(topic, index);
      const log = this.leaderLog(partition);
      budgetBytes ??= LogMirror.costOf(log);
      budgetBytes = this.mirrorOf(partition).catchUp(log, SLICE_BYTES) ? 0 : budgetBytes - SLICE_BYTES;
      await cluster.pause();
    } while (budgetBytes > 0);
  }

  private freeze(frozen: Map<LogMirror, StoredFiles>): Manifest {
    const { image } = this.cluster.controller;
    const topics = Array.from(image.topics(), (topic) => ({
      id: topic.id,
      name: topic.name,
      configs: topic.configs,
      partitions: topic.partitions.map((state, index) => {
        const log = this.leaderLog({ topic, index, state });
        const mirror = this.mirrorOf({ topic, index, state });
        const files = mirror.freeze(log);
        frozen.set(mirror, files);
        this.savedLogs.push(log);
        const { logStartOffset, logEndOffset, cleanedBelow } = log;
        const { leaderEpoch } = state;
        return {
          index,
          replicas: homeOf(state),
          leaderEpoch,
          logStartOffset,
          logEndOffset,
          cleanedBelow,
          files,
        };
      }),
    }));
    return {
      formatVersion: SNAPSHOT_FORMAT,
      savedAtMs: this.cluster.system.clock.nowMs(),
      brokerIds: [...image.brokerIds],
      producerIdsReservedBelow: image.producerIdsReservedBelow,
      configs: [...configsOf(image, 'broker'), ...configsOf(image, 'group')],
      topics,
    };
  }

  private leaderLog(partition: Partition): PartitionLog {
    const leader = leaderOf(this.cluster, partition);
    if (leader) return leader.replica.useLog((log) => log);
    throw new CordwoodError(
      'refused',
      `${nameOf(partition)} is offline, so a snapshot would lack it. Start the brokers that are down first.`,
    );
  }

  private mirrorOf({ topic, index }: Partition): LogMirror {
    const name = partitionFolderName({ topic: topic.name, partition: index });
    const folder = join(this.draft, name);
    const known = this.mirrors.get(name);
    if (known) return known;
    if (this.cluster.system.disk.size(folder) !== null) {
      const message = `Topic ${topic.name} has just replaced one that this disk takes for the same. Save again.`;
      throw new CordwoodError('refused', message);
    }
    const mirror = new LogMirror(this.cluster.system, folder);
    this.mirrors.set(name, mirror);
    return mirror;
  }
}
