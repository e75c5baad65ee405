/** The classic protocol and the app name topics, where KIP-848 has ids. Deleted topics drop out. */
import type { TopicPartitions } from '../../../shared/api/groups.ts';
import type { TopicCatalog } from '../topic-catalog.ts';
import { byTopic, type PartitionKey, type PartitionSet, toPartitionSet } from './assignment.ts';

export function byTopicName(
  keys: Iterable<PartitionKey>,
  { image }: TopicCatalog,
): (TopicPartitions & { topicId: string })[] {
  return byTopic(keys).flatMap(({ topicId, partitions }) => {
    const topic = image.topicWithId(topicId);
    return topic ? { topic: topic.name, topicId, partitions } : [];
  });
}

export function fromTopicNames(topics: readonly TopicPartitions[], { image }: TopicCatalog): PartitionSet {
  return toPartitionSet(
    topics.flatMap(({ topic, partitions }) => {
      const topicId = image.topicNamed(topic)?.id;
      return topicId === undefined ? [] : { topicId, partitions };
    }),
  );
}
