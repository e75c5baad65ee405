import { encodePrefixed } from '../../../src/main/coordinator/record-schema.ts';
import {
  readAssignment,
  readSubscription,
  writeAssignment,
} from '../../../src/main/groups/consumer-protocol.ts';
import { ErrorCode } from '../../../src/main/protocol/error-code.ts';
import { ConsumerProtocolSubscriptionCodec } from '../../../src/main/protocol/generated/consumer-protocol-subscription.ts';
import { HeartbeatApi } from '../../../src/main/protocol/generated/heartbeat.ts';
import { JoinGroupApi, type JoinGroupResponse } from '../../../src/main/protocol/generated/join-group.ts';
import { LeaveGroupApi } from '../../../src/main/protocol/generated/leave-group.ts';
import { SyncGroupApi } from '../../../src/main/protocol/generated/sync-group.ts';
import type { Ledger } from './ledger.ts';
import { byTopic, Member, REBALANCE_TIMEOUT_MS, SESSION_TIMEOUT_MS } from './member.ts';

const EXPECTED = [
  ErrorCode.MEMBER_ID_REQUIRED,
  ErrorCode.UNKNOWN_MEMBER_ID,
  ErrorCode.ILLEGAL_GENERATION,
  ErrorCode.FENCED_INSTANCE_ID,
  ErrorCode.REBALANCE_IN_PROGRESS,
];

/** Gives up all its partitions before each join. */
export class EagerMember extends Member {
  readonly protocol = 'classic';
  protected readonly isCooperative: boolean = false;
  private mustJoin = true;
  /** What it last joined for. A change calls for a rebalance. */
  private joined = { topics: this.topics, partitionCount: 0, isLeader: false };
  /** Until it asks for the next rebalance itself. A static holder's successor knows nothing of a revocation. */
  private patience = Infinity;

  protected async poll() {
    const { topics, partitionCount, isLeader } = this.joined;
    this.mustJoin ||= topics !== this.topics || (isLeader && partitionCount !== this.partitionCount);
    if (this.mustJoin || --this.patience < 0) return this.rebalance();
    const answer = await this.program.ask({
      api: HeartbeatApi,
      version: 4,
      to: { group: this.group.id },
      request: () => ({ ...this.claim, generationId: this.epoch }),
      expects: EXPECTED,
    });
    return this.accept(answer);
  }

  /** A static member leaves its place for its successor. */
  protected async leave() {
    if (this.instanceId !== null) return;
    await this.program.ask({
      api: LeaveGroupApi,
      version: 5,
      to: { group: this.group.id },
      request: () => ({ groupId: this.group.id, members: [{ memberId: this.id }] }),
    });
  }

  private get partitionCount() {
    return this.program.stage.ledgers.all().length;
  }

  private async rebalance() {
    const { program, group, topics } = this;
    if (!this.isCooperative) this.owned = new Set();
    const subscription = { topics, ownedPartitions: byTopic(this.owned), generationId: this.epoch };
    const metadata = encodePrefixed(2, ConsumerProtocolSubscriptionCodec, 2, subscription);
    const join = await program.ask({
      api: JoinGroupApi,
      // Before version 4, a new member is not sent back for an id.
      version: program.stage.world.random.pick([this.instanceId === null ? 3 : 9, 9, 9]),
      to: { group: group.id },
      request: () => ({
        ...this.claim,
        sessionTimeoutMs: SESSION_TIMEOUT_MS,
        rebalanceTimeoutMs: REBALANCE_TIMEOUT_MS,
        protocolType: 'consumer',
        protocols: [{ name: 'spread', metadata }],
      }),
      expects: EXPECTED,
    });
    if (join?.code === ErrorCode.MEMBER_ID_REQUIRED) this.id = join.memberId;
    if (!join || !this.accept(join)) return false;

    this.patience = Infinity;
    this.id = join.memberId;
    this.epoch = join.generationId;
    const isLeader = join.leader === this.id;
    // A leader that skips the assignment cannot know what it was made for, so it asks for another.
    this.joined = { topics, isLeader, partitionCount: join.skipAssignment ? 0 : this.partitionCount };
    const assignments = isLeader && !join.skipAssignment ? this.assign(join) : [];
    const sync = await program.ask({
      api: SyncGroupApi,
      version: 5,
      to: { group: group.id },
      request: () => ({
        ...this.claim,
        generationId: this.epoch,
        protocolType: 'consumer',
        protocolName: 'spread',
        assignments,
      }),
      expects: EXPECTED,
    });
    if (!sync || !this.accept(sync)) return false;

    const before = this.owned;
    this.takeUp(this.toLedgers(readAssignment(sync.assignment)!.assignedPartitions));
    // What it has given up goes to another member only in the next generation.
    this.mustJoin = [...before].some((partition) => !this.owned.has(partition));
    return true;
  }

  private accept(answer: { code: number } | null) {
    if (!answer?.code) return answer !== null;
    this.mustJoin = true;
    const { code } = answer;
    if (code === ErrorCode.REBALANCE_IN_PROGRESS || code === ErrorCode.MEMBER_ID_REQUIRED) return false;
    this.loseAll();
    this.epoch = -1;
    if (code === ErrorCode.UNKNOWN_MEMBER_ID) this.id = '';
    if (code === ErrorCode.FENCED_INSTANCE_ID) this.program.kill();
    return false;
  }

  /** Deals the partitions out in turn. One that another member still holds goes to nobody for now. */
  private assign({ members }: JoinGroupResponse) {
    const shares = members
      .map(({ memberId, metadata }) => ({
        memberId,
        metadata,
        ...readSubscription(metadata)!,
        given: [] as Ledger[],
      }))
      .sort((a, b) => (a.memberId < b.memberId ? -1 : 1));
    for (const [turn, partition] of this.program.stage.ledgers.all().entries()) {
      const subscribers = shares.filter(({ topics }) => topics.includes(partition.topic));
      const chosen = subscribers[turn % subscribers.length];
      const [holder = chosen] = shares
        .filter(({ ownedPartitions }) => this.toLedgers(ownedPartitions).includes(partition))
        .sort((a, b) => b.generationId - a.generationId);
      if (holder === chosen) chosen?.given.push(partition);
      else this.patience = 20;
    }
    return shares.map(({ memberId, metadata, given }) => ({
      memberId,
      assignment: writeAssignment(byTopic(given), metadata),
    }));
  }

  private toLedgers(topics: { topic: string; partitions: number[] }[]) {
    const { ledgers } = this.program.stage;
    return topics.flatMap(({ topic, partitions }) =>
      partitions.map((index) => ledgers.named(`${topic}-${index}`)),
    );
  }
}

/** Keeps its partitions through a rebalance, and joins again after giving some up. */
export class CooperativeMember extends EagerMember {
  protected override readonly isCooperative = true;
}
