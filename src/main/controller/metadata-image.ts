import type { Overrides } from './config/topic-config.ts';

export const NO_LEADER = -1;

export interface PartitionState {
  /** The preferred leader comes first. */
  readonly replicas: readonly number[];
  readonly isr: readonly number[];
  readonly leader: number;
  readonly leaderEpoch: number;
}

export interface Topic {
  readonly id: string;
  readonly name: string;
  readonly configs: Overrides;
  readonly partitions: readonly PartitionState[];
}

/** A null value removes its key. Keys are unique to a thing, so that the log can be compacted. */
export type MetadataRecord =
  | { type: 'broker'; key: { id: number }; value: Record<string, never> }
  | { type: 'topic'; key: { id: string }; value: { name: string; configs: Overrides } | null }
  | { type: 'partition'; key: { topicId: string; index: number }; value: PartitionState | null }
  | { type: 'producerIds'; key: Record<string, never>; value: { reservedBelow: number } };

/** The cluster's durable state. It changes only by applying records, live and at start-up alike. */
export class MetadataImage {
  /** Ascending. */
  brokerIds: readonly number[] = [];
  /** Lets a broker tell a folder whose deletion a crash interrupted from one that is not ours. */
  readonly deletedTopicIds = new Set<string>();
  producerIdsReservedBelow = 0;
  partitionCount = 0;

  private readonly byId = new Map<string, Topic & { partitions: PartitionState[] }>();
  private readonly byName = new Map<string, Topic>();

  topics(): Iterable<Topic> {
    return this.byId.values();
  }

  topicNamed(name: string): Topic | undefined {
    return this.byName.get(name);
  }

  topicWithId(id: string): Topic | undefined {
    return this.byId.get(id);
  }

  apply(record: MetadataRecord): void {
    switch (record.type) {
      case 'broker':
        this.brokerIds = [...new Set([...this.brokerIds, record.key.id])].sort((a, b) => a - b);
        return;
      case 'topic':
        return record.value ? this.putTopic(record.key.id, record.value) : this.removeTopic(record.key.id);
      case 'partition': {
        const partitions = this.byId.get(record.key.topicId)?.partitions;
        if (!partitions || !record.value) return;
        if (!partitions[record.key.index]) this.partitionCount++;
        partitions[record.key.index] = record.value;
        return;
      }
      case 'producerIds':
        this.producerIdsReservedBelow = record.value.reservedBelow;
    }
  }

  private putTopic(id: string, { name, configs }: { name: string; configs: Overrides }): void {
    const topic = { id, name, configs, partitions: this.byId.get(id)?.partitions ?? [] };
    this.byId.set(id, topic);
    this.byName.set(name, topic);
  }

  private removeTopic(id: string): void {
    this.deletedTopicIds.add(id);
    const topic = this.byId.get(id);
    if (!topic) return;
    this.partitionCount -= topic.partitions.length;
    this.byId.delete(id);
    this.byName.delete(topic.name);
  }
}

export function partitionRecord(
  topicId: string,
  index: number,
  value: PartitionState | null,
): MetadataRecord {
  return { type: 'partition', key: { topicId, index }, value };
}
