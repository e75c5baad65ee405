import type { Replica } from './replica.ts';

export const READ_COMMITTED = 1;

/** A consumer with this isolation level sees only the offsets below the result. */
export function visibleEnd(replica: Replica, isolationLevel: number): bigint {
  return isolationLevel === READ_COMMITTED ? replica.lastStableOffset : replica.highWatermark;
}
