import { ErrorCode } from '../../protocol/error-code.ts';

/** Steps of the protocol that happen to travel as errors. Every client takes them in its stride. */
const ROUTINE = new Set<number>([
  ErrorCode.CONCURRENT_TRANSACTIONS,
  ErrorCode.COORDINATOR_LOAD_IN_PROGRESS,
  ErrorCode.ELECTION_NOT_NEEDED,
  ErrorCode.FENCED_LEADER_EPOCH,
  ErrorCode.FETCH_SESSION_ID_NOT_FOUND,
  ErrorCode.MEMBER_ID_REQUIRED,
  ErrorCode.NOT_COORDINATOR,
  ErrorCode.NOT_LEADER_OR_FOLLOWER,
  ErrorCode.OFFSET_NOT_AVAILABLE,
  // It stands beside the partition that is really at fault.
  ErrorCode.OPERATION_NOT_ATTEMPTED,
  ErrorCode.REBALANCE_IN_PROGRESS,
  ErrorCode.STALE_MEMBER_EPOCH,
  ErrorCode.UNKNOWN_LEADER_EPOCH,
  ErrorCode.UNSTABLE_OFFSET_COMMIT,
]);

export function isRoutine(api: string | null, code: number, request: { topics?: unknown }): boolean {
  // This is how Java learns that a group is a classic one.
  if (api === 'ConsumerGroupDescribe' && code === ErrorCode.GROUP_ID_NOT_FOUND) return true;
  // Whoever lists all topics is told of an offline partition, but was not after it.
  if (api === 'Metadata' && !(Array.isArray(request.topics) && request.topics.length > 0)) return true;
  return ROUTINE.has(code);
}
