import { messageOf } from '../../shared/errors.ts';
import { FormatError } from '../format/format-error.ts';
import { Interrupted } from '../log/chores.ts';
import { findExpired } from '../log/retention.ts';
import { FIRST_CLEANUP_MS, repeatAsSet } from '../system/clock.ts';
import { isSystemError } from '../system/disk.ts';
import type { System } from '../system/system.ts';
import type { CleanupOptions } from './cleanup-options.ts';
import type { Leader } from './leader.ts';
import type { Replica } from './replica.ts';
import type { ReplicaStore } from './replica-store.ts';

/** Deleted before sockets and timers get a turn. */
const SLICE_SEGMENTS = 16;

/**
 * Deletes one broker's old segments. Only leaders judge what has expired, by moving the log start. Every
 * replica then deletes what lies below its own, so all agree on the start whatever their segments' bounds.
 */
export class Retention {
  /** The time until the next check. */
  remainingMs: () => number = () => 0;
  private readonly due = new Set<Replica>();
  private isSaveDue = false;
  private trimming: Promise<void> | null = null;

  constructor(
    private readonly system: System,
    private readonly store: ReplicaStore,
    private readonly options: CleanupOptions & { leaders: () => Iterable<Leader> },
  ) {}

  start(signal: AbortSignal): void {
    let longestMs = FIRST_CLEANUP_MS;
    const intervalMs = (): number => {
      const setMs = this.options.settings.number('log.retention.check.interval.ms');
      // The largest long means never, so it gets no early first check either.
      return setMs > Number.MAX_SAFE_INTEGER ? setMs : Math.min(longestMs, setMs);
    };
    this.remainingMs = repeatAsSet(this.system.clock, intervalMs, signal, () => {
      longestMs = Infinity;
      this.checkAll();
    });
  }

  /** After a replica's log start has moved. The checkpoint is saved before anything else can happen. */
  trimSoon(replica: Replica): void {
    this.due.add(replica);
    if (this.isSaveDue) return;
    this.isSaveDue = true;
    queueMicrotask(() => {
      this.isSaveDue = false;
      if (replica.log.chores.isStopped && [...this.due].every(({ log }) => log.chores.isStopped)) return;
      this.store.saveCheckpoints();
      this.trimming ??= this.trimAll();
    });
  }

  /** Resolves once the segments below every log start have gone. */
  async trimmed(): Promise<void> {
    // Whatever `trimSoon` has queued begins first.
    await Promise.resolve();
    await this.trimming;
  }

  private checkAll(): void {
    const nowMs = this.system.clock.nowMs();
    for (const leader of this.options.leaders()) {
      const { replica } = leader;
      try {
        const expiry = findExpired(replica.log, replica.highWatermark, nowMs);
        if (!expiry) continue;
        leader.deleteBelow(expiry.until);
        this.options.notices.tell(
          replica,
          'info',
          `Retention deleted the oldest segments of {}, as ${expiry.rule} says.`,
        );
      } catch (error) {
        this.complain(replica, error);
      }
    }
    // A crash or a failing disk may have left some.
    for (const replica of this.store.all()) if (replica.log.hasSegmentsBelowStart) this.trimSoon(replica);
  }

  private async trimAll(): Promise<void> {
    for (const replica of this.due) {
      this.due.delete(replica);
      const { log } = replica;
      await log.chores
        .run(async () => {
          while (!log.chores.isStopped && log.hasSegmentsBelowStart) {
            log.trim(SLICE_SEGMENTS);
            await this.system.clock.yield();
          }
        })
        .catch((error: unknown) => this.complain(replica, error));
      this.options.onActivity();
    }
    this.trimming = null;
  }

  private complain(replica: Replica, error: unknown): void {
    if (error instanceof Interrupted || replica.log.chores.isStopped) return;
    if (!isSystemError(error) && !(error instanceof FormatError)) throw error;
    replica.noteFailure(error);
    const text = `Broker ${replica.brokerId} cannot delete old segments of {}, and keeps trying: ${messageOf(error)}.`;
    this.options.notices.tell(replica, 'danger', text);
  }
}
