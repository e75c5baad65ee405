import type { Clock } from '../system/clock.ts';
import { CloseConnection } from './api.ts';

const MAX_SLICE_MS = 50;

/**
 * One connection's share of the thread. A few kilobytes can ask for minutes of work, as batches that each inflate
 * to the limit do, so other clients are served between two requests, and between two parts of one.
 */
export class TimeSlice {
  private startMs = 0;

  constructor(
    private readonly clock: Clock,
    private readonly isClosed: () => boolean,
  ) {}

  begin(): void {
    this.startMs = this.clock.nowMs();
  }

  get isOver(): boolean {
    return this.clock.nowMs() - this.startMs > MAX_SLICE_MS;
  }

  /** Runs the steps in order. Null if they all fit in this slice, as they nearly always do. */
  take(steps: readonly (() => unknown)[]): Promise<void> | null {
    for (const [index, step] of steps.entries()) {
      if (index > 0 && this.isOver) return this.takeLater(steps.slice(index));
      step();
    }
    return null;
  }

  private async takeLater(steps: readonly (() => unknown)[]): Promise<void> {
    for (const step of steps) {
      if (this.isOver) {
        await this.clock.yield();
        // A broker that has stopped meanwhile must write nothing more.
        if (this.isClosed()) {
          throw new CloseConnection(
            'the connection ended part way through a long request',
            'Send smaller requests, or let the client wait longer.',
          );
        }
        this.begin();
      }
      step();
    }
  }
}
