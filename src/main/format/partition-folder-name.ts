import { MAX_FILE_NAME_BYTES } from '../../shared/file-name.ts';
import { groupBy } from '../../shared/group-by.ts';

export interface TopicPartition {
  topic: string;
  partition: number;
}

export function partitionFolderName({ topic, partition }: TopicPartition): string {
  return `${topic}-${partition}`;
}

export function parsePartitionFolderName(name: string): TopicPartition | null {
  const [, topic, partition] = /^([\w.-]+)-(0|[1-9]\d{0,9})$/.exec(name) ?? [];
  return topic === undefined ? null : { topic, partition: Number(partition) };
}

/**
 * Kafka's name for a folder that is no longer served: one awaiting removal, or one set aside.
 * Kafka's 32 hex digits are random. Ours begin with the cluster's, which shows who renamed it.
 */
export function retiredFolderName(
  { topic, partition }: TopicPartition,
  fate: 'delete' | 'stray',
  ids: { clusterId: string; uniqueId: string },
): string {
  const suffix = `-${partition}.${halfId(ids.clusterId)}${halfId(ids.uniqueId)}-${fate}`;
  return topic.slice(0, MAX_FILE_NAME_BYTES - suffix.length) + suffix;
}

export function isAwaitingRemoval(name: string, clusterId: string): boolean {
  return /-\d+\.([0-9a-f]{16})[0-9a-f]{16}-delete$/.exec(name)?.[1] === halfId(clusterId);
}

function halfId(uuid: string): string {
  return Buffer.from(uuid, 'base64url').toString('hex', 0, 8);
}

export function indexesByTopic(partitions: readonly TopicPartition[]): Map<string, number[]> {
  const topics = [...groupBy(partitions, ({ topic }) => [topic])];
  return new Map(topics.map(([topic, own]) => [topic, own.map(({ partition }) => partition)]));
}
