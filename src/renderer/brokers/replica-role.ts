import type { PartitionSummary, ReplicaSummary } from '../../shared/api/cluster.ts';

export function replicaRole(
  partition: PartitionSummary,
  replica: ReplicaSummary,
): 'leader' | 'follower' | 'out of sync' {
  if (replica.broker === partition.leader) return 'leader';
  return replica.inSync ? 'follower' : 'out of sync';
}
