import type { Partition } from '../controller/metadata-image.ts';
import type { Replica } from '../replication/replica.ts';
import type { ReplicaManager } from '../replication/replica-manager.ts';
import type { Cluster } from './cluster.ts';

export interface LiveReplica {
  replica: Replica;
  manager: ReplicaManager;
}

/** A partition's replicas on the brokers that are up, its leader first. */
export function liveReplicas(cluster: Cluster, { topic, index, state }: Partition): LiveReplica[] {
  return [...new Set([state.leader, ...state.replicas])].flatMap((id) => {
    const node = cluster.findNode(id);
    const manager = node?.state === 'up' ? node.broker?.services.replicas : undefined;
    const replica = manager?.store.find(topic.id, index);
    return manager && replica ? [{ replica, manager }] : [];
  });
}
