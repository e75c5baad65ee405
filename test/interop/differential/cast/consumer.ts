import { expect } from 'vitest';
import type { Draft } from '../../../../src/main/protocol/api-codec.ts';
import { ErrorCode } from '../../../../src/main/protocol/error-code.ts';
import {
  ConsumerGroupHeartbeatApi,
  type ConsumerGroupHeartbeatRequest,
  type ConsumerGroupHeartbeatResponse,
} from '../../../../src/main/protocol/generated/consumer-group-heartbeat.ts';
import type { OffsetCommitRequest } from '../../../../src/main/protocol/generated/offset-commit.ts';
import type { Stage } from '../stage.ts';
import { PATIENT_MS } from './classic-member.ts';
import { commit, describeConsumers } from './group-calls.ts';
import { noteGroupRecords } from './internal-records.ts';

type Beat = Draft<ConsumerGroupHeartbeatRequest>;

/**
 * A client of KIP-848. It asks for the range assignor, the one whose outcome is specified, and its id sorts
 * before any that a broker makes up.
 */
export class Consumer {
  readonly memberId: string;
  memberEpoch = 0;
  /** As last told. */
  assigned: NonNullable<ConsumerGroupHeartbeatRequest['topicPartitions']> = [];

  constructor(
    private readonly stage: Stage,
    name: string,
    private readonly habits: Beat = {},
  ) {
    this.memberId = `!${name}`;
  }

  get claim() {
    return {
      groupId: this.stage.topic,
      memberId: this.memberId,
      generationIdOrMemberEpoch: this.memberEpoch,
    };
  }

  /** Says nothing but who it is and what `request` adds. */
  async beat(request: Beat = {}, view?: (reply: ConsumerGroupHeartbeatResponse) => unknown) {
    const { stage, memberId, memberEpoch } = this;
    const instanceId = this.habits.instanceId ?? null;
    const whole = { groupId: stage.topic, memberId, memberEpoch, instanceId, ...request };
    const reply = await stage.call(ConsumerGroupHeartbeatApi, whole, { view });
    if (reply.errorCode === ErrorCode.NONE) {
      this.memberEpoch = reply.memberEpoch;
      this.assigned = reply.assignment?.topicPartitions ?? this.assigned;
    }
    return reply;
  }

  join(request: Beat = {}, view?: (reply: ConsumerGroupHeartbeatResponse) => unknown) {
    const fields = {
      rebalanceTimeoutMs: PATIENT_MS,
      subscribedTopicNames: [this.stage.topic],
      serverAssignor: 'range',
    };
    return this.beat({ memberEpoch: 0, topicPartitions: [], ...fields, ...this.habits, ...request }, view);
  }

  /** Says that it has exactly what it was told to have. */
  acknowledge(request: Beat = {}) {
    return this.beat({ topicPartitions: this.assigned, ...request });
  }

  commit(request: Draft<OffsetCommitRequest> = {}) {
    return commit(this.stage, { ...this.claim, ...request });
  }
}

/** Kafka's group coordinator hears of a topic a moment after the broker has begun to lead it. */
export async function untilCoordinatorSees(stage: Stage, partitionCount: number): Promise<void> {
  // Each of its three shards hears by itself, and one of these groups falls in each.
  for (const digit of [0, 1, 2]) {
    const scout = {
      groupId: `${stage.topic}.scout-${digit}`,
      memberId: 'scout',
      rebalanceTimeoutMs: PATIENT_MS,
    };
    await stage.until(async () => {
      const request = { ...scout, subscribedTopicNames: [stage.topic], topicPartitions: [] };
      const { assignment } = await stage.peek(ConsumerGroupHeartbeatApi, request);
      expect(assignment!.topicPartitions.flatMap(({ partitions }) => partitions)).toHaveLength(
        partitionCount,
      );
    });
  }
}

export async function createConsumedTopic(stage: Stage, partitionCount = 2): Promise<void> {
  await stage.createTopic(partitionCount);
  await untilCoordinatorSees(stage, partitionCount);
}

/** A stable group of one, which has both partitions of the topic. */
export async function loneConsumer(stage: Stage, habits: Beat = {}) {
  await createConsumedTopic(stage);
  const a = new Consumer(stage, 'a', habits);
  await a.join();
  await a.acknowledge();
  return a;
}

/** A stable group in which `a` has handed partition 1 to `b`. */
export async function consumerPair(stage: Stage, ...habits: Beat[]) {
  const a = await loneConsumer(stage, habits[0]);
  const b = new Consumer(stage, 'b', habits[1]);
  await b.join();
  await a.beat();
  await a.acknowledge();
  await b.beat();
  await b.acknowledge();
  return { a, b };
}

export const FIRST_INSTANCE = { instanceId: 'first' };

export async function inspectConsumers(stage: Stage): Promise<void> {
  await describeConsumers(stage);
  await noteGroupRecords(stage);
}
