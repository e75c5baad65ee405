/** How a long job bears a cluster that stops answering partway. */
import { CordwoodError } from '../../shared/errors.ts';
import { type Clock, delay, realClock } from '../system/clock.ts';

/** Outlasts the election that follows a broker's loss, and a quick restart. */
export const PATIENCE_MS = 30_000;
const FIRST_DELAY_MS = 50;
const NOTICED_MS = 700;
const MAX_DELAY_MS = 2000;

/** A refusal that an election or a returning broker may mend. */
export class Setback extends CordwoodError {
  constructor(message: string) {
    super('refused', message);
  }
}

export interface Patience {
  limitMs?: number;
  clock?: Clock;
  signal?: AbortSignal;
  /** Told why it waits, once the wait is long enough to notice. */
  reportSetback?: (message: string) => void;
  /** Told that such a wait is over, however it ended. */
  endSetback?: () => void;
}

/** Tries again after what may pass, for as long as `advance` has grown of late. */
export async function patiently<Value>(
  patience: Patience,
  attempt: () => Promise<Value>,
  advance = (): number => 0,
): Promise<Value> {
  const { limitMs = PATIENCE_MS, clock = realClock, signal = new AbortController().signal } = patience;
  let stuck: { at: number; sinceMs: number; delayMs: number } | undefined;
  let wasReported = false;
  try {
    for (;;) {
      signal.throwIfAborted();
      const triedAtMs = clock.nowMs();
      try {
        return await attempt();
      } catch (error) {
        const mayPass =
          error instanceof Setback || (error instanceof CordwoodError && error.kind === 'unreachable');
        if (stuck?.at !== advance()) {
          stuck = { at: advance(), sinceMs: clock.nowMs(), delayMs: FIRST_DELAY_MS };
        }
        if (!mayPass || clock.nowMs() - stuck.sinceMs > limitMs) throw error;
        // Most pass at once, such as a new topic's wait for its leaders. A silent host's first try is long.
        if (clock.nowMs() - Math.min(triedAtMs, stuck.sinceMs) >= NOTICED_MS) {
          wasReported = true;
          patience.reportSetback?.(error.message);
        }
      }
      await delay(clock, stuck.delayMs, signal);
      stuck.delayMs = Math.min(2 * stuck.delayMs, MAX_DELAY_MS);
    }
  } finally {
    if (wasReported) patience.endSetback?.();
  }
}
