/** Serves clients of the classic protocol inside a KIP-848 group. A member's generation is its own epoch. */
import { randomUuid } from '../../format/identity.ts';
import type { SyncGroupRequest } from '../../protocol/generated/sync-group.ts';
import { orRefusal, type Refusal } from '../../protocol/refusal.ts';
import { CONSUMER_PROTOCOL_TYPE, readSubscription, writeAssignment } from '../consumer-protocol.ts';
import type { Join, JoinResult, Leaver, MemberClaim, SyncResult } from '../group.ts';
import {
  checkSyncProtocol,
  illegalGeneration,
  inconsistentProtocol,
  memberIdRequired,
  noSharedAssignor,
  rebalancing,
  unknownMember,
} from '../refusals.ts';
import { withReason } from '../wording.ts';
import { Phase } from './assignment.ts';
import { downgrade } from './downgrade.ts';
import type { Membership } from './membership.ts';
import { byTopicName, fromTopicNames } from './named-partitions.ts';
import type { ConsumerMember } from './state.ts';

export async function joinAsClassic(membership: Membership, request: Join): Promise<JoinResult> {
  const { planner } = membership;
  const { context, groupId } = planner;
  const { groupInstanceId, protocolType, sessionTimeoutMs } = request;
  const id = request.memberId || randomUuid(context.system.random);
  membership.checkRoom({ memberId: id, groupInstanceId });
  const [preferred] = request.protocols;
  const subscription = preferred && readSubscription(preferred.metadata);
  if (protocolType !== CONSUMER_PROTOCOL_TYPE || !subscription) {
    throw inconsistentProtocol(
      groupId,
      'its members are consumers, and this is not one. Use another group.id',
    );
  }
  checkSharesAssignor(planner.members, request);
  if (request.memberId === '') {
    if (groupInstanceId === null && request.acceptsMemberId) throw memberIdRequired(id);
    const predecessor = planner.state.withInstance(groupInstanceId);
    if (predecessor) membership.rename(predecessor, id);
  } else if (groupInstanceId !== null) membership.require(request);

  const member: ConsumerMember = {
    id,
    instanceId: groupInstanceId,
    rackId: subscription.rackId,
    clientId: request.clientId,
    clientHost: request.clientHost,
    subscribedTopicNames: [...new Set(subscription.topics)].sort(),
    subscribedTopicRegex: '',
    rebalanceTimeoutMs: request.rebalanceTimeoutMs,
    serverAssignor: null,
    classicMemberMetadata: { sessionTimeoutMs, supportedProtocols: request.protocols },
  };
  const { epoch } = membership.advance(member, fromTopicNames(subscription.ownedPartitions, context.topics));
  // It may have taken the place of the last member that spoke KIP-848.
  const classic = downgrade(planner, { mayKeepAssignment: true });
  if (classic && classic.state !== 'Stable') return classic.join({ ...request, memberId: id });
  if (!classic) {
    membership.excuse(id, 'join');
    membership.excuse(id, 'sync');
    membership.expect(member, 'sync');
  }
  await context.log.committed();
  // With no leader named, no member assigns.
  const leaderless = { leader: '', skipAssignment: false, members: [] };
  const protocolName = classic?.assignor ?? preferred.name;
  return { ...leaderless, generationId: epoch, protocolType, protocolName, memberId: id };
}

export async function syncAsClassic(membership: Membership, request: SyncGroupRequest): Promise<SyncResult> {
  const { state, context, groupId } = membership.planner;
  const member = requireClassic(membership, request);
  const preferred = member.classicMemberMetadata?.supportedProtocols[0];
  if (!preferred) throw unknownMember(groupId, member.id);
  checkSyncProtocol(request, CONSUMER_PROTOCOL_TYPE, preferred.name);
  const { epoch, phase, assigned } = state.progressOf(member.id);
  membership.keepAlive(member);
  membership.excuse(member.id, 'sync');
  if (epoch < state.epoch && phase !== Phase.revoking) {
    membership.expect(member, 'join');
    throw rebalancing(groupId);
  }
  const assignment = writeAssignment(byTopicName(assigned.keys(), context.topics), preferred.metadata);
  await context.log.committed();
  return { protocolType: request.protocolType, protocolName: request.protocolName, assignment };
}

/** A classic member can be told nothing but to join again, so it is whenever it could take a step. */
export function heartbeatAsClassic(membership: Membership, claim: MemberClaim): void {
  const { planner } = membership;
  const { state, groupId } = planner;
  const member = requireClassic(membership, claim);
  membership.keepAlive(member);
  // A group too large to go back to the classic protocol has no other heartbeats that would.
  if (planner.members.every(({ classicMemberMetadata }) => classicMemberMetadata)) planner.noticeTopics();
  const { epoch, phase, assigned } = state.progressOf(member.id);
  const canTakeRest =
    phase === Phase.awaiting &&
    [...state.targetOf(member.id)].every((key) => assigned.has(key) || !state.isHeld(key));
  if (epoch >= state.epoch && phase !== Phase.revoking && !canTakeRest) return;
  membership.expect(member, 'join');
  throw rebalancing(groupId);
}

/** Admins remove members of either protocol this way. */
export function leaveAsClassic(membership: Membership, leavers: readonly Leaver[]): (Refusal | null)[] {
  const { planner } = membership;
  const leaving = new Map<string, { member: ConsumerMember; deed: string }>();
  const found = leavers.map((leaver) =>
    orRefusal(() => {
      const named = leaver.memberId === '' ? planner.state.withInstance(leaver.groupInstanceId) : undefined;
      const member = named ?? membership.require(leaver);
      leaving.set(member.id, { member, deed: withReason(named ? 'was removed' : 'left', leaver.reason) });
      return null;
    }),
  );
  const [first] = leaving.values();
  if (first) membership.remove(first.member, first.deed, 'info', leaving.keys());
  downgrade(planner);
  return found;
}

function requireClassic(membership: Membership, claim: MemberClaim): ConsumerMember {
  const { state, groupId } = membership.planner;
  const member = membership.require(claim);
  if (!member.classicMemberMetadata) throw unknownMember(groupId, member.id);
  const { epoch } = state.progressOf(member.id);
  if (claim.generationId !== epoch) throw illegalGeneration(groupId, claim.generationId, epoch);
  return member;
}

/** They will need one in common if the group goes back to the classic protocol. */
function checkSharesAssignor(members: readonly ConsumerMember[], { groupId, protocols }: Join): void {
  const [first, ...others] = members
    .flatMap(({ classicMemberMetadata }) => classicMemberMetadata ?? [])
    .map(({ supportedProtocols }) => new Set(supportedProtocols.map(({ name }) => name)));
  if (!first) return;
  const shared = new Set([...first].filter((name) => others.every((names) => names.has(name))));
  if (!protocols.some(({ name }) => shared.has(name))) {
    throw noSharedAssignor(groupId, protocols, [...shared]);
  }
}
