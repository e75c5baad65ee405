import type { TopicSummary } from '../../shared/api/cluster.ts';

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

/** Each topic's row, then its partitions unless it is collapsed, without an object for every row. */
export function placementRows<Summary extends Topic>(
  topics: readonly Summary[],
  collapsed: ReadonlySet<string>,
): PlacementRows<Summary> {
  let count = 0;
  let listed = 0;
  const groups = topics.map((topic) => {
    const group = { topic, firstRow: count, firstListIndex: listed };
    count += 1 + (collapsed.has(topic.name) ? 0 : topic.partitionCount);
    listed += topic.partitionCount;
    return group;
  });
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
