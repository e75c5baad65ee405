import { inspect } from 'node:util';
import { messageOf } from '../../shared/errors.ts';
import { FormatError } from '../format/format-error.ts';
import { Interrupted } from '../log/chores.ts';
import { compactLog, type CompactionResult } from '../log/cleaner/compact.ts';
import { cleanableEnd, findNextDeleteHorizon, isDirtyEnough, isOverdue } from '../log/cleaner/schedule.ts';
import { repeatAsSet } from '../system/clock.ts';
import { isSystemError } from '../system/disk.ts';
import type { System } from '../system/system.ts';
import { takeTurns } from '../system/turns.ts';
import type { CleanupOptions } from './cleanup-options.ts';
import type { Replica } from './replica.ts';
import type { ReplicaStore } from './replica-store.ts';

/** Looked at before sockets and timers get a turn. */
const SLICE_REPLICAS = 128;

/** Compacts one broker's replicas, leaders and followers alike, one at a time so that there is one key map. */
export class Cleaner {
  /** The one that is being compacted. */
  current: Replica | null = null;
  private readonly inTurn = takeTurns();
  private isChecking = false;
  private queued = 0;
  /** Those whose cleaner's point may have moved since this last saved. */
  private readonly unsaved = new Set<Replica>();

  constructor(
    private readonly system: System,
    private readonly store: ReplicaStore,
    private readonly options: CleanupOptions,
  ) {}

  start(signal: AbortSignal): void {
    const backoffMs = (): number => this.options.settings.number('log.cleaner.backoff.ms');
    repeatAsSet(this.system.clock, backoffMs, signal, () => void this.checkAll());
  }

  /** Whatever the dirty ratio. Rejects with `Interrupted` if the log is truncated, trimmed or closed meanwhile. */
  compact(replica: Replica): Promise<CompactionResult> {
    this.queued++;
    return this.inTurn(async () => {
      this.current = replica;
      this.options.onActivity();
      try {
        return await this.run(replica, { isPreview: false, withActive: false });
      } finally {
        this.current = null;
        this.unsaved.add(replica);
        this.queued--;
        this.saveIfIdle();
        this.options.onActivity();
      }
    });
  }

  /** With `withActive`, as if the active segment had just been rolled. */
  preview(replica: Replica, withActive: boolean): Promise<CompactionResult> {
    return this.inTurn(() => this.run(replica, { isPreview: true, withActive }));
  }

  private run(
    replica: Replica,
    { isPreview, withActive }: { isPreview: boolean; withActive: boolean },
  ): Promise<CompactionResult> {
    const { log, lastStableOffset } = replica;
    if (log.chores.isStopped || !log.config.compact) throw new Interrupted();
    const until = cleanableEnd(log, lastStableOffset, this.system.clock.nowMs(), { withActive });
    // After a crash, it is the only bound on what this compaction has removed.
    if (!isPreview) this.store.saveHighWatermarkUpTo(replica, until);
    return compactLog(this.system, log, {
      until,
      keyMapBytes: this.options.settings.number('log.cleaner.dedupe.buffer.size'),
      mayExpire: () => mayExpire(replica),
      isPreview,
    });
  }

  private async checkAll(): Promise<void> {
    if (this.isChecking) return;
    this.isChecking = true;
    const compacted = [...this.store.all()].filter(({ log }) => log.config.compact);
    for (const [place, replica] of compacted.entries()) {
      if ((place + 1) % SLICE_REPLICAS === 0) await this.system.clock.yield();
      try {
        if (!replica.log.chores.isStopped) await this.check(replica);
      } catch (error) {
        if (error instanceof Interrupted || replica.log.chores.isStopped) continue;
        if (!isSystemError(error) && !(error instanceof FormatError)) {
          this.system.log('error', inspect(error));
        }
        replica.noteFailure(error);
        this.options.notices.tell(
          replica,
          'danger',
          `Broker ${replica.brokerId} cannot compact {}, and keeps trying: ${messageOf(error)}.`,
        );
      }
    }
    this.isChecking = false;
    this.saveIfIdle();
  }

  /** A checkpoint lists every partition, so saving it after each of many would take quadratic time. */
  private saveIfIdle(): void {
    if (this.isChecking || this.queued > 0) return;
    if ([...this.unsaved].some(({ log }) => !log.chores.isStopped)) this.store.saveCheckpointsSoon();
    this.unsaved.clear();
  }

  private async check(replica: Replica): Promise<void> {
    const { clock } = this.system;
    const { log } = replica;
    if (log.nextDeleteHorizon === undefined) {
      log.nextDeleteHorizon =
        log.cleanedBelow === 0n ? null : await this.inTurn(() => findNextDeleteHorizon(clock, log));
    }
    if (!this.isDue(replica)) return;
    const { removed } = await this.compact(replica);
    if (Object.values(removed).some((count) => count > 0) && replica.state.leader === replica.brokerId) {
      this.options.notices.tell(replica, 'info', 'Compaction removed old records from {}.');
    }
  }

  private isDue(replica: Replica): boolean {
    const { log } = replica;
    const nowMs = this.system.clock.nowMs();
    if (log.chores.isStopped) return false;
    // The lag is a promise that an old value goes, also when no later record comes to roll its segment.
    if (isOverdue(log, log.active, nowMs)) log.roll();
    const until = cleanableEnd(log, replica.lastStableOffset, nowMs);
    const hasExpired =
      (log.nextDeleteHorizon ?? Infinity) <= nowMs && until >= log.cleanedBelow && mayExpire(replica);
    return hasExpired || isDirtyEnough(log, until, nowMs);
  }
}

/** A replica that missed a tombstone would keep the deleted value, and one that missed a marker an open transaction. */
function mayExpire({ state }: Replica): boolean {
  return state.replicas.every((id) => state.isr.includes(id));
}
