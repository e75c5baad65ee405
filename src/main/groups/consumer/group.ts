import type { GroupMember, GroupState } from '../../../shared/api/groups.ts';
import { quote } from '../../coordinator/quote.ts';
import type { RawRecord } from '../../coordinator/record-schema.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import type { SyncGroupRequest } from '../../protocol/generated/sync-group.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { CONSUMER_PROTOCOL_TYPE } from '../consumer-protocol.ts';
import type {
  Committer,
  Group,
  GroupContext,
  Join,
  JoinResult,
  Leaver,
  MemberClaim,
  SyncResult,
} from '../group.ts';
import type { CommittedOffset } from '../offset-store.ts';
import { illegalGeneration, outsideCommit } from '../refusals.ts';
import { partitionKey } from './assignment.ts';
import { electAssignor } from './assignors/index.ts';
import { heartbeatAsClassic, joinAsClassic, leaveAsClassic, syncAsClassic } from './classic-members.ts';
import { describeMember } from './description.ts';
import { type Heartbeat, heartbeat, type HeartbeatResult } from './heartbeat.ts';
import { Membership } from './membership.ts';
import { Planner } from './planner.ts';
import { groupTombstones } from './record-sets.ts';
import type { ConsumerMember } from './state.ts';

/** A KIP-848 group: the coordinator assigns the partitions, and no member waits for all the others. */
export class ConsumerGroup implements Group {
  readonly protocol = 'consumer';
  readonly protocolType = CONSUMER_PROTOCOL_TYPE;
  readonly planner: Planner;
  private readonly membership: Membership;

  constructor(
    readonly id: string,
    private readonly context: GroupContext,
  ) {
    this.planner = new Planner(id, context);
    this.membership = new Membership(this.planner);
  }

  get state(): GroupState {
    return this.planner.status;
  }

  get generation(): number {
    return this.planner.state.epoch;
  }

  get assignor(): string {
    return electAssignor(this.planner.members);
  }

  get size(): number {
    return this.planner.state.members.size;
  }

  consumerHeartbeat(request: Heartbeat): HeartbeatResult {
    return heartbeat(this.membership, request);
  }

  join(request: Join): Promise<JoinResult> {
    return joinAsClassic(this.membership, request);
  }

  sync(request: SyncGroupRequest): Promise<SyncResult> {
    return syncAsClassic(this.membership, request);
  }

  heartbeat(claim: MemberClaim): void {
    heartbeatAsClassic(this.membership, claim);
  }

  leave(leavers: readonly Leaver[]): (Refusal | null)[] {
    return leaveAsClassic(this.membership, leavers);
  }

  checkCommit(committer: Committer, partitions: readonly { topicId: string; partition: number }[]): void {
    const { generationId: claimed, memberId, groupInstanceId, isTransactional } = committer;
    if (claimed < 0 && this.size === 0) return;
    if (claimed < 0 && memberId === '' && groupInstanceId === null) {
      if (isTransactional) return;
      throw outsideCommit(this.id, this.size);
    }
    const member = this.membership.require({ memberId, groupInstanceId: null });
    if (!member.classicMemberMetadata && !committer.knowsMemberEpochs) {
      throw new Refusal(ErrorCode.UNSUPPORTED_VERSION, 'A KIP-848 member needs OffsetCommit version 9.');
    }
    const { epoch, assigned, revoking } = this.planner.state.progressOf(memberId);
    // A commit may cross with the heartbeat that raised the epoch. It is sound if nobody else had the partition since.
    const hasHeldSince = ({ topicId, partition }: (typeof partitions)[number]): boolean => {
      const key = partitionKey(topicId, partition);
      return (assigned.get(key) ?? revoking.get(key) ?? Infinity) <= claimed;
    };
    if (claimed === epoch) return;
    if (claimed < epoch && partitions.every(hasHeldSince)) return;
    throw isTransactional ? illegalGeneration(this.id, claimed, epoch) : this.staleEpoch(member, claimed);
  }

  /** A member says who it is when it fetches offsets. An admin does not. */
  checkFetch(memberId: string | null, claimed: number): void {
    if (memberId === null && claimed < 0) return;
    const member = this.membership.require({ memberId: memberId ?? '', groupInstanceId: null });
    if (claimed !== this.planner.state.progressOf(member.id).epoch) throw this.staleEpoch(member, claimed);
  }

  subscribedTopics(): ReadonlySet<string> {
    const { topics } = this.context;
    return new Set(this.planner.members.flatMap((member) => topics.resolve(member).map(({ name }) => name)));
  }

  retainedSince({ commitTimestamp }: CommittedOffset): number {
    return Number(commitTimestamp);
  }

  describeMembers(): GroupMember[] {
    const { planner, context } = this;
    return planner.members.map((member) =>
      describeMember(planner.state, member, (topicId) => context.topics.image.topicWithId(topicId)?.name),
    );
  }

  tombstones(): RawRecord[] {
    const stored = this.context.log.state.consumerGroups.get(this.id);
    return stored ? groupTombstones(this.id, stored) : [];
  }

  close(): void {
    this.membership.close();
  }

  private staleEpoch(member: ConsumerMember, claimed: number): Refusal {
    const { epoch } = this.planner.state.progressOf(member.id);
    if (member.classicMemberMetadata) return illegalGeneration(this.id, claimed, epoch);
    return new Refusal(
      ErrorCode.STALE_MEMBER_EPOCH,
      `The member of group ${quote(this.id)} used epoch ${claimed}, and is now at ${epoch}.`,
    );
  }
}
