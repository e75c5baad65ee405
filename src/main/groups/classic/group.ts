import type { GroupMember, GroupState } from '../../../shared/api/groups.ts';
import type { RawRecord } from '../../coordinator/record-schema.ts';
import type { SyncGroupRequest } from '../../protocol/generated/sync-group.ts';
import { orRefusal, type Refusal } from '../../protocol/refusal.ts';
import { CONSUMER_PROTOCOL_TYPE, readAssignment, readSubscription } from '../consumer-protocol.ts';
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
import { classicGroupRecord } from '../records.ts';
import { checkSyncProtocol, illegalGeneration, outsideCommit, rebalancing } from '../refusals.ts';
import { memberName, withReason } from '../wording.ts';
import { admit } from './admission.ts';
import { type ClassicSnapshot, NEW_GROUP } from './generation.ts';
import { Rebalancer } from './rebalancer.ts';
import { type ClassicMember, subscriptionOf } from './roster.ts';

/** A group whose leader, one of the clients, assigns the partitions. One that only stores offsets is one too. */
export class ClassicGroup implements Group {
  readonly protocol = 'classic';
  private readonly rebalancer: Rebalancer;

  constructor(
    readonly id: string,
    context: GroupContext,
    snapshot: ClassicSnapshot = NEW_GROUP,
  ) {
    this.rebalancer = new Rebalancer(id, context, snapshot);
    if (snapshot.members.length > 0 && snapshot.generation.leaderId === null) {
      this.rebalancer.rebalance('it went back to the classic protocol, which all its members use');
    }
  }

  get protocolType(): string {
    return this.rebalancer.generation.protocolType;
  }

  get state(): GroupState {
    return this.rebalancer.state;
  }

  get generation(): number {
    return this.rebalancer.generation.id;
  }

  get assignor(): string | null {
    return this.rebalancer.generation.protocolName;
  }

  get size(): number {
    return this.rebalancer.roster.size;
  }

  get members(): readonly ClassicMember[] {
    return this.rebalancer.roster.all();
  }

  join(request: Join): Promise<JoinResult> {
    return admit(this.rebalancer, request);
  }

  sync(request: SyncGroupRequest): Promise<SyncResult> {
    const member = this.requireCurrent(request);
    checkSyncProtocol(request, this.protocolType, this.assignor);
    const assignments = new Map(
      request.assignments.map(({ memberId, assignment }) => [memberId, assignment]),
    );
    return this.rebalancer.sync(member, assignments);
  }

  heartbeat(claim: MemberClaim): void {
    this.rebalancer.keepAlive(this.requireCurrent(claim));
    if (this.state === 'PreparingRebalance') throw rebalancing(this.id);
  }

  leave(leavers: readonly Leaver[]): (Refusal | null)[] {
    const { rebalancer } = this;
    const { roster } = rebalancer;
    let cause: string | undefined;
    const outcomes = leavers.map((leaver) =>
      orRefusal(() => {
        if (rebalancer.promisedIds.has(leaver.memberId)) {
          rebalancer.withdrawId(leaver.memberId);
          return null;
        }
        // An admin names a static member by its instance id alone.
        const named = leaver.memberId === '' ? roster.withInstance(leaver.groupInstanceId) : undefined;
        const member = named ?? roster.require(leaver);
        rebalancer.remove(member);
        cause ??= withReason(`${memberName(member)} ${named ? 'was removed' : 'left'}`, leaver.reason);
        return null;
      }),
    );
    if (cause !== undefined) rebalancer.rebalance(cause);
    return outcomes;
  }

  checkCommit(committer: Committer): void {
    const { generationId, memberId, groupInstanceId, isTransactional } = committer;
    if (generationId < 0 && this.state === 'Empty') return;
    if (generationId < 0 && memberId === '' && groupInstanceId === null) {
      // Older transactional producers cannot say which member they commit for.
      if (isTransactional) return;
      throw outsideCommit(this.id, this.size);
    }
    const member = this.requireCurrent(committer);
    if (isTransactional) return;
    // It has the new generation, but not yet its partitions.
    if (this.state === 'CompletingRebalance') throw rebalancing(this.id);
    this.rebalancer.keepAlive(member);
  }

  subscribedTopics(): ReadonlySet<string> | null {
    const subscriptions = this.members.map((member) => this.topicsOf(member));
    return subscriptions.includes(null) ? null : new Set(subscriptions.flatMap((topics) => topics ?? []));
  }

  retainedSince({ commitTimestamp }: CommittedOffset): number | null {
    // An admin's reset of a group long empty is kept as long as any other commit.
    const emptySince = this.rebalancer.generation.startedAtMs ?? 0;
    if (this.state === 'Empty') return Math.max(emptySince, Number(commitTimestamp));
    return this.state === 'Stable' ? Number(commitTimestamp) : null;
  }

  describeMembers(): GroupMember[] {
    const { generation, joins, unsynced } = this.rebalancer;
    const isReadable = this.protocolType === CONSUMER_PROTOCOL_TYPE;
    return this.members.map((member) => ({
      memberId: member.id,
      instanceId: member.instanceId,
      clientId: member.clientId,
      clientHost: member.clientHost,
      protocol: 'classic',
      isLeader: member.id === generation.leaderId,
      epoch: null,
      isAwaited: this.state === 'PreparingRebalance' ? !joins.has(member.id) : unsynced.has(member.id),
      subscribedTopics: this.topicsOf(member) ?? [],
      subscribedPattern: null,
      assignment: (isReadable ? readAssignment(member.assignment)?.assignedPartitions : null) ?? null,
    }));
  }

  tombstones(): RawRecord[] {
    const isStored = this.rebalancer.context.log.state.classicGroups.has(this.id);
    return isStored ? [classicGroupRecord.encode({ group: this.id }, null)] : [];
  }

  close(refusal: Refusal): void {
    this.rebalancer.close(refusal);
  }

  private requireCurrent(claim: MemberClaim): ClassicMember {
    const member = this.rebalancer.roster.require(claim);
    if (claim.generationId === this.generation) return member;
    throw illegalGeneration(this.id, claim.generationId, this.generation);
  }

  private topicsOf(member: ClassicMember): string[] | null {
    if (this.protocolType !== CONSUMER_PROTOCOL_TYPE) return null;
    const name = member.protocols.some(({ name }) => name === this.assignor)
      ? this.assignor
      : (member.protocols[0]?.name ?? null);
    return readSubscription(subscriptionOf(member, name))?.topics ?? null;
  }
}
