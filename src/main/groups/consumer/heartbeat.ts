/** ConsumerGroupHeartbeat, the one request of KIP-848: it joins, subscribes, acknowledges and leaves. */
import { quote } from '../../coordinator/quote.ts';
import { randomUuid } from '../../format/identity.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import type {
  ConsumerGroupHeartbeatRequest,
  ConsumerGroupHeartbeatResponse,
} from '../../protocol/generated/consumer-group-heartbeat.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Caller } from '../group.ts';
import { byTopic, hasSameKeys, heldSince, type PartitionSet, toPartitionSet } from './assignment.ts';
import { downgrade } from './downgrade.ts';
import type { Membership } from './membership.ts';
import type { ConsumerMember } from './state.ts';

export type Heartbeat = ConsumerGroupHeartbeatRequest & Caller;
export type HeartbeatResult = Pick<
  ConsumerGroupHeartbeatResponse,
  'memberId' | 'memberEpoch' | 'heartbeatIntervalMs' | 'assignment'
>;

export const JOIN_EPOCH = 0;
/** A static member that means to come back. Its partitions wait for it until its session ends. */
export const AWAY_EPOCH = -2;
export const UNCHANGED_TIMEOUT = -1;

export function heartbeat(membership: Membership, request: Heartbeat): HeartbeatResult {
  if (request.memberEpoch < JOIN_EPOCH) return leave(membership, request);
  const { planner } = membership;
  const { context, groupId } = planner;
  const memberId = request.memberId || randomUuid(context.system.random);
  const owned = request.topicPartitions && toPartitionSet(request.topicPartitions);
  const isJoining = request.memberEpoch === JOIN_EPOCH;
  const known = isJoining ? admit(membership, memberId, request) : recognize(membership, request, owned);

  const before = planner.state.progressOf(memberId);
  const { epoch, assigned } = membership.advance(merge(memberId, known, request), owned);
  // After an error a client sends every field again, and may have missed an assignment.
  const isFull =
    request.rebalanceTimeoutMs !== UNCHANGED_TIMEOUT &&
    owned !== null &&
    (request.subscribedTopicNames ?? request.subscribedTopicRegex) !== null;
  const isNews = isFull || request.memberEpoch !== before.epoch || !hasSameKeys(before.assigned, assigned);
  return {
    memberId,
    memberEpoch: epoch,
    heartbeatIntervalMs: context.configOf(groupId).heartbeatIntervalMs,
    assignment: isNews ? { topicPartitions: byTopic(assigned.keys()) } : null,
  };
}

/** What is known of a joining member: it may be back after being fenced, or after a restart. */
function admit(
  membership: Membership,
  memberId: string,
  { instanceId }: Heartbeat,
): ConsumerMember | undefined {
  const { state, groupId } = membership.planner;
  membership.checkRoom({ memberId, groupInstanceId: instanceId });
  const predecessor = state.withInstance(instanceId);
  if (!predecessor) return state.members.get(memberId);
  const isReleased =
    predecessor.classicMemberMetadata || state.progressOf(predecessor.id).epoch === AWAY_EPOCH;
  const isItself = predecessor.id === memberId;
  if (isReleased && (isItself || !state.members.has(memberId))) {
    return membership.rename(predecessor, memberId);
  }
  // Kafka refuses this too, which is fatal to a member that was fenced, or whose first reply was lost.
  if (isItself) return predecessor;
  throw new Refusal(
    ErrorCode.UNRELEASED_INSTANCE_ID,
    `Another consumer is in group ${quote(groupId)} as ${quote(instanceId ?? '')}. Give each its own ` +
      'group.instance.id, or, if that one has crashed, wait for its session to end.',
  );
}

function recognize(membership: Membership, request: Heartbeat, owned: PartitionSet | null): ConsumerMember {
  const { memberId, memberEpoch, instanceId } = request;
  const member = membership.require({ memberId, groupInstanceId: instanceId });
  const { epoch, previousEpoch, assigned } = membership.planner.state.progressOf(memberId);
  // The reply with the new epoch may have been lost. That is harmless if it claims nothing more.
  const missedReply =
    memberEpoch < epoch &&
    memberEpoch === previousEpoch &&
    owned &&
    [...owned].every((key) => assigned.has(key));
  if (memberEpoch === epoch || missedReply) return member;
  throw new Refusal(
    ErrorCode.FENCED_MEMBER_EPOCH,
    `The member is at epoch ${memberEpoch}, not ${epoch}. It must give up its partitions and join again.`,
  );
}

function leave(membership: Membership, { memberId, memberEpoch, instanceId }: Heartbeat): HeartbeatResult {
  const { planner } = membership;
  const member = membership.require({ memberId, groupInstanceId: instanceId });
  if (memberEpoch === AWAY_EPOCH) {
    const progress = planner.state.progressOf(memberId);
    // Its successor starts again from epoch 0.
    const assigned = heldSince(progress.assigned.keys(), JOIN_EPOCH);
    planner.setProgress(memberId, { ...progress, epoch: AWAY_EPOCH, assigned, revoking: new Map() });
    membership.excuse(memberId, 'revoke');
  } else {
    membership.remove(member, 'left');
    downgrade(planner);
  }
  return { memberId, memberEpoch, heartbeatIntervalMs: 0, assignment: null };
}

/** A heartbeat leaves out what has not changed. */
function merge(id: string, known: ConsumerMember | undefined, request: Heartbeat): ConsumerMember {
  const { subscribedTopicNames: names, rebalanceTimeoutMs } = request;
  return {
    id,
    instanceId: request.instanceId ?? known?.instanceId ?? null,
    rackId: request.rackId ?? known?.rackId ?? null,
    clientId: request.clientId,
    clientHost: request.clientHost,
    subscribedTopicNames: names ? [...new Set(names)].sort() : (known?.subscribedTopicNames ?? []),
    subscribedTopicRegex: request.subscribedTopicRegex ?? known?.subscribedTopicRegex ?? '',
    rebalanceTimeoutMs:
      known && rebalanceTimeoutMs === UNCHANGED_TIMEOUT ? known.rebalanceTimeoutMs : rebalanceTimeoutMs,
    serverAssignor: request.serverAssignor ?? known?.serverAssignor ?? null,
    classicMemberMetadata: null,
  };
}
