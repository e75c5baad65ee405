import { MAX_PARTITIONS } from '../../../shared/limits.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import { Refusal } from '../../protocol/refusal.ts';

/**
 * The answer for every topic of a request whose topics could never all fit, as in Kafka. Otherwise the first of them
 * would fill the cluster. A single topic gets the controller's own answer.
 */
export function excessOf(partitionCounts: readonly number[]): Refusal | null {
  const total = partitionCounts.reduce((sum, count) => sum + Math.max(0, count), 0);
  if (partitionCounts.length < 2 || total <= MAX_PARTITIONS) return null;
  return new Refusal(
    ErrorCode.POLICY_VIOLATION,
    `A cluster holds at most ${MAX_PARTITIONS} partitions, and this request asks for ${total}.`,
  );
}
