import { expect } from 'vitest';
import { ConsumerGroupDescribeApi } from '../../../../../src/main/protocol/generated/consumer-group-describe.ts';
import { ConsumerGroupHeartbeatApi } from '../../../../../src/main/protocol/generated/consumer-group-heartbeat.ts';
import { CreatePartitionsApi } from '../../../../../src/main/protocol/generated/create-partitions.ts';
import { DeleteTopicsApi } from '../../../../../src/main/protocol/generated/delete-topics.ts';
import { PATIENT_MS } from '../../cast/classic-member.ts';
import {
  Consumer,
  consumerPair,
  createConsumedTopic,
  loneConsumer,
  untilCoordinatorSees,
} from '../../cast/consumer.ts';
import { configure } from '../../cast/coordinators.ts';
import { deleteOffsets, describeConsumers, untilConsumers } from '../../cast/group-calls.ts';
import { noteGroupRecords } from '../../cast/internal-records.ts';
import { script, type Stage, TIMEOUT_MS, UNKNOWN_TOPIC_ID } from '../../stage.ts';

async function inspect(stage: Stage) {
  await describeConsumers(stage);
  await noteGroupRecords(stage);
}

const FIRST = { instanceId: 'first' };

export const consumerGroupHeartbeat = script(ConsumerGroupHeartbeatApi, {
  async 'a first member, which leaves and comes back'(stage) {
    const a = await loneConsumer(stage);
    await a.beat();
    await inspect(stage);
    await a.beat({ memberEpoch: -1 });
    await inspect(stage);
    await a.join();
  },
  async 'malformed joins'(stage) {
    const a = new Consumer(stage, 'a');
    for (const request of [
      { groupId: '' },
      { groupId: ' ' },
      { instanceId: '' },
      { rackId: '' },
      { rebalanceTimeoutMs: -1 },
      { topicPartitions: null },
      { topicPartitions: [{ topicId: UNKNOWN_TOPIC_ID, partitions: [0] }] },
      { subscribedTopicNames: null },
      { serverAssignor: 'sticky' },
      { serverAssignor: '' },
      { memberEpoch: -2 },
      { memberEpoch: -3 },
      { memberEpoch: 1, memberId: '' },
    ]) {
      await a.join(request);
    }
    await describeConsumers(stage);
  },
  async 'a join without a member id'(stage) {
    await new Consumer(stage, 'a').join({ memberId: '' }, (reply) => ({
      ...reply,
      memberId: reply.memberId?.length,
    }));
  },
  async 'a group that does not exist'(stage) {
    for (const memberEpoch of [1, -1, -2]) await new Consumer(stage, 'a', FIRST).beat({ memberEpoch });
    await describeConsumers(stage);
  },
  async 'no topics, and topics that do not exist'(stage) {
    await new Consumer(stage, 'a').join({ subscribedTopicNames: [] });
    await inspect(stage);
    await new Consumer(stage, 'b').join({ subscribedTopicNames: ['unknown', 'no such name'] });
    await new Consumer(stage, 'c').join({ subscribedTopicNames: [] });
    await inspect(stage);
  },
  async 'wrong claims'(stage) {
    const a = await loneConsumer(stage);
    for (const memberEpoch of [2, -1]) await a.beat({ memberId: 'stranger', memberEpoch });
    for (const memberEpoch of [1, 3]) await a.acknowledge({ memberEpoch });
    for (const memberEpoch of [2, -1, -2]) await a.beat({ ...FIRST, memberEpoch });
    await describeConsumers(stage);
  },
  async 'a hand-over, step by step'(stage) {
    const a = await loneConsumer(stage);
    const both = a.assigned;
    const b = new Consumer(stage, 'b');
    for (const step of [
      () => b.join(),
      () => a.beat(),
      () => b.beat(),
      () => a.beat(),
      () => a.beat({ topicPartitions: both }),
      () => a.acknowledge(),
      () => b.beat(),
      () => b.acknowledge(),
      () => a.beat({ memberEpoch: -1 }),
      () => b.beat(),
    ]) {
      await step();
      await inspect(stage);
    }
  },
  async 'a member that gave up its partitions before it was told'(stage) {
    const a = await loneConsumer(stage);
    await new Consumer(stage, 'b').join();
    await a.beat({ topicPartitions: [] });
    await inspect(stage);
  },
  async 'a target that changes back during a hand-over'(stage) {
    const a = await loneConsumer(stage);
    const b = new Consumer(stage, 'b');
    await b.join();
    await a.beat();
    await b.beat({ memberEpoch: -1 });
    await a.beat();
    await a.acknowledge();
    await inspect(stage);
  },
  async 'a lost reply with a new epoch'(stage) {
    const a = await loneConsumer(stage);
    const { memberEpoch, assigned: both } = a;
    await new Consumer(stage, 'b').join();
    await a.beat();
    await a.acknowledge();
    await a.join({ memberEpoch, topicPartitions: a.assigned });
    await a.beat({ memberEpoch });
    await a.beat({ memberEpoch, topicPartitions: both });
  },
  async 'a lost reply, and a retry without every field'(stage) {
    const { a } = await consumerPair(stage);
    await a.acknowledge({ memberEpoch: 2 });
  },
  async 'every field again'(stage) {
    const a = await loneConsumer(stage);
    await a.join({ memberEpoch: a.memberEpoch, topicPartitions: a.assigned });
    await a.join({ memberEpoch: a.memberEpoch, topicPartitions: null });
  },
  async 'epoch 0 from a known member'(stage) {
    const { a } = await consumerPair(stage);
    await a.join();
    await inspect(stage);
  },
  async 'epoch 0 from a member that is giving up a partition'(stage) {
    const a = await loneConsumer(stage);
    await new Consumer(stage, 'b').join();
    await a.beat();
    await a.join();
    await inspect(stage);
  },
  async 'a change of topics'(stage) {
    const a = await loneConsumer(stage);
    await a.beat({ subscribedTopicNames: [stage.topic, 'unknown'] });
    await a.beat({ subscribedTopicNames: ['unknown', stage.topic] });
    await a.beat({ subscribedTopicNames: [] });
    await inspect(stage);
    await a.acknowledge();
    await inspect(stage);
  },
  async 'a change of topics during a hand-over'(stage) {
    const a = await loneConsumer(stage);
    await new Consumer(stage, 'b').join();
    await a.beat();
    await a.beat({ subscribedTopicNames: [] });
    await inspect(stage);
    await a.acknowledge();
  },
  async 'a change of assignor, rack and timeout'(stage) {
    const a = await loneConsumer(stage);
    for (const change of [
      { serverAssignor: 'uniform' },
      { rackId: 'east' },
      { rebalanceTimeoutMs: 99_000 },
    ]) {
      await a.beat(change);
      await inspect(stage);
    }
  },
  async 'a topic that is created, grows and is deleted'(stage) {
    const a = new Consumer(stage, 'a');
    await a.join();
    await createConsumedTopic(stage);
    await a.beat();
    const topics = [{ name: stage.topic, count: 3, assignments: null }];
    await stage.peek(CreatePartitionsApi, { topics, timeoutMs: TIMEOUT_MS });
    await untilCoordinatorSees(stage, 3);
    await a.acknowledge();
    await stage.peek(DeleteTopicsApi, { topics, timeoutMs: TIMEOUT_MS });
    await untilCoordinatorSees(stage, 0);
    await a.acknowledge();
    await describeConsumers(stage);
    await a.acknowledge();
  },
  async 'the shares of the uniform assignor'(stage) {
    await createConsumedTopic(stage, 7);
    for (const name of ['a', 'b', 'c']) await new Consumer(stage, name).join({ serverAssignor: null });
    const { members, assignorName } = (
      await stage.peek(ConsumerGroupDescribeApi, { groupIds: [stage.topic] })
    ).groups[0]!;
    const sizes = members.map(
      ({ targetAssignment }) => targetAssignment.topicPartitions[0]!.partitions.length,
    );
    stage.note('shares', { assignorName, sizes: sizes.toSorted((x, y) => x - y) });
  },
  async 'the shares of the range assignor'(stage) {
    await createConsumedTopic(stage, 7);
    await new Consumer(stage, 'c').join();
    await new Consumer(stage, 'a').join();
    await new Consumer(stage, 'z', FIRST).join();
    await new Consumer(stage, 'b').join({ subscribedTopicNames: ['unknown'] });
    await describeConsumers(stage);
  },
  async 'a full group'(stage) {
    for (const name of ['a', 'b', 'c', 'd', 'e', 'a']) await new Consumer(stage, name).join();
  },
  async 'a static member that restarts'(stage) {
    const { a, b } = await consumerPair(stage, FIRST);
    const successor = new Consumer(stage, 'successor', FIRST);
    await successor.join();
    await successor.beat({ memberEpoch: a.memberEpoch });
    await a.beat({ memberEpoch: -2 });
    await inspect(stage);
    await b.beat();
    await successor.join();
    await inspect(stage);
    for (const memberEpoch of [3, -2, -1]) await a.beat({ memberEpoch });
    await successor.beat({ memberEpoch: -1 });
    await describeConsumers(stage);
  },
  async 'a static member that comes back under the same id'(stage) {
    const a = await loneConsumer(stage, FIRST);
    await a.beat({ memberEpoch: -2 });
    await a.beat({ memberEpoch: 2 });
    await a.join();
    await inspect(stage);
  },
  async 'epoch 0 from a static member that has not left'(stage) {
    await (await loneConsumer(stage, FIRST)).join();
  },
  async 'a static member that goes away during a hand-over'(stage) {
    const a = await loneConsumer(stage, FIRST);
    const b = new Consumer(stage, 'b');
    await b.join();
    await a.beat();
    await a.beat({ memberEpoch: -2 });
    await inspect(stage);
    await b.beat();
    await new Consumer(stage, 'successor', FIRST).join();
    await inspect(stage);
  },
  async 'a member that does not give up its partition in time'(stage) {
    const a = await loneConsumer(stage, { rebalanceTimeoutMs: 100 });
    const b = new Consumer(stage, 'b');
    await b.join();
    await a.beat();
    await untilConsumers(stage, 1);
    await a.beat();
    await b.beat();
  },
  async 'a member whose session ends'(stage) {
    const a = await loneConsumer(stage);
    await configure(stage, 'group', {
      'consumer.session.timeout.ms': '100',
      'consumer.heartbeat.interval.ms': '50',
    });
    const beat = () => stage.peek(ConsumerGroupHeartbeatApi, { ...a.claim, memberEpoch: a.memberEpoch });
    await stage.until(async () => expect((await beat()).heartbeatIntervalMs).not.toBe(5000));
    // Kafka reads the two settings at different moments.
    await beat();
    await untilConsumers(stage, 0);
    await a.beat();
    await describeConsumers(stage);
  },
  async 'a pattern'(stage) {
    stage.needs(ConsumerGroupHeartbeatApi, 1);
    await createConsumedTopic(stage);
    const a = new Consumer(stage, 'a', { subscribedTopicNames: null });
    for (const subscribedTopicRegex of ['(', '(?=a)', String.raw`(a)\1`]) {
      await a.join({ subscribedTopicRegex });
    }
    // Kafka matches a pattern in the background, so the epochs on the way are not compared.
    await a.join({ subscribedTopicRegex: `(?i)${stage.topic.toUpperCase()}|opic` }, ({ errorCode }) => ({
      errorCode,
    }));
    const assignment = await stage.until(async () => {
      const { memberEpoch, assignment } = await stage.peek(ConsumerGroupHeartbeatApi, {
        ...a.claim,
        memberEpoch: a.memberEpoch,
        rebalanceTimeoutMs: PATIENT_MS,
        subscribedTopicNames: [],
        topicPartitions: [],
      });
      a.memberEpoch = memberEpoch;
      expect(assignment!.topicPartitions).not.toEqual([]);
      return assignment;
    });
    stage.note('assignment', assignment);
    await deleteOffsets(stage);
    await a.beat({ subscribedTopicRegex: '' }, (reply) => ({ ...reply, memberEpoch: null }));
  },
  async 'the first reply to a pattern'(stage) {
    stage.needs(ConsumerGroupHeartbeatApi, 1);
    await createConsumedTopic(stage);
    await new Consumer(stage, 'a').join({ subscribedTopicNames: null, subscribedTopicRegex: stage.topic });
  },
  async 'an empty pattern'(stage) {
    stage.needs(ConsumerGroupHeartbeatApi, 1);
    await new Consumer(stage, 'a').join({ subscribedTopicNames: null, subscribedTopicRegex: '' });
  },
});
