import type { TopicSummary } from '../../shared/api/cluster.ts';
import { isInternalTopic } from '../../shared/topic-name.ts';

type Topic = Pick<TopicSummary, 'name' | 'partitionCount'>;

export interface PlacementRow<Summary> {
  topic: Summary;
  /** Null for the topic's own row. */
  partition: number | null;
  /** The partition's place in the list of all partitions, which is how they are paged. */
  listIndex: number;
}

export interface PlacementRows<Summary> {
  count: number;
  at: (row: number) => PlacementRow<Summary> | undefined;
}

/**
 * Each topic's row, then its partitions unless it is collapsed, without an object for every row.
 * Internal topics come last.
 */
export function placementRows<Summary extends Topic>(
  topics: readonly Summary[],
  collapsed: ReadonlySet<string>,
): PlacementRows<Summary> {
  let count = 0;
  let listed = 0;
  const groups = topics.map((topic) => {
    const group = { topic, firstRow: 0, firstListIndex: listed };
    listed += topic.partitionCount;
    return group;
  });
  groups.sort((a, b) => Number(isInternalTopic(a.topic.name)) - Number(isInternalTopic(b.topic.name)));
  for (const group of groups) {
    group.firstRow = count;
    count += 1 + (collapsed.has(group.topic.name) ? 0 : group.topic.partitionCount);
  }
  return {
    count,
    at(row) {
      const group = groups.findLast(({ firstRow }) => firstRow <= row);
      if (!group || row >= count) return undefined;
      const partition = row - group.firstRow - 1;
      return {
        topic: group.topic,
        partition: partition < 0 ? null : partition,
        listIndex: group.firstListIndex + Math.max(0, partition),
      };
    },
  };
}
