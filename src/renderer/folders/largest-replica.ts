import type { StoredPartition, StoredReplica } from '../../shared/api/sources.ts';

/** Without a leader to prefer, the one that most likely holds the most. */
export function largestReplica({ replicas }: StoredPartition): StoredReplica | undefined {
  return replicas.toSorted((a, b) => b.sizeBytes - a.sizeBytes)[0];
}
