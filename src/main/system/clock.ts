export type Cancel = () => void;

export interface Clock {
  /** Wall-clock time, which may jump. */
  nowMs(): number;
  /** Runs `callback` once. */
  after(delayMs: number, callback: () => void): Cancel;
  /** Lets sockets and timers run between two slices of long work. */
  yield(): Promise<void>;
}

/** Node fires a longer timeout at once. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;
const MIN_STEP_MS = 10;
const MAX_STEP_MS = 1000;

export const realClock: Clock = {
  nowMs: () => Date.now(),
  after(delayMs, callback) {
    const timer = setTimeout(callback, Math.min(delayMs, MAX_TIMEOUT_MS));
    return () => clearTimeout(timer);
  },
  yield: () => new Promise((resolve) => setImmediate(resolve)),
};

/** A clock whose timers hand what they throw to `onError`, where it would otherwise end the process. */
export function catchingClock(clock: Clock, onError: (error: unknown) => void): Clock {
  return {
    nowMs: () => clock.nowMs(),
    yield: () => clock.yield(),
    after: (delayMs, callback) =>
      clock.after(delayMs, () => {
        try {
          callback();
        } catch (error) {
          onError(error);
        }
      }),
  };
}

/** Runs `callback` at intervals until `signal` aborts. */
export function repeat(clock: Clock, intervalMs: number, signal: AbortSignal, callback: () => void): void {
  let cancel = clock.after(intervalMs, tick);
  signal.addEventListener('abort', () => cancel(), { once: true });

  function tick(): void {
    cancel = clock.after(intervalMs, tick);
    callback();
  }
}

/**
 * As `repeat`, for an interval that is a setting: a change takes effect within a second, however long the
 * old one was. Returns a function that gives the time until the next run.
 */
export function repeatAsSet(
  clock: Clock,
  intervalMs: () => number,
  signal: AbortSignal,
  callback: () => void,
): () => number {
  let waitedMs = 0;
  let cancel = wait();
  signal.addEventListener('abort', () => cancel(), { once: true });
  return () => Math.max(0, intervalMs() - waitedMs);

  function wait(): Cancel {
    const stepMs = Math.max(MIN_STEP_MS, Math.min(MAX_STEP_MS, intervalMs() - waitedMs));
    return clock.after(stepMs, () => {
      const isDue = (waitedMs += stepMs) >= intervalMs();
      if (isDue) waitedMs = 0;
      cancel = wait();
      if (isDue) callback();
    });
  }
}

/** A desktop cluster may never run for a whole interval, so retention and the expiry of transactional ids first run this soon. */
export const FIRST_CLEANUP_MS = 30_000;

/** Resolves after `delayMs`, or as soon as `signal` aborts. */
export function delay(clock: Clock, delayMs: number, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const cancel = clock.after(delayMs, finish);
    signal.addEventListener('abort', finish);

    function finish(): void {
      cancel();
      signal.removeEventListener('abort', finish);
      resolve();
    }
  });
}
