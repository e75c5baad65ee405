/** The refusals that both protocols share, in words that say what to do. */
import { quote } from '../coordinator/quote.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import type { SyncGroupRequest } from '../protocol/generated/sync-group.ts';
import { Refusal } from '../protocol/refusal.ts';

/** Its reply names another member id than the request did. */
export class JoinRefusal extends Refusal {
  constructor(
    { code, message }: Pick<Refusal, 'code' | 'message'>,
    readonly memberId: string,
  ) {
    super(code, message);
  }
}

/** The first half of a join: the client is to repeat it under this id. */
export function memberIdRequired(memberId: string): Refusal {
  const message = 'The member must join again with the id that it was given.';
  return new JoinRefusal({ code: ErrorCode.MEMBER_ID_REQUIRED, message }, memberId);
}

export function unknownMember(groupId: string, memberId: string): Refusal {
  return new Refusal(
    ErrorCode.UNKNOWN_MEMBER_ID,
    `Group ${quote(groupId)} has no member ${quote(memberId)}. If it was one, it was dropped for missing ` +
      'session.timeout.ms or max.poll.interval.ms, or by a restore, a load or a reset, and must join again.',
  );
}

export function activeGroup(code: ErrorCode, groupId: string, size: number, what: string): Refusal {
  const members = size === 1 ? 'an active member' : `${size} active members`;
  return new Refusal(code, `Group ${quote(groupId)} has ${members}, so ${what}. Stop its consumers first.`);
}

export function outsideCommit(groupId: string, size: number): Refusal {
  return activeGroup(ErrorCode.UNKNOWN_MEMBER_ID, groupId, size, 'nobody else may set its offsets');
}

export function stillConsuming(groupId: string, topic: string): Refusal {
  const message = `Group ${quote(groupId)} is consuming ${topic}, so its offsets there cannot be deleted.`;
  return new Refusal(ErrorCode.GROUP_SUBSCRIBED_TO_TOPIC, message);
}

export function groupNotFound(groupId: string): Refusal {
  return new Refusal(ErrorCode.GROUP_ID_NOT_FOUND, `There is no group ${quote(groupId)}.`);
}

export function otherProtocol({ id, protocol }: { id: string; protocol: string }): Refusal {
  return new Refusal(ErrorCode.GROUP_ID_NOT_FOUND, `Group ${quote(id)} uses the ${protocol} protocol.`);
}

export function fencedInstance(groupId: string, instanceId: string): Refusal {
  return new Refusal(
    ErrorCode.FENCED_INSTANCE_ID,
    `Another consumer has joined group ${quote(groupId)} as ${quote(instanceId)}. ` +
      'Give each its own group.instance.id.',
  );
}

export function illegalGeneration(groupId: string, claimed: number, current: number): Refusal {
  return new Refusal(
    ErrorCode.ILLEGAL_GENERATION,
    `Group ${quote(groupId)} has rebalanced: the member is at generation ${claimed}, not ${current}, ` +
      'and must join again.',
  );
}

export function rebalancing(groupId: string): Refusal {
  return new Refusal(ErrorCode.REBALANCE_IN_PROGRESS, `Group ${quote(groupId)} is rebalancing.`);
}

export function groupFull(groupId: string, setting: string, size: number): Refusal {
  return new Refusal(
    ErrorCode.GROUP_MAX_SIZE_REACHED,
    `Group ${quote(groupId)} is full: ${setting} is ${size}.`,
  );
}

export function inconsistentProtocol(groupId: string, problem: string): Refusal {
  return new Refusal(
    ErrorCode.INCONSISTENT_GROUP_PROTOCOL,
    `The client does not fit group ${quote(groupId)}: ${problem}.`,
  );
}

export function noSharedAssignor(
  groupId: string,
  offered: readonly { name: string }[],
  shared: readonly string[],
): Refusal {
  const list = (names: readonly string[]): string => names.slice(0, 5).map(quote).join(', ') || 'none';
  return inconsistentProtocol(
    groupId,
    `it offers the assignors ${list(offered.map(({ name }) => name))}, and the members share ${list(shared)}. ` +
      'Set partition.assignment.strategy to match, or use another group.id',
  );
}

/** Newer clients repeat in SyncGroup what they were told in JoinGroup. */
export function checkSyncProtocol(request: SyncGroupRequest, type: string, name: string | null): void {
  if ((request.protocolType ?? type) === type && (request.protocolName ?? name) === name) return;
  throw inconsistentProtocol(request.groupId, 'it syncs under another protocol than it joined with');
}
