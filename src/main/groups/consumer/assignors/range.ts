import { type PartitionKey, partitionKey } from '../assignment.ts';
import { type Subscriber, subscribersByTopic } from './assignor.ts';

/** Cuts each topic into runs, so that topics of one size are split alike and can be joined by key. */
export function assignRanges(subscribers: readonly Subscriber[]): Map<string, Set<PartitionKey>> {
  // Static members come first, under names that a restart does not change.
  const rankOf = ({ id, instanceId }: Subscriber): string =>
    instanceId === null ? `1${id}` : `0${instanceId}`;
  const ranked = subscribers.toSorted((a, b) => (rankOf(a) < rankOf(b) ? -1 : 1));
  const result = new Map(subscribers.map(({ id }) => [id, new Set<PartitionKey>()]));
  for (const [topic, members] of subscribersByTopic(ranked)) {
    const count = topic.partitions.length;
    let next = 0;
    for (const [place, { id }] of members.entries()) {
      const end = next + Math.floor(count / members.length) + (place < count % members.length ? 1 : 0);
      for (; next < end; next++) result.get(id)?.add(partitionKey(topic.id, next));
    }
  }
  return result;
}
