/** Groups as plain data, for the window. */
import type { GroupMember, GroupPartition, GroupSummary } from '../../../shared/api/groups.ts';
import { requirePartition } from '../../controller/metadata-image.ts';
import { partitionFolderName, type TopicPartition } from '../../format/partition-folder-name.ts';
import type { Group } from '../../groups/group.ts';
import type { CommittedOffset } from '../../groups/offset-store.ts';
import { committedOffsets } from '../../groups/offsets.ts';
import type { GroupShard } from '../../groups/shard.ts';
import type { LiveCluster } from './live-cluster.ts';
import { groupShards, leaderOf } from './coordinators.ts';
import { extentOf, lagAt, nextRecord, totalLag } from './group-lag.ts';

export interface HeldGroup {
  shard: GroupShard;
  group: Group;
}

/** A partition that a group has committed an offset for, or has been assigned. */
export interface Place extends TopicPartition {
  group: string;
  committed?: CommittedOffset;
  owner?: GroupMember;
}

/** Sorted by id. */
export function heldGroups(shards: readonly GroupShard[]): HeldGroup[] {
  return shards
    .flatMap((shard) => shard.all().map((group) => ({ shard, group })))
    .sort((a, b) => compareText(a.group.id, b.group.id));
}

export function measureLags(cluster: LiveCluster): { lags: Map<string, bigint>; isComplete: boolean } {
  const { shards, unavailablePartitions } = groupShards(cluster);
  const lags = shards.flatMap((shard) =>
    shard.all().map(({ id }): [string, bigint] => [id, totalLag(cluster, shard, id)]),
  );
  return { lags: new Map(lags), isComplete: unavailablePartitions.length === 0 };
}

export function summarizeGroup(cluster: LiveCluster, held: HeldGroup, onlyTopic?: string): GroupSummary {
  const { shard, group } = held;
  const places = placesOf(held);
  const asked = places.filter(({ topic }) => topic === (onlyTopic ?? topic));
  return {
    id: group.id,
    protocol: group.protocol,
    protocolType: group.protocolType,
    state: group.state,
    assignor: group.assignor,
    generation: group.generation,
    coordinator: shard.context.log.leader.replica.brokerId,
    memberCount: group.size,
    topics: [...new Set(places.map(({ topic }) => topic))],
    partitionCount: asked.length,
    committedCount: asked.filter(({ committed }) => committed).length,
    lag: totalLag(cluster, shard, group.id, onlyTopic),
  };
}

/** In order of topic and partition. */
export function placesOf({ shard, group }: HeldGroup): Place[] {
  const places = new Map<string, Place>();
  const add = ({ topic, partition }: TopicPartition, fields: Partial<Place>): void => {
    const name = partitionFolderName({ topic, partition });
    places.set(name, { group: group.id, topic, partition, ...places.get(name), ...fields });
  };
  for (const committed of committedOffsets(shard, group.id)) add(committed, { committed });
  for (const owner of group.describeMembers()) {
    for (const { topic, partitions } of owner.assignment ?? []) {
      // A classic assignment is whatever a client wrote.
      const known = shard.context.topics.image.topicNamed(topic)?.partitions;
      for (const partition of partitions) if (known?.[partition]) add({ topic, partition }, { owner });
    }
  }
  return [...places.values()].sort((a, b) => compareText(a.topic, b.topic) || a.partition - b.partition);
}

export function describePlace(cluster: LiveCluster, { committed, owner, ...place }: Place): GroupPartition {
  const partition = requirePartition(cluster.controller.requireTopic(place.topic), place.partition);
  const extent = extentOf(cluster, partition);
  const leader = leaderOf(cluster, partition);
  const next = committed && leader ? nextRecord(leader.replica, committed) : undefined;
  const ageMs = (timestamp: bigint): number | null =>
    timestamp < 0n ? null : Math.max(0, cluster.system.clock.nowMs() - Number(timestamp));
  return {
    ...place,
    ...extent,
    committedOffset: committed?.offset ?? null,
    committedAtMs: committed ? Number(committed.commitTimestamp) : null,
    lag: committed ? lagAt(extent, committed.offset) : null,
    lagMs: next ? ageMs(next.timestamp) : next === null ? 0 : null,
    nextOffset: next?.offset ?? null,
    nextTimestamp: next?.timestamp ?? null,
    owner: owner ? { memberId: owner.memberId, clientId: owner.clientId } : null,
  };
}

export function lagOfPlace(cluster: LiveCluster, { committed, topic, partition }: Place): bigint {
  if (!committed) return 0n;
  const extent = extentOf(cluster, requirePartition(cluster.controller.requireTopic(topic), partition));
  return lagAt(extent, committed.offset);
}

/** Those with equal lag keep their order. */
export function mostLagFirst<Item>(items: Item[], lagOf: (item: Item) => bigint): Item[] {
  return items
    .map((item) => ({ item, lag: lagOf(item) }))
    .sort((a, b) => Number(b.lag - a.lag))
    .map(({ item }) => item);
}

function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
