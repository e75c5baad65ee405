import { setImmediate } from 'node:timers/promises';
import type { Progress } from '../../../shared/api/health.ts';

export type ProgressListener = (progress: Progress) => void;

const INTERVAL_MS = 100;
/** The clock is not worth reading for every small batch. */
const STEP_BYTES = 256 * 1024;
const REST_BYTES = 4 * 1024 * 1024;
/** What a decompressor holds besides its output. */
const CODEC_BYTES = 16 * 1024;

/** Counts the bytes that have been read, and tells a listener a few times a second. */
export class Meter {
  private doneBytes = 0;
  private checkedAtBytes = 0;
  private toldAt = -Infinity;
  private decompressedBytes = 0;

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
      if (this.doneBytes - this.checkedAtBytes >= STEP_BYTES || this.needsRest) this.tell(path);
    };
  }

  countDecompressed(bytes: number): void {
    this.decompressedBytes += bytes + CODEC_BYTES;
  }

  /** Node frees what native decompressors allocate only between turns of its event loop, so a long read must rest. */
  get needsRest(): boolean {
    return this.decompressedBytes >= REST_BYTES;
  }

  rest(): Promise<void> {
    this.decompressedBytes = 0;
    return setImmediate();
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
