export const START_MS = 1_700_000_000_000;

interface Timer {
  dueMs: number;
  callback: () => void;
}

/** The one queue of everything that will happen. Nothing happens until `step` is called. */
export class VirtualTime {
  /** Never goes back. */
  elapsedMs = 0;
  /** How far the clock has been set, forwards and back together. */
  jumpedMs = 0;
  private wallOffsetMs = START_MS;
  private wallMsBeforeJumps = START_MS;
  /** The next to fire is last. Those due together fire in the order in which they were set. */
  private readonly timers: Timer[] = [];

  get wallMs() {
    return this.wallOffsetMs + this.elapsedMs;
  }

  /** The furthest that the clock has ever shown. */
  get latestWallMs() {
    return Math.max(this.wallMsBeforeJumps, this.wallMs);
  }

  after(delayMs: number, callback: () => void) {
    const { timers } = this;
    const timer = { dueMs: this.elapsedMs + Math.ceil(delayMs), callback };
    timers.splice(timers.findLastIndex(({ dueMs }) => dueMs > timer.dueMs) + 1, 0, timer);
    return () => {
      const place = timers.lastIndexOf(timer);
      if (place >= 0) timers.splice(place, 1);
    };
  }

  pass(delayMs: number) {
    return new Promise<void>((resolve) => this.after(delayMs, resolve));
  }

  /** Someone sets the clock. Timers do not notice. */
  jump(byMs: number) {
    this.wallMsBeforeJumps = this.latestWallMs;
    this.jumpedMs += Math.abs(byMs);
    this.wallOffsetMs += byMs;
  }

  /** A laptop's lid closes and opens: every timer that fell due meanwhile fires at once. */
  suspend(forMs: number) {
    this.elapsedMs += forMs;
  }

  /** Fires the next timer. False if there is none. */
  step() {
    const timer = this.timers.pop();
    if (!timer) return false;
    this.elapsedMs = Math.max(this.elapsedMs, timer.dueMs);
    timer.callback();
    return true;
  }
}
