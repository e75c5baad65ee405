import type { Happening } from '../../controller/happenings.ts';
import { Timers } from '../../coordinator/timers.ts';
import type { MemberIdentity } from '../group.ts';
import { fencedInstance, groupFull, unknownMember } from '../refusals.ts';
import { lateFor, memberName, silentFor } from '../wording.ts';
import { type PartitionSet, Phase, type Progress } from './assignment.ts';
import { downgrade } from './downgrade.ts';
import type { Planner } from './planner.ts';
import type { ConsumerMember } from './state.ts';

/** What a member may owe the group. Only one of the classic protocol joins and syncs. */
const DUTIES = { revoke: 'give up its partitions', join: 'join the rebalance', sync: 'sync' } as const;
type Duty = keyof typeof DUTIES;

/** Who belongs to a KIP-848 group, under either protocol, and the deadlines by which they must be heard from. */
export class Membership {
  private readonly timers: Timers;

  constructor(readonly planner: Planner) {
    this.timers = new Timers(planner.context.system.clock);
    for (const member of planner.members) this.watch(member);
  }

  require({ memberId, groupInstanceId }: MemberIdentity): ConsumerMember {
    const { state, groupId } = this.planner;
    const member =
      groupInstanceId === null ? state.members.get(memberId) : state.withInstance(groupInstanceId);
    if (member?.id === memberId) return member;
    if (member && groupInstanceId !== null) throw fencedInstance(groupId, groupInstanceId);
    throw unknownMember(groupId, memberId);
  }

  checkRoom({ memberId, groupInstanceId }: MemberIdentity): void {
    const { state, groupId, context } = this.planner;
    const maxSize = context.settings.number('group.consumer.max.size');
    if (state.members.size < maxSize || state.members.has(memberId) || state.withInstance(groupInstanceId)) {
      return;
    }
    throw groupFull(groupId, 'group.consumer.max.size', maxSize);
  }

  advance(member: ConsumerMember, owned: PartitionSet | null): Progress {
    const { revoking: owed } = this.planner.state.progressOf(member.id);
    try {
      const progress = this.planner.advance(member, owned);
      // One heartbeat can end a revocation and begin the next, which has its own deadline.
      if (![...owed.keys()].some((key) => progress.revoking.has(key))) this.excuse(member.id, 'revoke');
      return progress;
    } finally {
      // Some of the steps may have been written, and a member without a session would stay for ever.
      if (this.planner.state.members.has(member.id)) this.watch(member);
    }
  }

  rename(old: ConsumerMember, id: string): ConsumerMember {
    const member = this.planner.rename(old, id);
    this.forget(old.id);
    this.watch(member);
    return member;
  }

  keepAlive(member: ConsumerMember): void {
    const { context, groupId } = this.planner;
    const timeoutMs =
      member.classicMemberMetadata?.sessionTimeoutMs ?? context.configOf(groupId).sessionTimeoutMs;
    this.timers.start(`session ${member.id}`, timeoutMs, () => this.expel(member, silentFor(timeoutMs)));
  }

  /** Starts the clock on a duty, unless it runs already. */
  expect(member: ConsumerMember, duty: Duty): void {
    const name = `${duty} ${member.id}`;
    if (this.timers.has(name)) return;
    const { rebalanceTimeoutMs } = member;
    this.timers.start(name, rebalanceTimeoutMs, () =>
      this.expel(member, lateFor(DUTIES[duty], rebalanceTimeoutMs)),
    );
  }

  excuse(memberId: string, duty: Duty): void {
    this.timers.stop(`${duty} ${memberId}`);
  }

  /** `deed` follows the member's name. Any `others` go in the same epoch. */
  remove(
    member: ConsumerMember,
    deed: string,
    severity: Happening['severity'] = 'info',
    others: Iterable<string> = [],
  ): void {
    const ids = new Set([member.id, ...others]);
    this.planner.remove(ids, `${memberName(member)} ${deed}`, severity);
    for (const id of ids) this.forget(id);
  }

  close(): void {
    this.timers.close();
  }

  private watch(member: ConsumerMember): void {
    this.keepAlive(member);
    const isRevoking = this.planner.state.progressOf(member.id).phase === Phase.revoking;
    if (isRevoking && !member.classicMemberMetadata) this.expect(member, 'revoke');
    else this.excuse(member.id, 'revoke');
  }

  private expel(member: ConsumerMember, deed: string): void {
    this.remove(member, deed, 'warning');
    downgrade(this.planner);
  }

  private forget(memberId: string): void {
    for (const name of ['session', ...Object.keys(DUTIES)]) this.timers.stop(`${name} ${memberId}`);
  }
}
