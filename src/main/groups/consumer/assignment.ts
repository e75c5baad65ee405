/** Sets of partitions as KIP-848 passes them around, and their forms in requests and records. */
import type {
  ConsumerGroupCurrentMemberAssignmentValue,
  TopicPartitions,
} from '../../protocol/generated/consumer-group-current-member-assignment-value.ts';

/** A topic id and a partition's index. */
export type PartitionKey = `${string}:${number}`;
export type PartitionSet = ReadonlySet<PartitionKey>;
/** Each with the member epoch at which it was given, which tells a late commit from a zombie's. */
export type HeldPartitions = ReadonlyMap<PartitionKey, number>;

export const Phase = {
  /** It holds all of its target. */
  settled: 0,
  /** It must give up partitions before it may have the next epoch. */
  revoking: 1,
  /** Others still hold some of its target. */
  awaiting: 2,
} as const;

/** How far a member has come towards its target. */
export interface Progress {
  epoch: number;
  previousEpoch: number;
  phase: number;
  assigned: HeldPartitions;
  revoking: HeldPartitions;
}

export const NO_PARTITIONS: PartitionSet = new Set();

export const NO_PROGRESS: Progress = {
  epoch: 0,
  previousEpoch: -1,
  phase: Phase.settled,
  assigned: new Map(),
  revoking: new Map(),
};

export function partitionKey(topicId: string, index: number): PartitionKey {
  return `${topicId}:${index}`;
}

export function topicIdOf(key: PartitionKey): string {
  return key.slice(0, key.indexOf(':'));
}

export function toPartitionSet(topics: readonly { topicId: string; partitions: number[] }[]): PartitionSet {
  return new Set(
    topics.flatMap(({ topicId, partitions }) => partitions.map((at) => partitionKey(topicId, at))),
  );
}

export function byTopic(keys: Iterable<PartitionKey>): { topicId: string; partitions: number[] }[] {
  const topics = new Map<string, number[]>();
  for (const key of keys) {
    const [topicId = '', index] = key.split(':');
    const partitions = topics.get(topicId) ?? [];
    topics.set(topicId, partitions);
    partitions.push(Number(index));
  }
  return [...topics].map(([topicId, partitions]) => ({
    topicId,
    partitions: partitions.sort((a, b) => a - b),
  }));
}

export function hasSameKeys(a: PartitionSet | HeldPartitions, b: PartitionSet | HeldPartitions): boolean {
  return a.size === b.size && [...a.keys()].every((key) => b.has(key));
}

export function heldSince(keys: Iterable<PartitionKey>, epoch: number): HeldPartitions {
  return new Map([...keys].map((key) => [key, epoch]));
}

export function toProgress(value: ConsumerGroupCurrentMemberAssignmentValue): Progress {
  const toHeld = (topics: TopicPartitions[]): HeldPartitions =>
    new Map(
      topics.flatMap(({ topicId, partitions, assignmentEpochs }) =>
        partitions.map((index, at) => [
          partitionKey(topicId, index),
          assignmentEpochs?.[at] ?? value.memberEpoch,
        ]),
      ),
    );
  return {
    epoch: value.memberEpoch,
    previousEpoch: value.previousMemberEpoch,
    phase: value.state,
    assigned: toHeld(value.assignedPartitions),
    revoking: toHeld(value.partitionsPendingRevocation),
  };
}

export function fromProgress(progress: Progress): ConsumerGroupCurrentMemberAssignmentValue {
  const fromHeld = (held: HeldPartitions): TopicPartitions[] =>
    byTopic(held.keys()).map(({ topicId, partitions }) => ({
      topicId,
      partitions,
      assignmentEpochs: partitions.map((index) => held.get(partitionKey(topicId, index)) ?? 0),
    }));
  return {
    memberEpoch: progress.epoch,
    previousMemberEpoch: progress.previousEpoch,
    state: progress.phase,
    assignedPartitions: fromHeld(progress.assigned),
    partitionsPendingRevocation: fromHeld(progress.revoking),
  };
}
