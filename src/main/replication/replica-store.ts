import { join } from 'node:path';
import { highest, lowest } from '../../shared/offsets.ts';
import type { BrokerSettings } from '../controller/config/broker-settings.ts';
import { toLogConfig } from '../controller/config/topic-config.ts';
import type { Controller } from '../controller/controller.ts';
import { NO_LEADER, type Partition } from '../controller/metadata-image.ts';
import { partitionFolderName } from '../format/partition-folder-name.ts';
import { type FoundFolder, HIGH_WATERMARK_CHECKPOINT, type LogDirectory } from '../log/log-directory.ts';
import { OffsetCheckpoint } from '../log/offset-checkpoint.ts';
import type { PartitionLog } from '../log/partition-log.ts';
import { isSystemError } from '../system/disk.ts';
import type { System } from '../system/system.ts';
import { Replica, type Surroundings } from './replica.ts';

export interface ReplicaStoreOptions {
  brokerId: number;
  directory: LogDirectory;
  controller: Controller;
  settings: BrokerSettings;
}

/** The replicas in one broker's log directory, and their checkpoints. */
export class ReplicaStore {
  onLogStartSaved: (replica: Replica) => void = () => {};
  /** By topic id, then by partition. */
  private readonly replicas = new Map<string, Map<number, Replica>>();
  private readonly highWatermarks: OffsetCheckpoint;
  private readonly savedHighWatermarks = new WeakMap<Replica, bigint>();
  private isSaveDue = false;
  /** It is tried every few seconds, and said once. */
  private hasSaveFailed = false;
  private readonly surroundings: Surroundings = {
    metadataSynced: () => this.options.controller.synced(),
    isLogDirectoryInPlace: () => this.options.directory.isInPlace,
  };

  constructor(
    private readonly system: System,
    private readonly options: ReplicaStoreOptions,
  ) {
    this.highWatermarks = new OffsetCheckpoint(
      system,
      join(options.directory.path, HIGH_WATERMARK_CHECKPOINT),
    );
  }

  /** Opens the folders that the metadata places here, and retires the others. Creates nothing. */
  async load(): Promise<void> {
    for (const folder of this.options.directory.findFolders()) await this.loadFolder(folder);
  }

  /**
   * The partitions that count this broker as in sync although its files are missing, or end before the
   * high watermark that it last saved. Ask after `load`, and before anything is created or saved.
   */
  findDamaged(): Partition[] {
    const { controller, brokerId } = this.options;
    return [...controller.image.partitions()].filter(({ topic, index, state }) => {
      if (!state.isr.includes(brokerId) || state.leaderEpoch < 0) return false;
      const replica = this.find(topic.id, index);
      return !replica || replica.log.logEndOffset < this.highWatermarks.offsetAtStart(replica.identity);
    });
  }

  *all(): Generator<Replica> {
    for (const partitions of this.replicas.values()) yield* partitions.values();
  }

  find(topicId: string, index: number): Replica | undefined {
    return this.replicas.get(topicId)?.get(index);
  }

  create(partition: Partition): Replica {
    const { directory, settings } = this.options;
    const { topic, index } = partition;
    const identity = { topic: topic.name, partition: index, topicId: topic.id };
    const replica = this.add(
      partition,
      directory.createLog(identity, toLogConfig(topic.configs, settings)),
      0n,
    );
    replica.source = NO_LEADER;
    return replica;
  }

  delete(replica: Replica): void {
    this.forget(replica);
    const { directory, controller } = this.options;
    const { metadata } = controller;
    const decidedBelow = metadata.log.logEndOffset;
    directory.deleteLog(replica.log, () => metadata.log.recoveryPoint >= decidedBelow);
  }

  get hasDeletions(): boolean {
    return this.options.directory.hasDeletions;
  }

  /** Throws while the folder of a deleted replica still cannot go. */
  finishDeletions(): void {
    this.options.directory.finishDeletions();
  }

  /** Stops serving a replica. Creating it again sets aside whatever is left of its folder. */
  release(replica: Replica): void {
    this.forget(replica);
    this.options.directory.releaseLog(replica.log);
  }

  /** Before anything else can happen, but once for a change that touches many partitions. */
  saveCheckpointsSoon(): void {
    if (!this.isSaveDue) queueMicrotask(() => this.isSaveDue && this.saveCheckpoints());
    this.isSaveDue = true;
  }

