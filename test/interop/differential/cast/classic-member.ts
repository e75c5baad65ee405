import { encodePrefixed } from '../../../../src/main/coordinator/record-schema.ts';
import type { Draft } from '../../../../src/main/protocol/api-codec.ts';
import { ErrorCode } from '../../../../src/main/protocol/error-code.ts';
import { ConsumerProtocolAssignmentCodec } from '../../../../src/main/protocol/generated/consumer-protocol-assignment.ts';
import { ConsumerProtocolSubscriptionCodec } from '../../../../src/main/protocol/generated/consumer-protocol-subscription.ts';
import { HeartbeatApi, type HeartbeatRequest } from '../../../../src/main/protocol/generated/heartbeat.ts';
import {
  JoinGroupApi,
  type JoinGroupRequest,
  type JoinGroupResponse,
} from '../../../../src/main/protocol/generated/join-group.ts';
import {
  LeaveGroupApi,
  type LeaveGroupRequest,
} from '../../../../src/main/protocol/generated/leave-group.ts';
import {
  OffsetCommitApi,
  type OffsetCommitRequest,
} from '../../../../src/main/protocol/generated/offset-commit.ts';
import { SyncGroupApi, type SyncGroupRequest } from '../../../../src/main/protocol/generated/sync-group.ts';
import type { WireClient } from '../../../support/wire-client.ts';
import type { Stage } from '../stage.ts';
import { commit, untilClassic } from './group-calls.ts';

/** Longer than a test may take. */
export const PATIENT_MS = 300_000;

export function subscription(topics: string[], owned: number[] = []): Buffer {
  const ownedPartitions = owned.length > 0 ? [{ topic: topics[0]!, partitions: owned }] : [];
  return encodePrefixed(1, ConsumerProtocolSubscriptionCodec, 1, { topics, ownedPartitions });
}

export function share(topic: string, partitions: number[], userData: Buffer | null = null): Buffer {
  const assignedPartitions = [{ topic, partitions }];
  return encodePrefixed(1, ConsumerProtocolAssignmentCodec, 1, { assignedPartitions, userData });
}

/** A client of the classic protocol, on its own connection. It remembers its id and its generation. */
export class ClassicMember {
  memberId = '';
  generationId = -1;
  protocolName: string | null = 'range';

  private constructor(
    private readonly stage: Stage,
    private readonly client: WireClient,
    private readonly name: string,
    private readonly habits: Draft<JoinGroupRequest>,
  ) {}

  /** `habits` go into each of its joins. */
  static async connect(stage: Stage, name: string, habits: Draft<JoinGroupRequest> = {}) {
    if (habits.groupInstanceId) {
      stage.needs(JoinGroupApi, 5);
      stage.needs(OffsetCommitApi, 7);
      for (const api of [SyncGroupApi, HeartbeatApi, LeaveGroupApi]) stage.needs(api, 3);
    }
    return new ClassicMember(stage, await stage.connect(), name, habits);
  }

  get claim() {
    const { memberId, generationId, stage, habits } = this;
    const groupInstanceId = habits.groupInstanceId ?? null;
    return {
      groupId: stage.topic,
      memberId,
      groupInstanceId,
      generationId,
      generationIdOrMemberEpoch: generationId,
    };
  }

  /** One request. */
  async knock(request: Draft<JoinGroupRequest> = {}, view?: (reply: JoinGroupResponse) => unknown) {
    const { stage, client } = this;
    const reply = await stage.call(
      JoinGroupApi,
      {
        ...this.claim,
        sessionTimeoutMs: PATIENT_MS,
        rebalanceTimeoutMs: PATIENT_MS,
        protocolType: 'consumer',
        protocols: [{ name: 'range', metadata: subscription([stage.topic]) }],
        ...this.habits,
        ...request,
      },
      { client, view },
    );
    if (reply.memberId !== '' && request.memberId === undefined) {
      this.memberId = reply.memberId;
      stage.aliases.set(reply.memberId, this.name);
    }
    if (reply.errorCode === ErrorCode.NONE) {
      this.generationId = reply.generationId;
      this.protocolName = reply.protocolName;
    }
    return reply;
  }

  /** Repeats the request under the id that it is given, if the version asks for that. */
  async join(request: Draft<JoinGroupRequest> = {}, view?: (reply: JoinGroupResponse) => unknown) {
    const reply = await this.knock(request, view);
    return reply.errorCode === ErrorCode.MEMBER_ID_REQUIRED ? this.knock(request, view) : reply;
  }

  /** As the leader, it gives each of `members` the partition of its place in the list. */
  sync(members: ClassicMember[] = [], request: Draft<SyncGroupRequest> = {}) {
    const { stage, client, protocolName } = this;
    const assignments = members.map(({ memberId }, at) => ({
      memberId,
      assignment: share(stage.topic, [at]),
    }));
    const protocolType = this.habits.protocolType ?? 'consumer';
    return stage.call(
      SyncGroupApi,
      { ...this.claim, protocolType, protocolName, assignments, ...request },
      { client },
    );
  }

  /** Not on its own connection, where a join may be held. */
  heartbeat(request: Draft<HeartbeatRequest> = {}) {
    return this.stage.call(HeartbeatApi, { ...this.claim, ...request });
  }

  leave(request: Draft<LeaveGroupRequest> = {}) {
    return this.stage.call(LeaveGroupApi, { ...this.claim, members: [this.claim], ...request });
  }

  commit(request: Draft<OffsetCommitRequest> = {}) {
    return commit(this.stage, { ...this.claim, ...request });
  }
}

/** A stable group of one, with a topic of two partitions. */
export async function loneMember(stage: Stage, habits: Draft<JoinGroupRequest> = {}) {
  await stage.createTopic(2);
  const a = await ClassicMember.connect(stage, 'a', habits);
  await a.join();
  await a.sync([a]);
  return a;
}

/** Resolves once the broker holds a second member's join. */
export async function secondArrives(stage: Stage, habits: Draft<JoinGroupRequest> = {}) {
  const b = await ClassicMember.connect(stage, 'b', habits);
  const joined = b.join();
  await untilClassic(stage, 'PreparingRebalance', 2);
  return { b, joined };
}

/** Two members that have joined generation 2, which `a` leads, and have yet to sync. */
export async function joinedPair(stage: Stage, ...habits: Draft<JoinGroupRequest>[]) {
  const a = await loneMember(stage, habits[0]);
  const { b, joined } = await secondArrives(stage, habits[1]);
  await Promise.all([a.join(), joined]);
  return { a, b };
}

export async function stablePair(stage: Stage, ...habits: Draft<JoinGroupRequest>[]) {
  const { a, b } = await joinedPair(stage, ...habits);
  await Promise.all([b.sync(), a.sync([a, b])]);
  return { a, b };
}

export const STATIC_PAIR = [{ groupInstanceId: 'first' }, { groupInstanceId: 'second' }] as const;
