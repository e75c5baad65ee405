import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { GroupState } from '../../../shared/api/groups.ts';
import type { Happening } from '../../controller/happenings.ts';
import type { RawRecord } from '../../coordinator/record-schema.ts';
import type { GroupContext } from '../group.ts';
import {
  groupEpochRecord,
  memberRecord,
  progressRecord,
  targetEpochRecord,
  targetRecord,
} from '../records.ts';
import type { Subscription } from '../topic-catalog.ts';
import { memberCount, memberName } from '../wording.ts';
import {
  byTopic,
  fromProgress,
  hasSameKeys,
  NO_PARTITIONS,
  type PartitionSet,
  Phase,
  type Progress,
  topicIdOf,
} from './assignment.ts';
import { ASSIGNORS, electAssignor } from './assignors/index.ts';
import { memberRecords, memberTombstones } from './record-sets.ts';
import { reconcile } from './reconcile.ts';
import { ConsumerGroupState, type ConsumerMember, FIRST_EPOCH } from './state.ts';
import { subscriptionKey } from './subscription-tally.ts';

/** Working out a target takes time in proportion to the group, so a crowd that joins at once shares one. */
const CROWD_SIZE = 100;
const CROWD_INTERVAL_MS = 1000;

const UNBORN = new ConsumerGroupState();
const UNSUBSCRIBED: Subscription = { subscribedTopicNames: [], subscribedTopicRegex: null };

/**
 * Writes the changes of a KIP-848 group. A change to its members or topics raises the group's epoch, a new
 * epoch calls for a new target, and each member then moves towards its part of that at its own pace.
 * Every batch leaves a state that the next heartbeat can go on from.
 */
export class Planner {
  private topicsVersion = -1;
  private retargetedAtMs = -Infinity;

  constructor(
    readonly groupId: string,
    readonly context: GroupContext,
  ) {}

  get state(): ConsumerGroupState {
    return this.context.log.state.consumerGroups.get(this.groupId) ?? UNBORN;
  }

  get members(): ConsumerMember[] {
    return [...this.state.members.values()];
  }

  get status(): GroupState {
    const { members, epoch, targetEpoch } = this.state;
    if (members.size === 0) return 'Empty';
    if (epoch > targetEpoch) return 'Assigning';
    for (const id of members.keys()) if (!this.isSettled(id)) return 'Reconciling';
    return 'Stable';
  }

  isSettled(memberId: string): boolean {
    const { epoch, phase } = this.state.progressOf(memberId);
    return phase === Phase.settled && epoch === this.state.epoch;
  }

  /** Stores what a member says of itself, and takes it a step on. `owned` is what it says it has. */
  advance(member: ConsumerMember, owned: PartitionSet | null): Progress {
    const { groupId, context } = this;
    this.update(member);
    this.noticeTopics();
    if (this.isTargetDue(member)) this.retarget();
    let topicIds: Set<string> | undefined;
    const next = reconcile(this.state, member.id, owned, (key) =>
      (topicIds ??= new Set(context.topics.resolve(member).map(({ id }) => id))).has(topicIdOf(key)),
    );
    if (next) this.setProgress(member.id, next);
    if (next && this.status === 'Stable') {
      const { epoch, members } = this.state;
      context.announce(groupId, 'info', `is stable at epoch ${epoch} with ${memberCount(members.size)}`);
    }
    return this.state.progressOf(member.id);
  }

  setProgress(memberId: string, progress: Progress): void {
    const key = { groupId: this.groupId, memberId };
    this.context.log.append([progressRecord.encode(key, fromProgress(progress))]);
  }

  /** A static member is back under a new id, and takes over its old self's partitions. */
  rename(old: ConsumerMember, id: string): ConsumerMember {
    const { groupId, state } = this;
    const member = { ...old, id };
    const progress = { ...state.progressOf(old.id), epoch: 0, previousEpoch: 0 };
    this.context.log.append([
      ...memberTombstones(groupId, old.id),
      ...memberRecords(groupId, member, { target: state.targetOf(old.id), progress }),
    ]);
    return member;
  }

  remove(memberIds: ReadonlySet<string>, cause: string, severity: Happening['severity']): void {
    const { members, subscriptions } = this.state;
    const left = subscriptions.distinct([...memberIds].flatMap((id) => members.get(id) ?? []));
    const tombstones = [...memberIds].flatMap((id) => memberTombstones(this.groupId, id));
    this.raiseEpoch(left, tombstones, cause, severity);
  }

