import type { Clock } from '../system/clock.ts';

const SECONDS_KEPT = 60;

/** Counts records by the second, with no timer, so that an idle broker does nothing. */
export class Traffic {
  private readonly counts = new Map<number, number>();

  constructor(private readonly clock: Clock) {}

  add(recordCount: number): void {
    const now = this.currentSecond();
    const count = this.counts.get(now);
    this.counts.set(now, (count ?? 0) + recordCount);
    if (count !== undefined) return;
    for (const second of this.counts.keys()) {
      if (Math.abs(now - second) > SECONDS_KEPT) this.counts.delete(second);
    }
  }

  /** The whole seconds before this one, oldest first. */
  history(): number[] {
    const first = this.currentSecond() - SECONDS_KEPT;
    return Array.from({ length: SECONDS_KEPT }, (_, index) => this.counts.get(first + index) ?? 0);
  }

  /** Whether `history` will differ a second from now. */
  get isMoving(): boolean {
    const now = this.currentSecond();
    return [...this.counts.keys()].some((second) => Math.abs(now - second) <= SECONDS_KEPT);
  }

  private currentSecond(): number {
    return Math.floor(this.clock.nowMs() / 1000);
  }
}
