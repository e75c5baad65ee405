import { realClock } from '../../src/main/system/clock.ts';

/** The real clock, which a test can also push forward past timeouts that it would not wait for. */
export function skippingClock() {
  let skippedMs = 0;
  const timers = new Set<{ dueMs: number; fire: () => void }>();
  const nowMs = () => realClock.nowMs() + skippedMs;
  return {
    ...realClock,
    nowMs,
    after(delayMs: number, callback: () => void) {
      const stop = realClock.after(delayMs, fire);
      const timer = { dueMs: nowMs() + delayMs, fire };
      timers.add(timer);
      return cancel;

      function cancel() {
        stop();
        timers.delete(timer);
      }

      function fire() {
        cancel();
        callback();
      }
    },
    /** Fires what falls due, in order, and lets replication run between any two. */
    async skip(byMs: number) {
      const endMs = nowMs() + byMs;
      for (;;) {
        await realClock.yield();
        const [next] = [...timers].sort((a, b) => a.dueMs - b.dueMs);
        const isDue = next && next.dueMs <= endMs;
        skippedMs += Math.max(0, (isDue ? next.dueMs : endMs) - nowMs());
        if (!isDue) return;
        next.fire();
      }
    },
  };
}