  /** Writes only if the saved one is below `offset`, so that a call for each of many partitions stays linear. */
  saveHighWatermarkUpTo(replica: Replica, offset: bigint): void {
    if ((this.savedHighWatermarks.get(replica) ?? 0n) < offset) this.saveCheckpoints();
  }

  saveCheckpoints(): void {
    this.isSaveDue = false;
    try {
      this.highWatermarks.save(
        [...this.all()].map(({ identity, highWatermark }) => ({ ...identity, offset: highWatermark })),
      );
      for (const replica of this.all()) this.savedHighWatermarks.set(replica, replica.highWatermark);
      this.options.directory.saveCheckpoints();
      this.hasSaveFailed = false;
      for (const replica of this.all()) {
        if (replica.checkpointedStart === replica.log.deletedBelow) continue;
        replica.checkpointedStart = replica.log.deletedBelow;
        this.onLogStartSaved(replica);
      }
    } catch (error) {
      if (!isSystemError(error)) throw error;
      if (this.hasSaveFailed) return;
      this.hasSaveFailed = true;
      this.system.log(
        'warning',
        `Broker ${this.options.brokerId} could not save a checkpoint: ${error.message}`,
      );
    }
  }

  async close(): Promise<void> {
    if (this.hasDeletions) {
      // A folder that stays is deleted or set aside at the next start.
      await this.options.controller
        .synced()
        .then(() => this.finishDeletions())
        .catch(() => {});
    }
    this.saveCheckpoints();
    await this.options.directory.close();
  }

  abandon(): Promise<void> {
    return this.options.directory.abandon();
  }

  private forget({ identity }: Replica): void {
    const partitions = this.replicas.get(identity.topicId);
    partitions?.delete(identity.partition);
    if (partitions?.size === 0) this.replicas.delete(identity.topicId);
    // Or a later replica of the same name would inherit these offsets, and seem to have lost data.
    this.saveCheckpointsSoon();
  }

  private async loadFolder(folder: FoundFolder): Promise<void> {
    const { directory, controller, settings, brokerId } = this.options;
    const { image } = controller;
    if (folder.topicId !== null && image.deletedTopicIds.has(folder.topicId)) {
      return directory.deleteFolder(folder);
    }
    const topic = image.topicNamed(folder.topic);
    const state = topic?.partitions[folder.partition];
    if (!topic || !state?.replicas.includes(brokerId)) {
      return directory.setAside(
        folder,
        `the metadata places no ${partitionFolderName(folder)} on this broker`,
      );
    }
    if (folder.topicId !== null && folder.topicId !== topic.id) {
      return directory.setAside(folder, `its topic id is ${folder.topicId}, not ${topic.id}`);
    }
    // A power cut can take the id from the folder of a topic that was deleted while this broker was down.
    if (
      folder.topicId === null &&
      folder.hasSegments &&
      (state.leaderEpoch < 0 || !state.isr.includes(brokerId))
    ) {
      return directory.setAside(folder, 'it has no topic id, and may be from an earlier topic of that name');
    }
    // Opening it would give it an empty segment, and hide the loss.
    if (!folder.hasSegments) return;
    const saved = this.highWatermarks.offsetAtStart(folder);
    const config = toLogConfig(topic.configs, settings);
    const log = await directory.openLog(folder, topic.id, { config, highWatermark: saved });
    if (log.logEndOffset < saved) {
      this.system.log(
        'warning',
        `${log.directory} has lost offsets ${log.logEndOffset} to ${saved - 1n} since the broker last ran.`,
      );
    }
    const replica = this.add(
      { topic, index: folder.partition, state },
      log,
      highest(lowest(saved, log.logEndOffset), log.deletedBelow),
    );
    // The folder may be from before the replica last moved away.
    if (state.move && !state.move.from.includes(brokerId)) replica.source = NO_LEADER;
  }

  private add({ topic, index, state }: Partition, log: PartitionLog, highWatermark: bigint): Replica {
    const identity = { topic: topic.name, partition: index, topicId: topic.id };
    if (state.restored) {
      log.restored = { atMs: state.restored.atMs, endOffset: BigInt(state.restored.endOffset) };
    }
    const replica = new Replica(
      this.options.brokerId,
      identity,
      log,
      state,
      highWatermark,
      this.surroundings,
    );
    this.replicas.set(
      topic.id,
      (this.replicas.get(topic.id) ?? new Map<number, Replica>()).set(index, replica),
    );
    return replica;
  }
}
