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

export const realClock: Clock = {
  nowMs: () => Date.now(),
  after(delayMs, callback) {
    const timer = setTimeout(callback, Math.min(delayMs, MAX_TIMEOUT_MS));
    return () => clearTimeout(timer);
  },
  yield: () => new Promise((resolve) => setImmediate(resolve)),
};

/** Runs `callback` at intervals until `signal` aborts. */
export function repeat(clock: Clock, intervalMs: number, signal: AbortSignal, callback: () => void): void {
  let cancel = clock.after(intervalMs, tick);
  signal.addEventListener('abort', () => cancel(), { once: true });

  function tick(): void {
    cancel = clock.after(intervalMs, tick);
    callback();
  }
}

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
