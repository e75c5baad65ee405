import type { Progress } from '../../../shared/api/health.ts';

export type ProgressListener = (progress: Progress) => void;

const INTERVAL_MS = 100;
/** The clock is not worth reading for every small batch. */
const STEP_BYTES = 256 * 1024;

/** Counts the bytes that have been read, and tells a listener a few times a second. */
export class Meter {
  private doneBytes = 0;
  private checkedAtBytes = 0;
  private toldAt = -Infinity;

  constructor(
    private readonly totalBytes: number,
    private readonly listener: ProgressListener | undefined,
    private readonly nameOf: (path: string) => string,
  ) {}

  /** Returns a function that takes the position reached in that file. */
  track(path: string): (position: number) => void {
    let reached = 0;
    this.tell(path);
    return (position) => {
      if (position <= reached) return;
      this.doneBytes += position - reached;
      reached = position;
      if (this.doneBytes - this.checkedAtBytes >= STEP_BYTES) this.tell(path);
    };
  }

  private tell(path: string): void {
    this.checkedAtBytes = this.doneBytes;
    const now = performance.now();
    if (now - this.toldAt < INTERVAL_MS) return;
    this.toldAt = now;
    const { totalBytes } = this;
    this.listener?.({ doneBytes: Math.min(this.doneBytes, totalBytes), totalBytes, file: this.nameOf(path) });
  }
}
