import { orRefusal, Refusal } from '../protocol/refusal.ts';
import type { Cancel, Clock } from '../system/clock.ts';

const RETRY_MS = 500;

/** Deadlines by name. An action that the log refuses is tried again, since nobody else will ask for it. */
export class Timers {
  private readonly cancels = new Map<string, Cancel>();
  private isClosed = false;

  constructor(private readonly clock: Clock) {}

  /** Replaces any deadline of that name. */
  start(name: string, delayMs: number, action: () => void): void {
    this.stop(name);
    if (this.isClosed) return;
    const cancel = this.clock.after(Math.max(0, delayMs), () => {
      this.cancels.delete(name);
      if (orRefusal(action) instanceof Refusal && !this.has(name)) this.start(name, RETRY_MS, action);
    });
    this.cancels.set(name, cancel);
  }

  repeat(name: string, intervalMs: () => number, action: () => void): void {
    this.start(name, intervalMs(), () => {
      this.repeat(name, intervalMs, action);
      action();
    });
  }

  has(name: string): boolean {
    return this.cancels.has(name);
  }

  stop(name: string): void {
    this.cancels.get(name)?.();
    this.cancels.delete(name);
  }

  close(): void {
    this.isClosed = true;
    for (const cancel of this.cancels.values()) cancel();
    this.cancels.clear();
  }
}
