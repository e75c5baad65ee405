/** Topics and their partitions as Metadata tells them. */
import type { PartitionSummary } from '../../../shared/api/cluster.ts';
import { compareText } from '../../../shared/text.ts';
import { topicNameProblem } from '../../../shared/topic-name.ts';
import type { TopicIdentity } from '../../cluster/control.ts';
import { noPartition, noTopic } from '../../controller/topic-refusals.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import type { MetadataResponse } from '../../protocol/generated/metadata.ts';
import type { KafkaClient } from '../client.ts';
import { requireSuccess } from '../reply-errors.ts';

export interface PlacedTopic {
  name: string;
  id: string;
  isInternal: boolean;
  /** In order. Their figures are null. */
  partitions: PartitionSummary[];
}

/** Sorted by name, without those that the reply refuses. */
export function placeTopics({ brokers, topics }: MetadataResponse): PlacedTopic[] {
  const running = new Set(brokers.map(({ nodeId }) => nodeId));
  return topics
    .filter(({ partitions }) => partitions.length > 0)
    .map(({ name, topicId, isInternal, partitions }) => ({
      name: name ?? '',
      id: topicId,
      isInternal,
      partitions: partitions
        .toSorted((a, b) => a.partitionIndex - b.partitionIndex)
        .map(({ partitionIndex, leaderId, leaderEpoch, replicaNodes, isrNodes, offlineReplicas }) => ({
          topic: name ?? '',
          partition: partitionIndex,
          leader: leaderId < 0 ? null : leaderId,
          leaderEpoch,
          logStartOffset: null,
          highWatermark: null,
          minInSyncReplicas: null,
          replicas: replicaNodes.map((broker) => ({
            broker,
            online: running.has(broker) && !offlineReplicas.includes(broker),
            inSync: isrNodes.includes(broker),
            lag: null,
            moving: null,
            logEndOffset: null,
            sizeBytes: null,
            segmentCount: null,
          })),
        })),
    }))
    .sort((a, b) => compareText(a.name, b.name));
}

export async function requireTopics(client: KafkaClient, names: readonly string[]): Promise<PlacedTopic[]> {
  const illegal = names.find((name) => topicNameProblem(name) !== null);
  if (illegal !== undefined) throw noTopic(illegal);
  const reply = await client.metadata([...new Set(names)]);
  const placed = placeTopics(reply);
  for (const { name, errorCode } of reply.topics) {
    if (errorCode === ErrorCode.UNKNOWN_TOPIC_OR_PARTITION) throw noTopic(name ?? '');
    requireSuccess({ errorCode }, { operation: 'Describe', resource: 'topic', name: name ?? '' });
  }
  return placed;
}

export async function requireTopic(client: KafkaClient, name: string): Promise<PlacedTopic> {
  const [topic] = await requireTopics(client, [name]);
  if (!topic) throw noTopic(name);
  return topic;
}

/** As in a listing, one that the user may not see is not there. */
export async function identifyTopic(client: KafkaClient, name: string): Promise<TopicIdentity> {
  const reply = await client.metadata([name]);
  return { clusterId: reply.clusterId ?? '', topicId: placeTopics(reply)[0]?.id ?? null };
}

/** In the order given. */
export async function requirePartitions(
  client: KafkaClient,
  wanted: readonly { topic: string; partition: number }[],
): Promise<PartitionSummary[]> {
  const topics = await requireTopics(client, [...new Set(wanted.map(({ topic }) => topic))]);
  const byName = new Map(topics.map(({ name, partitions }) => [name, partitions]));
  return wanted.map(({ topic, partition }) => {
    const found = byName.get(topic)?.[partition];
    if (!found) throw noPartition(topic, partition);
    return found;
  });
}

export async function runningBrokers(client: KafkaClient): Promise<number[]> {
  return (await client.metadata([])).brokers.map(({ nodeId }) => nodeId).sort((a, b) => a - b);
}
