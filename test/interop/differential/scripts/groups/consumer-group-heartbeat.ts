import { expect } from 'vitest';
import { ConsumerGroupHeartbeatApi } from '../../../../../src/main/protocol/generated/consumer-group-heartbeat.ts';
import {
  Consumer,
  consumerPair,
  FIRST_INSTANCE,
  inspectConsumers,
  loneConsumer,
} from '../../cast/consumer.ts';
import { configure } from '../../cast/coordinators.ts';
import { describeConsumers, untilConsumers } from '../../cast/group-calls.ts';
import { script, UNKNOWN_TOPIC_ID } from '../../stage.ts';

export const consumerGroupHeartbeat = script(ConsumerGroupHeartbeatApi, {
  async 'a first member, which leaves and comes back'(stage) {
    const a = await loneConsumer(stage);
    await a.beat();
    await inspectConsumers(stage);
    await a.beat({ memberEpoch: -1 });
    await inspectConsumers(stage);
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
    for (const memberEpoch of [1, -1, -2]) {
      await new Consumer(stage, 'a', FIRST_INSTANCE).beat({ memberEpoch });
    }
    await describeConsumers(stage);
  },
  async 'wrong claims'(stage) {
    const a = await loneConsumer(stage);
    for (const memberEpoch of [2, -1]) await a.beat({ memberId: 'stranger', memberEpoch });
    for (const memberEpoch of [1, 3]) await a.acknowledge({ memberEpoch });
    for (const memberEpoch of [2, -1, -2]) await a.beat({ ...FIRST_INSTANCE, memberEpoch });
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
      await inspectConsumers(stage);
    }
  },
  async 'a member that gave up its partitions before it was told'(stage) {
    const a = await loneConsumer(stage);
    await new Consumer(stage, 'b').join();
    await a.beat({ topicPartitions: [] });
    await inspectConsumers(stage);
  },
  async 'a target that changes back during a hand-over'(stage) {
    const a = await loneConsumer(stage);
    const b = new Consumer(stage, 'b');
    await b.join();
    await a.beat();
    await b.beat({ memberEpoch: -1 });
    await a.beat();
    await a.acknowledge();
    await inspectConsumers(stage);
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
    await inspectConsumers(stage);
  },
  async 'epoch 0 from a member that is giving up a partition'(stage) {
    const a = await loneConsumer(stage);
    await new Consumer(stage, 'b').join();
    await a.beat();
    await a.join();
    await inspectConsumers(stage);
  },
  async 'a full group'(stage) {
    for (const name of ['a', 'b', 'c', 'd', 'e', 'a']) await new Consumer(stage, name).join();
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
});