  noticeTopics(): void {
    const { version } = this.context.topics;
    if (version === this.topicsVersion) return;
    const subscriptions = this.state.subscriptions.distinct();
    if (this.hashTopics(subscriptions) !== this.state.metadataHash) {
      this.raiseEpoch(subscriptions, [], 'its topics or their partitions changed', 'info');
    }
    this.topicsVersion = version;
  }

  /** Changes when a subscribed topic is created, deleted or given more partitions. */
  private hashTopics(subscriptions: readonly Subscription[]): bigint {
    const topics = new Set(subscriptions.flatMap((each) => this.context.topics.resolve(each)));
    if (topics.size === 0) return 0n;
    const lines = [...topics].map(({ id, partitions }) => `${id} ${partitions.length}`).sort();
    return createHash('sha256').update(lines.join()).digest().readBigInt64BE();
  }

  private update(member: ConsumerMember): void {
    const known = this.state.members.get(member.id);
    if (isDeepStrictEqual(known, member)) return;
    const record = memberRecord.encode({ groupId: this.groupId, memberId: member.id }, member);
    const isResubscribed = subscriptionKey(known ?? UNSUBSCRIBED) !== subscriptionKey(member);
    const isNewGroup = !known && this.state.epoch === FIRST_EPOCH;
    if (isResubscribed || isNewGroup || this.tipsElection(member)) {
      const subscriptions = [...this.state.subscriptions.distinct(known && [known]), member];
      const change = isResubscribed ? 'changed its subscription' : 'asked for another assignor';
      this.raiseEpoch(subscriptions, [record], `${memberName(member)} ${known ? change : 'joined'}`, 'info');
    } else this.context.log.append([record]);
  }

  private tipsElection(member: ConsumerMember): boolean {
    const { members } = this;
    return (
      electAssignor([...members.filter(({ id }) => id !== member.id), member]) !== electAssignor(members)
    );
  }

  /** `subscriptions` are those of the members that the group has after `changes`. */
  private raiseEpoch(
    subscriptions: readonly Subscription[],
    changes: readonly RawRecord[],
    cause: string,
    severity: Happening['severity'],
  ): void {
    const { groupId, context } = this;
    const value = { epoch: this.state.epoch + 1, metadataHash: this.hashTopics(subscriptions) };
    const isEmpty = subscriptions.length === 0;
    // No heartbeat will come to work out an empty group's target.
    const target = isEmpty ? [targetEpochRecord.encode({ groupId }, { assignmentEpoch: value.epoch })] : [];
    context.log.append([...changes, groupEpochRecord.encode({ groupId }, value), ...target]);
    const verb = isEmpty ? 'is empty' : 'is rebalancing';
    context.announce(groupId, severity, `${verb} because ${cause}`);
  }

  private isTargetDue({ classicMemberMetadata }: ConsumerMember): boolean {
    const { epoch, targetEpoch, members } = this.state;
    if (epoch <= targetEpoch) return false;
    // A classic member would only rejoin over and over until it had one.
    if (members.size <= CROWD_SIZE || classicMemberMetadata) return true;
    return Math.abs(this.context.system.clock.nowMs() - this.retargetedAtMs) >= CROWD_INTERVAL_MS;
  }

  private retarget(): void {
    const { groupId, context, state, members } = this;
    const targets = ASSIGNORS[electAssignor(members)](
      members.map((member) => ({
        id: member.id,
        instanceId: member.instanceId,
        topics: context.topics.resolve(member),
        previous: state.targetOf(member.id),
      })),
    );
    const changes = members.flatMap(({ id: memberId }) => {
      const target = targets.get(memberId) ?? NO_PARTITIONS;
      if (state.hasTarget(memberId) && hasSameKeys(target, state.targetOf(memberId))) return [];
      return targetRecord.encode({ groupId, memberId }, { topicPartitions: byTopic(target) });
    });
    const value = { assignmentEpoch: state.epoch, assignmentTimestamp: BigInt(context.system.clock.nowMs()) };
    // A target counts only once its epoch is written, so a large one may span batches.
    context.log.appendInParts([...changes, targetEpochRecord.encode({ groupId }, value)]);
    this.retargetedAtMs = context.system.clock.nowMs();
  }
}
