import { expect } from 'vitest';
import { DeleteGroupsApi } from '../../../../../src/main/protocol/generated/delete-groups.ts';
import { DeleteTopicsApi } from '../../../../../src/main/protocol/generated/delete-topics.ts';
import { DescribeGroupsApi } from '../../../../../src/main/protocol/generated/describe-groups.ts';
import { OffsetCommitApi } from '../../../../../src/main/protocol/generated/offset-commit.ts';
import { OffsetDeleteApi } from '../../../../../src/main/protocol/generated/offset-delete.ts';
import { OffsetFetchApi } from '../../../../../src/main/protocol/generated/offset-fetch.ts';
import { loneMember, secondArrives, subscription } from '../../cast/classic-member.ts';
import { Consumer, loneConsumer } from '../../cast/consumer.ts';
import { commit, deleteOffsets, describeClassic, fetchOffsets, offsetsOf } from '../../cast/group-calls.ts';
import { noteGroupRecords } from '../../cast/internal-records.ts';
import { script, TIMEOUT_MS } from '../../stage.ts';

export const offsetCommit = script(OffsetCommitApi, {
  async 'without a group'(stage) {
    await stage.createTopic(2);
    const partitions = [
      { partitionIndex: 0, committedOffset: 3n, committedLeaderEpoch: 4, committedMetadata: 'größe' },
      { partitionIndex: 1, committedOffset: -7n, committedLeaderEpoch: -9, committedMetadata: null },
    ];
    await commit(stage, { topics: [{ name: stage.topic, partitions }] });
    await fetchOffsets(stage);
    await describeClassic(stage);
    await noteGroupRecords(stage);
  },
  async 'with a retention time'(stage) {
    await stage.createTopic(2);
    await commit(stage, { retentionTimeMs: 600_000n });
    await noteGroupRecords(stage);
  },
  async 'the life of a group with an empty id'(stage) {
    await stage.createTopic(2);
    await commit(stage, { groupId: '' });
    await fetchOffsets(stage, { groupId: '' });
    await stage.call(DescribeGroupsApi, { groups: [''] });
    for (let times = 0; times < 2; times++) await stage.call(DeleteGroupsApi, { groupsNames: [''] });
    await stage.call(DescribeGroupsApi, { groups: [''] });
  },
  async 'unknown topics and partitions among known ones'(stage) {
    await stage.createTopic(2);
    await commit(stage, { topics: [...offsetsOf(stage.topic, 1n, [0, 2, -1]), ...offsetsOf('unknown', 1n)] });
    await fetchOffsets(stage);
  },
  async 'nothing that exists'(stage) {
    await commit(stage);
    await commit(stage, { topics: [] });
    await describeClassic(stage);
  },
  async 'a partition twice'(stage) {
    await stage.createTopic(2);
    const partitions = [1n, 2n].map((committedOffset) => ({ committedOffset }));
    await commit(stage, { topics: [{ name: stage.topic, partitions }] });
    await fetchOffsets(stage);
  },
  async 'metadata at the limit and past it'(stage) {
    await stage.createTopic(2);
    const partitions = [0, 1].map((at) => ({ partitionIndex: at, committedMetadata: 'é'.repeat(4096 + at) }));
    await commit(stage, { topics: [{ name: stage.topic, partitions }] });
    await fetchOffsets(stage);
  },
  async 'a member of a group that does not exist'(stage) {
    await stage.createTopic(2);
    await commit(stage, { memberId: 'stranger', generationIdOrMemberEpoch: 1 });
    await commit(stage, { memberId: 'stranger' });
    await commit(stage, { memberId: 'stranger', generationIdOrMemberEpoch: 0 });
  },
  async 'wrong claims in a classic group'(stage) {
    const a = await loneMember(stage);
    await commit(stage);
    for (const memberId of ['', 'stranger']) await a.commit({ memberId });
    for (const epoch of [-1, 0, 2]) await a.commit({ generationIdOrMemberEpoch: epoch });
    await fetchOffsets(stage);
  },
  async 'in each state of a classic group'(stage) {
    const a = await loneMember(stage);
    await a.commit();
    const { b, joined } = await secondArrives(stage);
    await a.commit({ topics: offsetsOf(stage.topic, 6n) });
    await Promise.all([a.join(), joined]);
    await a.commit();
    await a.leave();
    await b.leave();
    await a.commit();
    await commit(stage, { topics: offsetsOf(stage.topic, 8n, [1]) });
    await fetchOffsets(stage);
  },
  async 'wrong claims in a KIP-848 group'(stage) {
    const a = await loneConsumer(stage);
    await a.commit();
    await commit(stage);
    for (const memberId of ['', 'stranger']) await a.commit({ memberId });
    for (const epoch of [-1, 0, 1, 9]) await a.commit({ generationIdOrMemberEpoch: epoch });
    await a.beat({ memberEpoch: -1 });
    await commit(stage);
    await a.commit({ generationIdOrMemberEpoch: 2 });
  },
  async 'from the epoch before a hand-over'(stage) {
    stage.needs(OffsetCommitApi, 9);
    const a = await loneConsumer(stage);
    const before = a.claim;
    const commitEach = async () => {
      for (const indexes of [[0], [1], [0, 1]]) {
        await a.commit({ ...before, topics: offsetsOf(stage.topic, 1n, indexes) });
      }
    };
    await new Consumer(stage, 'b').join();
    await a.beat();
    await commitEach();
    await a.acknowledge();
    await commitEach();
    await a.commit({ topics: offsetsOf(stage.topic, 2n, [1]) });
    await fetchOffsets(stage);
  },
  async 'from a static member that is away, and its successor'(stage) {
    stage.needs(OffsetCommitApi, 9);
    const a = await loneConsumer(stage, { instanceId: 'first' });
    const before = a.claim;
    await a.beat({ memberEpoch: -2 });
    await a.commit(before);
    await a.commit();
    const successor = new Consumer(stage, 'successor', { instanceId: 'first' });
    await successor.join();
    await a.commit({ ...before, groupInstanceId: 'first' });
    for (const epoch of [0, 1, 2]) await successor.commit({ generationIdOrMemberEpoch: epoch });
  },
});

