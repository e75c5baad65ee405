import type { GroupState } from '../../../shared/api/groups.ts';
import type { Happening } from '../../controller/happenings.ts';
import { Timers } from '../../coordinator/timers.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { GroupContext, JoinResult, SyncResult } from '../group.ts';
import { JoinRefusal, rebalancing, unknownMember } from '../refusals.ts';
import { lateFor, memberCount, memberName, silentFor } from '../wording.ts';
import { Barrier } from './barrier.ts';
import { type ClassicSnapshot, type Generation, joinResult, syncResult, toRecord } from './generation.ts';
import { type ClassicMember, NO_BYTES, Roster } from './roster.ts';

/**
 * Takes a classic group from one generation to the next.
 *
 *   PreparingRebalance    joins are held until every member has sent one
 *   CompletingRebalance   syncs are held until the leader's assignment is in the log
 *   Stable or Empty       until a member comes, goes or changes
 */
export class Rebalancer {
  readonly roster: Roster;
  readonly joins = new Barrier<JoinResult>();
  /** Ids that were handed out, and whose owners have yet to come back with them. */
  readonly promisedIds = new Set<string>();
  /** Members of this generation that have not asked for their assignment. */
  readonly unsynced = new Set<string>();
  state: GroupState;
  generation: Generation;
  isClosed = false;
  private readonly syncs = new Barrier<SyncResult>();
  private readonly timers: Timers;

  constructor(
    readonly groupId: string,
    readonly context: GroupContext,
    { generation, members }: ClassicSnapshot,
  ) {
    this.roster = new Roster(groupId);
    this.timers = new Timers(context.system.clock);
    this.generation = generation;
    this.state = members.length > 0 ? 'Stable' : 'Empty';
    for (const member of members) {
      this.roster.put(member);
      this.keepAlive(member);
    }
  }

  keepAlive(member: ClassicMember): void {
    const { id, sessionTimeoutMs } = member;
    this.timers.start(`member ${id}`, sessionTimeoutMs, () => {
      // A member cannot send heartbeats while its request is held.
      if (this.joins.has(id) || this.syncs.has(id)) return this.keepAlive(member);
      this.remove(member);
      this.rebalance(`${memberName(member)} ${silentFor(sessionTimeoutMs)}`, 'warning');
    });
  }

  promiseId(id: string, sessionTimeoutMs: number): void {
    this.promisedIds.add(id);
    this.timers.start(`member ${id}`, sessionTimeoutMs, () => this.withdrawId(id));
  }

  withdrawId(id: string): void {
    this.promisedIds.delete(id);
    this.timers.stop(`member ${id}`);
    this.completeIfAllJoined();
  }

  /** Adds or updates a member, and holds its join. */
  awaitJoin(member: ClassicMember): Promise<JoinResult> {
    this.promisedIds.delete(member.id);
    this.roster.put(member);
    this.keepAlive(member);
    return this.joins.wait(member.id);
  }

  remove(member: ClassicMember, fencing?: Refusal): void {
    const refusal = fencing ?? unknownMember(this.groupId, member.id);
    this.roster.remove(member);
    this.unsynced.delete(member.id);
    this.timers.stop(`member ${member.id}`);
    this.joins.refuse(member.id, new JoinRefusal(refusal, fencing ? member.id : ''));
    this.syncs.refuse(member.id, refusal);
  }

  /** Begins a rebalance, or lets the one under way go on. `cause` completes "… because". */
  rebalance(cause: string, severity: Happening['severity'] = 'info'): void {
    const { context, groupId, timers } = this;
    context.onActivity();
    if (this.state === 'PreparingRebalance') {
      if (severity !== 'info') context.announce(groupId, severity, `lost a member: ${cause}`);
      return this.completeIfAllJoined();
    }
    const verb = this.roster.size === 0 ? 'is empty' : 'is rebalancing';
    context.announce(groupId, severity, `${verb} because ${cause}`);
    const wasEmpty = this.state === 'Empty';
    this.state = 'PreparingRebalance';
    this.refuseSyncs(rebalancing(groupId));
    this.unsynced.clear();
    timers.stop('sync');
    if (wasEmpty) return this.gather(this.roster.rebalanceTimeoutMs());
    this.completeIfAllJoined();
    if (this.state === 'PreparingRebalance') this.awaitStragglers();
  }

  /** `assignments` counts only if it comes from the leader. */
  sync(member: ClassicMember, assignments: ReadonlyMap<string, Buffer>): Promise<SyncResult> {
    if (this.state === 'PreparingRebalance') throw rebalancing(this.groupId);
    this.unsynced.delete(member.id);
    if (this.unsynced.size === 0) this.timers.stop('sync');
    if (this.state === 'Stable') return Promise.resolve(syncResult(this.generation, member));
    // The first assignment of a generation stands, or two members could be given one partition.
    const isProposal = member.id === this.generation.leaderId && !this.syncs.has(member.id);
    const result = this.syncs.wait(member.id);
    if (isProposal) void this.distribute(assignments);
    return result;
  }

