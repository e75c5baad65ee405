import { ErrorCode } from '../protocol/error-code.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { Leader } from './leader.ts';
import { type Wait, waitOnReplicas } from './wait-on-replicas.ts';

/** What `acks=all` waits for. Null if the ISR holds the offsets below `endOffset` already; rejects with a `Refusal`. */
export function awaitReplication(leader: Leader, endOffset: bigint, wait: Wait): Promise<void> | null {
  if (leader.replicationOf(endOffset) === true) return null;
  const { replica } = leader;
  let outcome: boolean | Refusal = false;
  const isKnown = (): boolean => (outcome = leader.replicationOf(endOffset)) !== false;
  return waitOnReplicas([replica], isKnown, wait).then(() => {
    if (outcome instanceof Refusal) throw outcome;
    if (outcome) return;
    const when = wait.signal?.aborted ? 'before the connection closed' : `within ${wait.timeoutMs} ms`;
    throw new Refusal(
      ErrorCode.REQUEST_TIMED_OUT,
      `The in-sync replicas of ${replica.name} did not all copy the records ${when}.`,
    );
  });
}
