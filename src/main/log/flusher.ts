import { dirname } from 'node:path';
import { messageOf } from '../../shared/errors.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { Cancel } from '../system/clock.ts';
import { errorCodeOf, whenAllSettled } from '../system/disk.ts';
import type { System } from '../system/system.ts';

/** Forces one log's files to the device, and keeps its recovery point. Callers that overlap share a sync. */
export class Flusher {
  /** Once a sync has failed, the system may have dropped the bytes, and a retry could falsely succeed. */
  failure: Error | null = null;
  private unsynced = new Set<string>();
  private running: Promise<void> = Promise.resolve();
  private queued: Promise<void> | null = null;
  private cancelTimer: Cancel | null = null;
  private timerDelayMs = Infinity;
  private syncingUpTo = 0n;
  private stopped = false;

  constructor(
    private readonly system: System,
    /** Everything below this offset is on the device. */
    public recoveryPoint: bigint,
    private readonly logEndOffset: () => bigint,
  ) {}

  /** Notes a file or directory that the next flush must sync. */
  touch(path: string): void {
    this.unsynced.add(path);
  }

  /** Notes that the log was truncated, so that what is written next is not taken for flushed. */
  rewind(offset: bigint): void {
    if (offset < this.recoveryPoint) this.recoveryPoint = offset;
    if (offset < this.syncingUpTo) this.syncingUpTo = offset;
  }

  /** Resolves once everything written before the call is on the device. */
  flush(): Promise<void> {
    return (this.queued ??= this.running.then(() => {
      const synced = this.syncAll();
      this.queued = null;
      this.running = synced.catch(() => {});
      return synced;
    }));
  }

  /** For when nobody waits: a failure refuses the next append. */
  flushInBackground(): void {
    this.flush().catch(() => {});
  }

  flushWithin(delayMs: number): void {
    if (delayMs >= this.timerDelayMs) return;
    this.cancelTimer?.();
    this.timerDelayMs = delayMs;
    this.cancelTimer = this.system.clock.after(delayMs, () => {
      this.timerDelayMs = Infinity;
      this.flushInBackground();
    });
  }

  fail(error: unknown): void {
    this.failure ??= error instanceof Error ? error : new Error(messageOf(error));
  }

  /** Starts no further sync. Resolves when the one under way has ended. */
  stop(): Promise<void> {
    this.stopped = true;
    this.cancelTimer?.();
    return this.running;
  }

  /** A file may be removed at any time before its turn, and must then not come back without its bytes. */
  private async syncUnlessRemoved(path: string): Promise<void> {
    const { disk } = this.system;
    try {
      await disk.sync(path);
    } catch (error) {
      if (errorCodeOf(error) !== 'ENOENT') throw error;
      await disk.sync(dirname(path));
    }
  }

  private async syncAll(): Promise<void> {
    if (this.failure) throw this.failure;
    if (this.stopped) throw closed();
    const paths = this.unsynced;
    this.syncingUpTo = this.logEndOffset();
    this.unsynced = new Set();
    try {
      await whenAllSettled([...paths].map((path) => this.syncUnlessRemoved(path)));
      this.recoveryPoint = this.syncingUpTo;
    } catch (error) {
      // A deleted log's files move away under a sync.
      if (this.stopped) throw closed();
      this.fail(error);
      throw error;
    }
  }
}

function closed(): Refusal {
  return new Refusal(ErrorCode.NOT_LEADER_OR_FOLLOWER, 'The log was closed before it was flushed.');
}