  /** Resolves once the log holds this generation with these members for good. */
  async store(members = this.roster.all()): Promise<void> {
    const { log } = this.context;
    log.append([toRecord(this.groupId, { generation: this.generation, members })]);
    await log.committed();
  }

  close(refusal: Refusal): void {
    this.isClosed = true;
    this.timers.close();
    this.joins.refuseAll(refusal);
    this.syncs.refuseAll(refusal);
  }

  /** Those who were held could not send heartbeats, so their sessions start afresh. */
  private refuseSyncs(refusal: Refusal): void {
    for (const member of this.roster.all()) if (this.syncs.has(member.id)) this.keepAlive(member);
    this.syncs.refuseAll(refusal);
  }

  /** An empty group may wait for more members, and waits on for as long as they keep coming. */
  private gather(remainingMs: number): void {
    const delayMs = Math.min(this.context.settings.number('group.initial.rebalance.delay.ms'), remainingMs);
    if (delayMs <= 0) return this.completeJoin();
    const { size } = this.roster;
    this.timers.start('gather', delayMs, () =>
      this.gather(this.roster.size > size ? remainingMs - delayMs : 0),
    );
  }

  private awaitStragglers(): void {
    const timeoutMs = this.roster.rebalanceTimeoutMs();
    this.timers.start('join', timeoutMs, () => {
      // A static member keeps its place until its session runs out.
      const late = this.roster
        .all()
        .filter(({ id, instanceId }) => !this.joins.has(id) && instanceId === null);
      for (const member of late) {
        this.remove(member);
        const cause = `${memberName(member)} ${lateFor('join the rebalance', timeoutMs)}`;
        this.context.announce(this.groupId, 'warning', `lost a member: ${cause}`);
      }
      if (this.joins.size === 0 && this.roster.size > 0) this.awaitStragglers();
      else this.completeJoin();
    });
  }

  private completeIfAllJoined(): void {
    if (this.state !== 'PreparingRebalance' || this.timers.has('gather')) return;
    if (this.joins.size === this.roster.size && this.promisedIds.size === 0) this.completeJoin();
  }

  private completeJoin(): void {
    const { roster, joins, timers, context } = this;
    const members = roster.all();
    const { id, protocolType, leaderId } = this.generation;
    const joined = members.map((member) => member.id).filter((memberId) => joins.has(memberId));
    this.generation = {
      id: id + 1,
      protocolType,
      protocolName: roster.electProtocol(),
      leaderId: joined.find((memberId) => memberId === leaderId) ?? joined[0] ?? null,
      startedAtMs: context.system.clock.nowMs(),
    };
    this.state = members.length > 0 ? 'CompletingRebalance' : 'Empty';
    timers.stop('join');
    context.onActivity();
    // If this is lost, the next coordinator finds the old members silent, and ends up here too.
    if (members.length === 0) return void this.store().catch(ignoreRefusal);

    for (const member of members) {
      joins.release(
        member.id,
        joinResult(this.generation, member.id, () => members),
      );
      this.keepAlive(member);
      this.unsynced.add(member.id);
    }
    const timeoutMs = roster.rebalanceTimeoutMs();
    timers.start('sync', timeoutMs, () => {
      const late = roster.all().filter((member) => this.unsynced.has(member.id));
      for (const member of late) this.remove(member);
      if (late[0]) this.rebalance(`${memberName(late[0])} ${lateFor('sync', timeoutMs)}`, 'warning');
    });
  }

  /** No member hears its assignment before the log has it, so that the next coordinator knows it too. */
  private async distribute(assignments: ReadonlyMap<string, Buffer>): Promise<void> {
    const { generation, roster, context } = this;
    const members = roster.all().map((member) => ({
      ...member,
      assignment: Buffer.from(assignments.get(member.id) ?? NO_BYTES),
    }));
    const failure = await this.store(members).catch(ignoreRefusal);
    if (this.isClosed || this.generation !== generation || this.state !== 'CompletingRebalance') return;
    if (failure) {
      this.refuseSyncs(failure);
      if (context.log.leader.isCurrent) this.rebalance('its assignment could not be stored', 'warning');
      return;
    }
    this.state = 'Stable';
    for (const member of members) {
      roster.put(member);
      this.syncs.release(member.id, syncResult(generation, member));
      this.keepAlive(member);
    }
    const outcome = `is stable at generation ${generation.id} with ${memberCount(members.length)}`;
    context.announce(this.groupId, 'info', outcome);
  }
}

function ignoreRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  throw error;
}