export const offsetFetch = script(OffsetFetchApi, {
  'an unknown group and topic': (stage) => fetchOffsets(stage),
  async 'everything, nothing, and partitions that do not exist'(stage) {
    await stage.createTopic(2);
    await commit(stage);
    await fetchOffsets(stage, { topics: [] });
    await fetchOffsets(stage, {
      topics: [{ name: stage.topic, partitionIndexes: [0, 0, 5, -1] }, { name: 'unknown' }],
    });
    stage.needs(OffsetFetchApi, 2);
    await fetchOffsets(stage, { topics: null });
    await fetchOffsets(stage, { groupId: 'unknown', topics: null });
  },
  async 'several groups'(stage) {
    stage.needs(OffsetFetchApi, 8);
    await stage.createTopic(2);
    await commit(stage);
    const groups = [stage.topic, 'unknown', stage.topic].map((groupId) => ({ groupId, topics: null }));
    await stage.call(OffsetFetchApi, { groups });
    await stage.call(OffsetFetchApi, { groups: [] });
  },
  async 'as a member of a KIP-848 group'(stage) {
    const a = await loneConsumer(stage);
    await fetchOffsets(stage);
    for (const memberId of [a.memberId, 'stranger', '']) {
      for (const memberEpoch of [-1, 1, 2, 3]) await fetchOffsets(stage, { memberId, memberEpoch });
    }
  },
  async 'an epoch without a member id'(stage) {
    await loneConsumer(stage);
    await fetchOffsets(stage, { memberEpoch: 2 });
  },
  async 'as a stranger to a classic group'(stage) {
    await (await loneMember(stage)).commit();
    await fetchOffsets(stage, { memberId: 'stranger', memberEpoch: 9 });
  },
  async 'after the topic is deleted'(stage) {
    await stage.createTopic(2);
    await commit(stage);
    await stage.peek(DeleteTopicsApi, { topics: [{ name: stage.topic }], timeoutMs: TIMEOUT_MS });
    await stage.until(async () => {
      const { groups } = await stage.peek(OffsetFetchApi, {
        groups: [{ groupId: stage.topic, topics: null }],
      });
      expect(groups[0]!.topics).toEqual([]);
    });
    await fetchOffsets(stage);
    await describeClassic(stage);
  },
});

export const offsetDelete = script(OffsetDeleteApi, {
  async 'an unknown group and an empty id'(stage) {
    await deleteOffsets(stage);
    await stage.createTopic(2);
    await deleteOffsets(stage);
    await deleteOffsets(stage, { groupId: '' });
    await deleteOffsets(stage, { topics: [] });
  },
  async 'of a group without members'(stage) {
    await stage.createTopic(2);
    await commit(stage, { topics: offsetsOf(stage.topic, 1n, [0, 1]) });
    await deleteOffsets(stage, {
      topics: [...offsetsOf(stage.topic, 0n, [0, 2]), ...offsetsOf('unknown', 0n)],
    });
    await deleteOffsets(stage);
    await fetchOffsets(stage);
    await noteGroupRecords(stage);
  },
  async 'of a topic that a classic group reads, and then does not'(stage) {
    const a = await loneMember(stage);
    await a.commit();
    await deleteOffsets(stage);
    await a.join({ protocols: [{ name: 'range', metadata: subscription(['other']) }] });
    await deleteOffsets(stage);
    await fetchOffsets(stage);
  },
  async 'of a group that is not one of consumers'(stage) {
    const a = await loneMember(stage, { protocolType: 'connect' });
    await deleteOffsets(stage);
    await a.leave();
    await deleteOffsets(stage);
  },
  async 'of a group whose subscriptions cannot be read'(stage) {
    await loneMember(stage, { protocols: [{ name: 'range', metadata: Buffer.of(1) }] });
    await deleteOffsets(stage);
  },
  async 'of a topic that a KIP-848 group reads, and then does not'(stage) {
    const a = await loneConsumer(stage);
    await deleteOffsets(stage);
    await a.beat({ subscribedTopicNames: ['other'] });
    await deleteOffsets(stage);
  },
});
