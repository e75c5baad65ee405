import { join } from 'node:path';
import { messageOf } from '../../shared/errors.ts';
import type { BrokerSettings } from '../controller/config/broker-settings.ts';
import { toLogConfig } from '../controller/config/topic-config.ts';
import type { MetadataImage, MetadataRecord, PartitionState, Topic } from '../controller/metadata-image.ts';
import { partitionFolderName } from '../format/partition-folder-name.ts';
import type { FoundFolder, LogDirectory } from '../log/log-directory.ts';
import { OffsetCheckpoint } from '../log/offset-checkpoint.ts';
import type { PartitionLog } from '../log/partition-log.ts';
import { storageRefusal } from '../log/storage-refusal.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { Refusal } from '../protocol/refusal.ts';
import { isSystemError } from '../system/disk.ts';
import type { System } from '../system/system.ts';
import { Replica } from './replica.ts';

const ANY_EPOCH = -1;

export interface ReplicaManagerOptions {
  brokerId: number;
  directory: LogDirectory;
  image: MetadataImage;
  settings: BrokerSettings;
}

/** The replicas on one broker. It keeps the log directory in step with the metadata. */
export class ReplicaManager {
  /** By topic id, then by partition. */
  private readonly replicas = new Map<string, Map<number, Replica>>();
  private readonly highWatermarks: OffsetCheckpoint;

  constructor(
    private readonly system: System,
    private readonly options: ReplicaManagerOptions,
  ) {
    this.highWatermarks = new OffsetCheckpoint(
      system,
      join(options.directory.path, 'replication-offset-checkpoint'),
    );
  }

  /** Opens the folders that the metadata places here, retires the others, and creates what is missing. */
  async load(): Promise<void> {
    for (const folder of this.options.directory.findFolders()) await this.loadFolder(folder);
    for (const topic of this.options.image.topics()) {
      for (const [index, state] of topic.partitions.entries()) {
        if (!this.isPlacedHere(state) || this.find(topic, index)) continue;
        this.system.log('warning', `The folder of ${topic.name}-${index} is missing, so it starts empty.`);
        this.create(topic, index, state);
      }
    }
  }

  *all(): Generator<Replica> {
    for (const partitions of this.replicas.values()) yield* partitions.values();
  }

  find(topic: Topic, index: number): Replica | undefined {
    return this.replicas.get(topic.id)?.get(index);
  }

  /** The replica that serves clients here, or Kafka's reason why there is none. */
  requireLeader(topic: Topic, index: number, currentLeaderEpoch = ANY_EPOCH): Replica {
    const state = topic.partitions[index];
    if (!state) {
      throw new Refusal(
        ErrorCode.UNKNOWN_TOPIC_OR_PARTITION,
        `Topic ${topic.name} has no partition ${index}.`,
        'partition',
      );
    }
    if (
      this.isPlacedHere(state) &&
      currentLeaderEpoch !== ANY_EPOCH &&
      currentLeaderEpoch !== state.leaderEpoch
    ) {
      const code =
        currentLeaderEpoch < state.leaderEpoch
          ? ErrorCode.FENCED_LEADER_EPOCH
          : ErrorCode.UNKNOWN_LEADER_EPOCH;
      throw new Refusal(
        code,
        `${topic.name}-${index} is at leader epoch ${state.leaderEpoch}, not ${currentLeaderEpoch}.`,
      );
    }
    if (state.leader !== this.options.brokerId) {
      throw new Refusal(
        ErrorCode.NOT_LEADER_OR_FOLLOWER,
        `Broker ${this.options.brokerId} does not lead ${topic.name}-${index}.`,
      );
    }
    try {
      // A folder that could not be made when the topic was, say on a full disk, is tried again.
      return this.find(topic, index) ?? this.create(topic, index, state);
    } catch (error) {
      throw storageRefusal(error, `${topic.name}-${index}`);
    }
  }

  apply(records: readonly MetadataRecord[]): void {
    for (const record of records) {
      if (record.type !== 'partition') continue;
      try {
        this.reconcile(record.key.topicId, record.key.index, record.value);
      } catch (error) {
        if (!isSystemError(error)) throw error;
        this.system.log(
          'error',
          `Broker ${this.options.brokerId} could not update a partition: ${error.message}`,
        );
      }
    }
  }

  async saveCheckpoints(): Promise<void> {
    try {
      await Promise.all([this.saveHighWatermarks(), this.options.directory.saveRecoveryPoints()]);
    } catch (error) {
      this.system.log(
        'warning',
        `Broker ${this.options.brokerId} could not save a checkpoint: ${messageOf(error)}`,
      );
    }
  }

  async close(): Promise<void> {
    await this.saveCheckpoints();
    await this.options.directory.close();
  }

  async abandon(): Promise<void> {
    await Promise.all([this.options.directory.abandon(), this.highWatermarks.idle()]);
  }

  private async loadFolder(folder: FoundFolder): Promise<void> {
    const { directory, image, settings } = this.options;
    if (folder.topicId !== null && image.deletedTopicIds.has(folder.topicId))
      return directory.deleteFolder(folder);
    const topic = image.topicNamed(folder.topic);
    const state = topic?.partitions[folder.partition];
    if (!topic || !state || !this.isPlacedHere(state)) {
      return directory.setAside(
        folder,
        `the metadata places no ${partitionFolderName(folder)} on this broker`,
      );
    }
    if (folder.topicId !== null && folder.topicId !== topic.id) {
      return directory.setAside(folder, `its topic id is ${folder.topicId}, not ${topic.id}`);
    }
    const log = await directory.openLog(folder, topic.id, { config: toLogConfig(topic.configs, settings) });
    this.add(topic, folder.partition, state, log);
  }

  private reconcile(topicId: string, index: number, state: PartitionState | null): void {
    const topic = this.options.image.topicWithId(topicId);
    const partitions = this.replicas.get(topicId);
    const replica = partitions?.get(index);
    if (topic && state && this.isPlacedHere(state)) {
      if (replica) replica.state = state;
      else this.create(topic, index, state);
      replica?.notify();
    } else if (partitions && replica) {
      partitions.delete(index);
      if (partitions.size === 0) this.replicas.delete(topicId);
      replica.notify();
      this.options.directory.deleteLog(replica.log);
    }
  }

  private create(topic: Topic, partition: number, state: PartitionState): Replica {
    const identity = { topic: topic.name, partition, topicId: topic.id };
    const log = this.options.directory.createLog(identity, toLogConfig(topic.configs, this.options.settings));
    return this.add(topic, partition, state, log);
  }

  private add(topic: Topic, partition: number, state: PartitionState, log: PartitionLog): Replica {
    const replica = new Replica({ topic: topic.name, partition, topicId: topic.id }, log, state);
    this.replicas.set(
      topic.id,
      (this.replicas.get(topic.id) ?? new Map<number, Replica>()).set(partition, replica),
    );
    return replica;
  }

  private isPlacedHere(state: PartitionState): boolean {
    return state.replicas.includes(this.options.brokerId);
  }

  private saveHighWatermarks(): Promise<void> {
    return this.highWatermarks.save(
      [...this.all()].map(({ identity, highWatermark }) => ({ ...identity, offset: highWatermark })),
    );
  }
}
