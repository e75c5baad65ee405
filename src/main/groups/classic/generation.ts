import type { RawRecord } from '../../coordinator/record-schema.ts';
import type { GroupMetadataValue } from '../../protocol/generated/group-metadata-value.ts';
import type { JoinResult, SyncResult } from '../group.ts';
import { classicGroupRecord } from '../records.ts';
import { type ClassicMember, subscriptionOf } from './roster.ts';

/** What the members of a classic group last agreed on. */
export interface Generation {
  readonly id: number;
  readonly protocolType: string;
  readonly protocolName: string | null;
  readonly leaderId: string | null;
  readonly startedAtMs: number | null;
}

/** Enough to take a classic group up where it was. */
export interface ClassicSnapshot {
  generation: Generation;
  members: readonly ClassicMember[];
}

export const NEW_GROUP: ClassicSnapshot = {
  generation: { id: 0, protocolType: '', protocolName: null, leaderId: null, startedAtMs: null },
  members: [],
};

/** Only the leader hears of the other members, since it assigns their partitions. */
export function joinResult(generation: Generation, memberId: string, all: () => ClassicMember[]): JoinResult {
  const { id, protocolType, protocolName, leaderId } = generation;
  return {
    generationId: id,
    protocolType,
    protocolName,
    leader: leaderId ?? '',
    skipAssignment: false,
    memberId,
    members: (memberId === leaderId ? all() : []).map((member) => ({
      memberId: member.id,
      groupInstanceId: member.instanceId,
      metadata: subscriptionOf(member, protocolName),
    })),
  };
}

export function syncResult({ protocolType, protocolName }: Generation, member: ClassicMember): SyncResult {
  return { protocolType, protocolName, assignment: member.assignment };
}

export function toRecord(group: string, { generation, members }: ClassicSnapshot): RawRecord {
  return classicGroupRecord.encode(
    { group },
    {
      protocolType: generation.protocolType,
      generation: generation.id,
      protocol: generation.protocolName,
      leader: generation.leaderId,
      currentStateTimestamp: BigInt(generation.startedAtMs ?? -1),
      members: members.map((member) => ({
        memberId: member.id,
        groupInstanceId: member.instanceId,
        clientId: member.clientId,
        clientHost: member.clientHost,
        rebalanceTimeout: member.rebalanceTimeoutMs,
        sessionTimeout: member.sessionTimeoutMs,
        subscription: subscriptionOf(member, generation.protocolName),
        assignment: member.assignment,
      })),
    },
  );
}

export function fromRecord(value: GroupMetadataValue): ClassicSnapshot {
  return {
    generation: {
      id: value.generation,
      protocolType: value.protocolType,
      protocolName: value.protocol,
      leaderId: value.leader,
      startedAtMs: value.currentStateTimestamp < 0n ? null : Number(value.currentStateTimestamp),
    },
    members: value.members.map((member) => ({
      id: member.memberId,
      instanceId: member.groupInstanceId,
      clientId: member.clientId,
      clientHost: member.clientHost,
      rebalanceTimeoutMs: member.rebalanceTimeout < 0 ? member.sessionTimeout : member.rebalanceTimeout,
      sessionTimeoutMs: member.sessionTimeout,
      protocols: [{ name: value.protocol ?? '', metadata: member.subscription }],
      assignment: member.assignment,
    })),
  };
}
