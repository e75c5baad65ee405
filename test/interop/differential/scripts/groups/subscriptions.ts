import { expect } from 'vitest';
import { ConsumerGroupDescribeApi } from '../../../../../src/main/protocol/generated/consumer-group-describe.ts';
import { ConsumerGroupHeartbeatApi } from '../../../../../src/main/protocol/generated/consumer-group-heartbeat.ts';
import { CreatePartitionsApi } from '../../../../../src/main/protocol/generated/create-partitions.ts';
import { DeleteTopicsApi } from '../../../../../src/main/protocol/generated/delete-topics.ts';
import { PATIENT_MS } from '../../cast/classic-member.ts';
import {
  Consumer,
  createConsumedTopic,
  FIRST_INSTANCE,
  inspectConsumers,
  loneConsumer,
  untilCoordinatorSees,
} from '../../cast/consumer.ts';
import { deleteOffsets, describeConsumers } from '../../cast/group-calls.ts';
import { script, TIMEOUT_MS } from '../../stage.ts';

/** Which partitions the members of a KIP-848 group get for their topics, patterns and assignors. */

export const subscriptions = script(ConsumerGroupHeartbeatApi, {
  async 'no topics, and topics that do not exist'(stage) {
    await new Consumer(stage, 'a').join({ subscribedTopicNames: [] });
    await inspectConsumers(stage);
    await new Consumer(stage, 'b').join({ subscribedTopicNames: ['unknown', 'no such name'] });
    await new Consumer(stage, 'c').join({ subscribedTopicNames: [] });
    await inspectConsumers(stage);
  },
  async 'a change of topics'(stage) {
    const a = await loneConsumer(stage);
    await a.beat({ subscribedTopicNames: [stage.topic, 'unknown'] });
    await a.beat({ subscribedTopicNames: ['unknown', stage.topic] });
    await a.beat({ subscribedTopicNames: [] });
    await inspectConsumers(stage);
    await a.acknowledge();
    await inspectConsumers(stage);
  },
  async 'a change of topics during a hand-over'(stage) {
    const a = await loneConsumer(stage);
    await new Consumer(stage, 'b').join();
    await a.beat();
    await a.beat({ subscribedTopicNames: [] });
    await inspectConsumers(stage);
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
      await inspectConsumers(stage);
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
    await new Consumer(stage, 'z', FIRST_INSTANCE).join();
    await new Consumer(stage, 'b').join({ subscribedTopicNames: ['unknown'] });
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
