import type { PartitionSummary, ReplicaSummary } from '../../shared/api/cluster.ts';

export type Role = 'leader' | 'follower' | 'out of sync' | 'offline' | 'adding';

export function replicaRole(partition: Pick<PartitionSummary, 'leader'>, replica: ReplicaSummary): Role {
  if (!replica.online) return 'offline';
  if (replica.broker === partition.leader) return 'leader';
  if (replica.inSync) return 'follower';
  // A new replica has not fallen behind: it has yet to copy the log.
  return replica.moving === 'adding' ? 'adding' : 'out of sync';
}

export function replicaOn({ replicas }: PartitionSummary, broker: number): ReplicaSummary | undefined {
  return replicas.find((replica) => replica.broker === broker);
}
