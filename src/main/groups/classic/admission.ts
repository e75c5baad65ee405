/** Decides what a JoinGroup request means for a classic group. */
import { quote } from '../../coordinator/quote.ts';
import { randomUuid } from '../../format/identity.ts';
import type { Join, JoinResult } from '../group.ts';
import {
  fencedInstance,
  groupFull,
  inconsistentProtocol,
  memberIdRequired,
  noSharedAssignor,
} from '../refusals.ts';
import { memberName, withReason } from '../wording.ts';
import { joinResult } from './generation.ts';
import type { Rebalancer } from './rebalancer.ts';
import { type ClassicMember, NO_BYTES } from './roster.ts';

/** Leaves room for the rest of a member id in a protocol string. */
const MAX_ID_PREFIX_LENGTH = 1000;
const MAX_PROMISED_IDS = 10_000;

export async function admit(group: Rebalancer, request: Join): Promise<JoinResult> {
  const { roster, promisedIds, context } = group;
  const { memberId, groupInstanceId } = request;
  const predecessor = memberId === '' ? roster.withInstance(groupInstanceId) : undefined;
  if (!predecessor && !roster.get(memberId)) checkRoom(group, memberId);
  checkProtocols(group, request);
  if (promisedIds.has(memberId) && groupInstanceId === null) return add(group, memberId, request);
  if (memberId !== '') return rejoin(group, roster.require(request), request);

  // Half of a character would come back from the client as another.
  const prefix = (groupInstanceId ?? request.clientId).slice(0, MAX_ID_PREFIX_LENGTH).replace(/\p{Cs}$/u, '');
  const id = `${prefix}-${dashedUuid(context.system.random)}`;
  if (predecessor) return replace(group, predecessor, toMember(id, request, predecessor), request);
  if (groupInstanceId !== null || !request.acceptsMemberId) return add(group, id, request);
  // A client that retries a join which timed out must not leave a new member behind each time.
  group.promiseId(id, request.sessionTimeoutMs);
  throw memberIdRequired(id);
}

function checkRoom({ roster, promisedIds, context, groupId }: Rebalancer, memberId: string): void {
  const maxSize = context.settings.number('group.max.size');
  if (roster.size >= maxSize || (memberId === '' && promisedIds.size >= MAX_PROMISED_IDS)) {
    throw groupFull(groupId, 'group.max.size', maxSize);
  }
}

function checkProtocols(
  { roster, generation, groupId }: Rebalancer,
  { protocolType, protocols }: Join,
): void {
  if (protocolType === '' || protocols.length === 0) {
    throw inconsistentProtocol(groupId, 'it names no protocol type, or no assignor');
  }
  if (roster.size === 0) return;
  if (protocolType !== generation.protocolType) {
    const types = `${quote(protocolType)}, and the members' is ${quote(generation.protocolType)}`;
    throw inconsistentProtocol(groupId, `its protocol type is ${types}. Use another group.id`);
  }
  const shared = new Set(roster.sharedProtocols());
  if (!protocols.some(({ name }) => shared.has(name))) {
    throw noSharedAssignor(groupId, protocols, [...shared]);
  }
}

function add(group: Rebalancer, id: string, request: Join): Promise<JoinResult> {
  if (group.roster.size === 0) group.generation = { ...group.generation, protocolType: request.protocolType };
  return joinRebalance(group, toMember(id, request), 'joined', null);
}

function rejoin(group: Rebalancer, known: ClassicMember, request: Join): Promise<JoinResult> | JoinResult {
  const { state, generation, roster } = group;
  const member = toMember(known.id, request, known);
  if (!hasSameProtocols(known, member)) {
    return joinRebalance(group, member, 'changed its subscription or its partitions', request.reason);
  }
  // The leader rejoins when it sees a topic change, which the coordinator cannot tell from its bytes.
  if (state === 'PreparingRebalance' || (state === 'Stable' && known.id === generation.leaderId)) {
    return joinRebalance(group, member, 'asked for it', request.reason);
  }
  return joinResult(generation, known.id, () => roster.all());
}

/** A static member has restarted. In a stable group it takes up its partitions, and nobody else notices. */
async function replace(
  group: Rebalancer,
  old: ClassicMember,
  member: ClassicMember,
  request: Join,
): Promise<JoinResult> {
  const { roster, generation: before, groupId } = group;
  group.remove(old, fencedInstance(groupId, old.instanceId ?? ''));
  roster.put(member);
  const isLeader = before.leaderId === old.id;
  const generation = isLeader ? (group.generation = { ...before, leaderId: member.id }) : before;
  if (group.state !== 'Stable' || roster.electProtocol() !== generation.protocolName) {
    return joinRebalance(group, member, 'restarted', request.reason);
  }
  group.keepAlive(member);
  // An older client is told of the old leader, so that it does not assign.
  const result = joinResult(request.canSkipAssignment ? generation : before, member.id, () => roster.all());
  await group.store();
  group.context.announce(groupId, 'info', `kept its assignment while ${memberName(member)} restarted`);
  return { ...result, skipAssignment: isLeader && request.canSkipAssignment };
}

function joinRebalance(
  group: Rebalancer,
  member: ClassicMember,
  deed: string,
  reason: string | null,
): Promise<JoinResult> {
  const result = group.awaitJoin(member);
  group.rebalance(withReason(`${memberName(member)} ${deed}`, reason));
  return result;
}

function toMember(id: string, request: Join, before?: ClassicMember): ClassicMember {
  const { clientId, clientHost, sessionTimeoutMs, rebalanceTimeoutMs } = request;
  return {
    id,
    instanceId: before ? before.instanceId : request.groupInstanceId,
    clientId,
    clientHost,
    sessionTimeoutMs,
    rebalanceTimeoutMs,
    // The request's bytes are a view of the connection's buffer.
    protocols: request.protocols.map(({ name, metadata }) => ({ name, metadata: Buffer.from(metadata) })),
    assignment: before?.assignment ?? NO_BYTES,
  };
}

function hasSameProtocols({ protocols: known }: ClassicMember, { protocols }: ClassicMember): boolean {
  return (
    known.length === protocols.length &&
    known.every(
      ({ name, metadata }, at) => protocols[at]?.name === name && protocols[at].metadata.equals(metadata),
    )
  );
}

function dashedUuid(random: () => number): string {
  const hex = Buffer.from(randomUuid(random), 'base64url').toString('hex');
  return hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}
