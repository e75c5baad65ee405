/** Groups as plain data, for the window. */
import type { GroupPartition, GroupSummary } from '../../../shared/api/groups.ts';
import { compareText } from '../../../shared/text.ts';
import { requirePartition } from '../../controller/metadata-image.ts';
import type { Group } from '../../groups/group.ts';
import { committedOffsets } from '../../groups/offsets.ts';
import { mergePlaces, type Place, UNCOUNTED } from '../../groups/places.ts';
import type { GroupShard } from '../../groups/shard.ts';
import type { LiveCluster } from './live-cluster.ts';
import { extentOf, lagAt, totalLag } from './group-lag.ts';

export interface HeldGroup {
  shard: GroupShard;
  group: Group;
}

/** Sorted by id. */
export function heldGroups(shards: readonly GroupShard[]): HeldGroup[] {
  return shards
    .flatMap((shard) => shard.all().map((group) => ({ shard, group })))
    .sort((a, b) => compareText(a.group.id, b.group.id));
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
    lag: null,
    offsetLag: totalLag(cluster, shard, group.id, onlyTopic),
  };
}

/** In order of topic and partition. */
export function placesOf({ shard, group }: HeldGroup): Place[] {
  const { image } = shard.context.topics;
  // A classic assignment is whatever a client wrote.
  return mergePlaces(group.id, committedOffsets(shard, group.id), group.describeMembers()).filter(
    ({ committed, topic, partition }) => committed ?? image.topicNamed(topic)?.partitions[partition],
  );
}

export function describePlace(cluster: LiveCluster, { committed, owner, ...place }: Place): GroupPartition {
  const partition = requirePartition(cluster.controller.requireTopic(place.topic), place.partition);
  const extent = extentOf(cluster, partition);
  return {
    ...place,
    ...extent,
    committedOffset: committed?.offset ?? null,
    committedAtMs: committed ? Number(committed.commitTimestamp) : null,
    ...UNCOUNTED,
    offsetLag: committed ? lagAt(extent, committed.offset) : null,
    owner: owner ? { memberId: owner.memberId, clientId: owner.clientId } : null,
  };
}
