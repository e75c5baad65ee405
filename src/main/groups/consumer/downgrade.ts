import { OversizedWrite } from '../../coordinator/state-log.ts';
import { toRecord } from '../classic/generation.ts';
import { ClassicGroup } from '../classic/group.ts';
import { type ClassicMember, NO_BYTES, Roster } from '../classic/roster.ts';
import { CONSUMER_PROTOCOL_TYPE, writeAssignment } from '../consumer-protocol.ts';
import { groupTombstones } from './record-sets.ts';
import { byTopicName } from './named-partitions.ts';
import type { Planner } from './planner.ts';

/** Turns a KIP-848 group in which only classic members are left back into a classic group, and returns that. */
export function downgrade(planner: Planner, { mayKeepAssignment = false } = {}): ClassicGroup | null {
  const { groupId, context, state, members } = planner;
  const roster = new Roster(groupId);
  for (const member of members) {
    if (!member.classicMemberMetadata) return null;
    const { sessionTimeoutMs, supportedProtocols: protocols } = member.classicMemberMetadata;
    const partitions = byTopicName(state.progressOf(member.id).assigned.keys(), context.topics);
    const assignment = protocols[0] ? writeAssignment(partitions, protocols[0].metadata) : NO_BYTES;
    roster.put({ ...member, sessionTimeoutMs, protocols, assignment } satisfies ClassicMember);
  }
  if (!members[0]) return null;
  const isSettled = mayKeepAssignment && planner.status === 'Stable';
  const generation = {
    // The last that members were told, so that they rejoin with their partitions in hand.
    id: state.targetEpoch,
    protocolType: CONSUMER_PROTOCOL_TYPE,
    protocolName: roster.electProtocol(),
    // Null tells the next coordinator that this assignment was never agreed, and may leave partitions out.
    leaderId: isSettled ? members[0].id : null,
    startedAtMs: context.system.clock.nowMs(),
  };
  const snapshot = { generation, members: roster.all() };
  try {
    context.log.append([...groupTombstones(groupId, state), toRecord(groupId, snapshot)]);
  } catch (error) {
    // A classic group is one record. As it is, the group keeps each member in its own, and serves them too.
    if (error instanceof OversizedWrite) return null;
    throw error;
  }
  const group = new ClassicGroup(groupId, context, snapshot);
  context.replace(group);
  if (isSettled) context.announce(groupId, 'info', 'went back to the classic protocol without a rebalance');
  return group;
}
