import type { Overrides } from './config/topic-config.ts';
import { noPartition } from './topic-refusals.ts';

export const NO_LEADER = -1;

export interface PartitionState {
  /** The preferred leader comes first. */
  readonly replicas: readonly number[];
  /** Each holds every acknowledged record. The last member stays in while it is down. */
  readonly isr: readonly number[];
  readonly leader: number;
  /** Rises with each new leader; -1 before the first. */
  readonly leaderEpoch: number;
  /** While it is under way, `replicas` is both lists together. */
  readonly move?: { readonly from: readonly number[]; readonly to: readonly number[] };
  /** Those that left the ISR for having lost data since the partition last had a leader. */
  readonly damaged?: readonly number[];
  /** When a snapshot or a load last gave it records, and where they end. JSON has no 64-bit number. */
  readonly restored?: {
    readonly atMs: number;
    readonly endOffset: string;
    /** What `__consumer_offsets` took in up to this leader epoch were offsets in records that a load has replaced. */
    readonly voidsCommitsThroughEpoch?: number;
  };
}

export interface Topic {
  readonly id: string;
  readonly name: string;
  readonly configs: Overrides;
  readonly partitions: readonly PartitionState[];
}

export interface Partition {
  readonly topic: Topic;
  readonly index: number;
  readonly state: PartitionState;
}

/** A null value removes its key. Keys are unique to a thing, so that the log can be compacted. */
export type MetadataRecord =
  | { type: 'broker'; key: { id: number }; value: Record<string, never> | null }
  | { type: 'topic'; key: { id: string }; value: { name: string; configs: Overrides } | null }
  | { type: 'partition'; key: { topicId: string; index: number }; value: PartitionState | null }
  | { type: 'config'; key: { resource: 'broker' | 'group'; name: string }; value: Overrides | null }
  | { type: 'producerIds'; key: Record<string, never>; value: { reservedBelow: number } };

/** The cluster's durable state. Apart from `firstLeaderEpoch`, it changes only by applying records, live and at start-up alike. */
export class MetadataImage {
  /** Ascending. */
  brokerIds: readonly number[] = [];
  /** Lets a broker tell a folder whose deletion a crash interrupted from one that is not ours. */
  readonly deletedTopicIds = new Set<string>();
  /** By group id, and by broker id, where the empty name stands for all brokers. */
  readonly configs = { broker: new Map<string, Overrides>(), group: new Map<string, Overrides>() };
  producerIdsReservedBelow = 0;
  partitionCount = 0;
  /** Of any partition since this start, deleted ones too: a running client may still remember it. */
  highestLeaderEpoch = -1;
  /** Of a new partition. A restore or a reset raises it, since running clients ignore an epoch that has fallen. */
  firstLeaderEpoch = 0;

  private readonly byId = new Map<string, Topic & { partitions: PartitionState[] }>();
  private readonly byName = new Map<string, Topic>();
  private readonly namesByLikeness = new Map<string, Set<string>>();

  topics(): Iterable<Topic> {
    return this.byId.values();
  }

  *partitions(): Generator<Partition> {
    for (const topic of this.byId.values()) {
      for (const [index, state] of topic.partitions.entries()) yield { topic, index, state };
    }
  }

  topicNamed(name: string): Topic | undefined {
    return this.byName.get(name);
  }

  /** The names that differ from this one only in case, or in "." against "_". */
  namesLike(name: string): Iterable<string> {
    return this.namesByLikeness.get(likeness(name)) ?? [];
  }

  topicWithId(id: string): Topic | undefined {
    return this.byId.get(id);
  }

  apply(record: MetadataRecord): void {
    switch (record.type) {
      case 'broker':
        this.brokerIds = this.brokerIds
          .filter((id) => id !== record.key.id)
          .concat(record.value ? [record.key.id] : [])
          .sort((a, b) => a - b);
        return;
      case 'topic':
        return record.value ? this.putTopic(record.key.id, record.value) : this.removeTopic(record.key.id);
      case 'partition': {
        const partitions = this.byId.get(record.key.topicId)?.partitions;
        if (!partitions || !record.value) return;
        if (!partitions[record.key.index]) this.partitionCount++;
        partitions[record.key.index] = record.value;
        this.highestLeaderEpoch = Math.max(this.highestLeaderEpoch, record.value.leaderEpoch);
        // Should `__consumer_offsets` be deleted and made again, its new commits must not be taken for void.
        const voided = record.value.restored?.voidsCommitsThroughEpoch ?? -1;
        this.firstLeaderEpoch = Math.max(this.firstLeaderEpoch, voided + 1);
        return;
      }
      case 'config':
        if (record.value) this.configs[record.key.resource].set(record.key.name, record.value);
        else this.configs[record.key.resource].delete(record.key.name);
        return;
      case 'producerIds':
        this.producerIdsReservedBelow = record.value.reservedBelow;
    }
  }

  private putTopic(id: string, { name, configs }: { name: string; configs: Overrides }): void {
    const topic = { id, name, configs, partitions: this.byId.get(id)?.partitions ?? [] };
    this.deletedTopicIds.delete(id);
    this.byId.set(id, topic);
    this.byName.set(name, topic);
    this.namesByLikeness.set(likeness(name), new Set([...this.namesLike(name), name]));
  }

  private removeTopic(id: string): void {
    this.deletedTopicIds.add(id);
    const topic = this.byId.get(id);
    if (!topic) return;
    this.partitionCount -= topic.partitions.length;
    this.byId.delete(id);
    this.byName.delete(topic.name);
    const namesakes = this.namesByLikeness.get(likeness(topic.name));
    namesakes?.delete(topic.name);
    if (namesakes?.size === 0) this.namesByLikeness.delete(likeness(topic.name));
  }
}

function likeness(name: string): string {
  return name.toLowerCase().replaceAll('.', '_');
}

export function requirePartition(topic: Topic, index: number): Partition {
  const state = topic.partitions[index];
  if (state) return { topic, index, state };
  throw noPartition(topic.name, index);
}

/** A move's extra replicas do not count. */
export function replicationFactorOf(state: PartitionState | undefined): number {
  return (state?.move?.to ?? state?.replicas ?? []).length;
}

export function nameOf({ topic, index }: Pick<Partition, 'topic' | 'index'>): string {
  return `${topic.name}-${index}`;
}

export function partitionRecord(
  topicId: string,
  index: number,
  value: PartitionState | null,
): MetadataRecord {
  return { type: 'partition', key: { topicId, index }, value };
}
