/** Finds the leaders and coordinators that the app asks, on whichever broker they are. */
import { CordwoodError } from '../../../shared/errors.ts';
import { type InternalTopicName, OFFSETS_TOPIC } from '../../../shared/topic-name.ts';
import type { Services } from '../../broker/api.ts';
import { nameOf, type Partition } from '../../controller/metadata-image.ts';
import { coordinatingPartition } from '../../coordinator/internal-topics.ts';
import { quote } from '../../coordinator/quote.ts';
import type { GroupShard } from '../../groups/shard.ts';
import { orRefusal, Refusal } from '../../protocol/refusal.ts';
import type { Leader } from '../../replication/leader.ts';
import type { LiveCluster } from './live-cluster.ts';

/** Null while the partition is offline. */
export function leaderOf(cluster: LiveCluster, { topic, index, state }: Partition): Leader | null {
  const replicas = cluster.findNode(state.leader)?.broker?.services.replicas;
  const leader = replicas && orRefusal(() => replicas.requireLeader(topic, index));
  return !leader || leader instanceof Refusal ? null : leader;
}

export function offline(partition: Partition): CordwoodError {
  return new CordwoodError(
    'refused',
    `${nameOf(partition)} is offline: no broker that is in sync is up.`,
    'partition',
  );
}

/** Every shard of an internal topic that is ready, and the partitions that have none. */
export function allShards<Shard>(
  cluster: LiveCluster,
  name: InternalTopicName,
  shardsOn: (services: Services) => Map<number, Shard | Refusal>,
): { shards: Shard[]; unavailablePartitions: number[] } {
  const ready = new Map<number, Shard>();
  for (const { broker } of cluster.nodes) {
    for (const [index, shard] of broker ? shardsOn(broker.services) : []) {
      if (!(shard instanceof Refusal)) ready.set(index, shard);
    }
  }
  const indexes = [...(cluster.controller.image.topicNamed(name)?.partitions.keys() ?? [])];
  return { shards: [...ready.values()], unavailablePartitions: indexes.filter((index) => !ready.has(index)) };
}

export function groupShards(cluster: LiveCluster): ReturnType<typeof allShards<GroupShard>> {
  return allShards(cluster, OFFSETS_TOPIC, ({ groups }) => groups.shards());
}

export function groupShardFor(cluster: LiveCluster, groupId: string): GroupShard {
  const topic = cluster.controller.image.topicNamed(OFFSETS_TOPIC);
  if (!topic) throw new CordwoodError('not-found', `There is no group ${quote(groupId)}.`);
  const partition = coordinatingPartition(topic, groupId);
  const services = cluster.findNode(partition.state.leader)?.broker?.services;
  if (services) return services.groups.shardFor(groupId);
  throw new CordwoodError(
    'refused',
    `Group ${quote(groupId)} has no coordinator: ${nameOf(partition)} is offline until a broker that is in sync is up.`,
  );
}
