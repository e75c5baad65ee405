import type { Arguments, Result } from '../../../shared/api/calls.ts';
import { countOf } from '../../../shared/text.ts';
import { OFFSETS_TOPIC } from '../../../shared/topic-name.ts';
import { requirePartition } from '../../controller/metadata-image.ts';
import { ensureInternalTopic } from '../../coordinator/internal-topics.ts';
import { commitOffsets, committedOffsets, deleteOffsets, OUTSIDER } from '../../groups/offsets.ts';
import type { Cluster } from '../cluster.ts';
import { groupShardFor, groupShards } from './coordinators.ts';
import { describePlace, type HeldGroup, heldGroups, placesOf, summarizeGroup } from './group-summaries.ts';
import { planReset } from './offset-reset.ts';

export const AWAITED_NAMED = 3;

/** Lag is in offsets here, and nothing is sorted by it: see `withReadableLag`. */
export interface GroupControl {
  groups(query: Arguments<'groups.list'>): Result<'groups.list'>;
  describeGroup(group: string): Result<'groups.describe'>;
  groupMembers(query: Arguments<'groups.members'>): Result<'groups.members'>;
  groupPartitions(query: Arguments<'groups.partitions'>): Result<'groups.partitions'>;
  planReset(query: Arguments<'groups.planReset'>): Result<'groups.planReset'>;
  /** Creates the group if need be. */
  setOffsets(change: Arguments<'groups.setOffsets'>): Promise<void>;
  deleteGroup(group: string): Promise<void>;
  deleteOffsets(group: string, topic: string): Promise<void>;
}

export function controlGroups(cluster: Cluster): GroupControl {
  const { controller } = cluster;
  const locate = (groupId: string): HeldGroup => {
    const shard = groupShardFor(cluster, groupId);
    return { shard, group: shard.require(groupId) };
  };

  return {
    groups({ group: groupId, topic, search = '', start, limit }) {
      const { shards, unavailablePartitions } = groupShards(cluster);
      const wanted = search.toLowerCase();
      const found = heldGroups(shards)
        .filter(({ group }) => group.id === (groupId ?? group.id))
        .filter(({ group }) => wanted === '' || group.id.toLowerCase().includes(wanted))
        .filter((held) => topic === undefined || placesOf(held).some((place) => place.topic === topic));
      const groups = found.slice(start, start + limit).map((held) => summarizeGroup(cluster, held, topic));
      return { groups, total: found.length, unavailablePartitions };
    },

    describeGroup(groupId) {
      const held = locate(groupId);
      const awaited = held.group.describeMembers().filter(({ isAwaited }) => isAwaited);
      return {
        ...summarizeGroup(cluster, held),
        awaited: {
          count: awaited.length,
          members: awaited.slice(0, AWAITED_NAMED).map(({ memberId, clientId }) => ({ memberId, clientId })),
        },
        offsetsPartition: held.shard.context.log.leader.replica.identity.partition,
        lagHistory: [],
      };
    },

    groupMembers: ({ group, start, limit }) =>
      locate(group)
        .group.describeMembers()
        .slice(start, start + limit),

    groupPartitions({ group, topic, partition, start, limit }) {
      const places = (group === undefined ? heldGroups(groupShards(cluster).shards) : [locate(group)])
        .flatMap(placesOf)
        .filter(
          (place) =>
            place.topic === (topic ?? place.topic) && place.partition === (partition ?? place.partition),
        );
      return places.slice(start, start + limit).map((place) => describePlace(cluster, place));
    },

    planReset: (query) => planReset(cluster, locate(query.group).shard, query),

    async setOffsets({ group, offsets }) {
      const changes = offsets.map((change) => {
        const { topic } = requirePartition(controller.requireTopic(change.topic), change.partition);
        return { ...change, topicId: topic.id, leaderEpoch: -1, metadata: '' };
      });
      ensureInternalTopic(OFFSETS_TOPIC, { controller, settings: controller.settings });
      const shard = groupShardFor(cluster, group);
      commitOffsets(shard, { ...OUTSIDER, groupId: group, maySpanBatches: true }, changes);
      await shard.context.log.committed();
      shard.context.announce(
        group,
        'info',
        `had its offsets reset in ${countOf(changes.length, 'partition')}`,
      );
    },

    async deleteGroup(groupId) {
      const { shard } = locate(groupId);
      shard.delete(groupId);
      await shard.context.log.committed();
    },

    async deleteOffsets(groupId, topic) {
      const { shard } = locate(groupId);
      const offsets = committedOffsets(shard, groupId).filter((offset) => offset.topic === topic);
      const refusal = deleteOffsets(shard, groupId, offsets).get(topic);
      if (refusal) throw refusal;
      await shard.context.log.committed();
    },
  };
}
