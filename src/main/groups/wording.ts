/** Parts of the sentences that tell why a group rebalances. */
import { quote } from '../coordinator/quote.ts';

/** By what the user chose, where there is such a name. */
export function memberName(member: { id: string; instanceId: string | null; clientId: string }): string {
  return `member ${quote(member.instanceId ?? (member.clientId || member.id))}`;
}

export function withReason(cause: string, clientReason: string | null): string {
  return clientReason ? `${cause} (it said ${quote(clientReason)})` : cause;
}

export function silentFor(sessionTimeoutMs: number): string {
  return `sent no heartbeat for its session timeout of ${sessionTimeoutMs} ms`;
}

export function lateFor(step: string, rebalanceTimeoutMs: number): string {
  return `did not ${step} within ${rebalanceTimeoutMs} ms (max.poll.interval.ms)`;
}

export function memberCount(size: number): string {
  return `${size} member${size === 1 ? '' : 's'}`;
}
