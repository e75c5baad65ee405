import { highest, lowest } from '../../shared/offsets.ts';
import type { Marker } from '../format/control-batch.ts';
import { type Batch, readBatchHeader } from '../format/record-batch.ts';
import { appendAsLeader, appendMarker, type AppendResult } from '../log/leader-append.ts';
import type { EpochEnd } from '../log/leader-epochs.ts';
import { findSlice, readSlice } from '../log/log-slice.ts';
import { missingOffsets } from '../log/missing-offsets.ts';
import type { PartitionLog } from '../log/partition-log.ts';
import type { AppendOrigin } from '../log/producer-state.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { Refusal } from '../protocol/refusal.ts';
import { FollowerProgress } from './follower-progress.ts';
import type { Replica } from './replica.ts';

/** Kafka's `replica.fetch.max.bytes`. */
const FOLLOWER_FETCH_BYTES = 1024 * 1024;

/** Where a follower's log ends. */
export interface FetchPosition {
  offset: bigint;
  lastEpoch: number;
}

export interface FollowerPosition extends FetchPosition {
  /** As saved. */
  deletedBelow: bigint;
  recoveryPoint: bigint;
  /** How many offsets from that one on it has lost with their files. */
  missingFrom: (offset: bigint) => bigint;
}

export interface FollowerData {
  records: Buffer | null;
  highWatermark: bigint;
  deletedBelow: bigint;
  /** Set when the leader no longer has the offsets between the follower's end and this one. */
  skip: { offset: bigint; epochBefore: number } | null;
}

export type FollowerReply =
  { diverging: EpochEnd } | { isDefective: true } | { mustFlush: true } | FollowerData;

export interface LeaderServices {
  /** Takes effect before it returns, unless it cannot be recorded. */
  alterIsr(replica: Replica, isr: number[]): void;
  /** Ends that follower's long poll. */
  wake(replica: Replica, followerId: number): void;
  onLogStartMoved(replica: Replica): void;
}

/** A replica's term as leader: one leader epoch. It takes writes, feeds followers and moves the high watermark. */
export class Leader {
  readonly epoch: number;
  /** What lies below may have been acknowledged by an earlier leader. */
  readonly epochStartOffset: bigint;
  /** False once the term is over. */
  isCurrent = true;
  private readonly followers = new Map<number, FollowerProgress>();

  constructor(
    readonly replica: Replica,
    private readonly services: LeaderServices,
  ) {
    this.epoch = replica.state.leaderEpoch;
    this.epochStartOffset = replica.log.logEndOffset;
  }

  get isUnderMinIsr(): boolean {
    return this.replica.state.isr.length < this.replica.minInSyncReplicas;
  }

  append(
    batch: Batch,
    { waitsForIsr, origin }: { waitsForIsr: boolean; origin?: AppendOrigin },
  ): AppendResult {
    return this.write(waitsForIsr, (log) => appendAsLeader(log, batch, this.epoch, origin));
  }

  /** Ends a producer's transaction here, and returns the end offset to await. */
  appendMarker(marker: Marker): bigint {
    return this.write(true, (log) => appendMarker(log, marker, this.epoch));
  }

  /** The lowest log start in the ISR: no leader that is cleanly elected will serve an offset below it. */
  get lowWatermark(): bigint {
    const { brokerId, state, savedLogStart } = this.replica;
    const followers = state.isr.filter((id) => id !== brokerId);
    return lowest(savedLogStart, ...followers.map((id) => this.progressOf(id).deletedBelow));
  }

  /** Moves the log start up to `offset`, which is at most the high watermark. The followers follow. */
  deleteBelow(offset: bigint): void {
    const { replica } = this;
    if (offset <= replica.log.deletedBelow) return;
    replica.log.deletedBelow = offset;
    this.services.onLogStartMoved(replica);
    replica.notify();
    this.wakeFollowers();
  }

  /** Whether every in-sync replica holds the offsets below `endOffset`, or why that will not be known. */
  replicationOf(endOffset: bigint): boolean | Refusal {
    const { replica } = this;
    if (!this.isCurrent) return this.deposed();
    if (replica.highWatermark >= endOffset) return true;
    return this.isUnderMinIsr && this.tooFewReplicas(ErrorCode.NOT_ENOUGH_REPLICAS_AFTER_APPEND);
  }

  /** Where a log that ends at this position parts from the leader's; null if it does not. */
  divergence({ offset, lastEpoch }: FetchPosition): EpochEnd | null {
    const { epochs, logEndOffset } = this.replica.log;
    const end = epochs.endOf(lastEpoch, logEndOffset);
    return lastEpoch >= 0 && (end.epoch < lastEpoch || end.endOffset < offset) ? end : null;
  }

  /** A fetch also acknowledges: its position tells how much the follower holds. */
  serveFollower(followerId: number, position: FollowerPosition): FollowerReply | null {
    const { replica } = this;
    replica.log.requireReadable();
    const diverging = this.divergence(position);
    if (diverging) return { diverging };

    const { log, state } = replica;
    const { offset, deletedBelow } = position;
    const progress = this.progressOf(followerId);
    progress.noteFetch(offset);
    if (deletedBelow !== progress.deletedBelow) replica.notify();
    progress.deletedBelow = deletedBelow;
    const hasCaughtUp =
      offset >= replica.highWatermark && offset >= this.epochStartOffset && deletedBelow >= log.deletedBelow;
    if (hasCaughtUp && !state.isr.includes(followerId)) {
      // Its end is right, but someone may have deleted a segment before that.
      const from = highest(deletedBelow, log.logStartOffset);
      const missing = position.missingFrom(from);
      if (missing > 0n && missing > missingOffsets(log.segments, from)) return { isDefective: true };
      // It may soon be the only copy, so it takes over the promise of every flush so far.
      progress.joinsOnceFlushedBelow ??= replica.highWatermark;
      if (position.recoveryPoint < progress.joinsOnceFlushedBelow) return { mustFlush: true };
      this.services.alterIsr(replica, [...state.isr, followerId]);
      // That may have finished a move away from here, and the files may be gone.
      if (!this.isCurrent) return null;
    }
    if (this.advanceHighWatermark()) this.wakeFollowers();
    return this.readFor(offset);
  }

  /** Drops from the ISR the followers that have been behind for too long. */
  tick(elapsedMs: number, maxLagMs: number): void {
    const { replica } = this;
    const { isr } = replica.state;
    const kept = isr.filter(
      (id) =>
        id === replica.brokerId || this.progressOf(id).tick(elapsedMs, replica.log.logEndOffset) < maxLagMs,
    );
    if (kept.length < isr.length) this.services.alterIsr(replica, kept);
  }

  /** After a change to the ISR, the replicas or the topic's settings. */
  refresh(): void {
    // A follower that returns must say again how much it holds.
    for (const id of this.followers.keys()) {
      if (!this.replica.state.isr.includes(id)) this.followers.delete(id);
    }
    if (this.advanceHighWatermark()) this.wakeFollowers();
  }

  private readFor(offset: bigint): FollowerData {
    const { log, highWatermark } = this.replica;
    const { deletedBelow } = log;
    const from = highest(offset, deletedBelow);
    const range = { from, until: null, maxBytes: FOLLOWER_FETCH_BYTES, atLeastOneBatch: true };
    const slice = from < log.logEndOffset ? findSlice(log.segments, range) : null;
    const records = slice && readSlice(slice);
    // The log start may lie inside a batch, and lost files leave offsets that are in no segment.
    const first = records ? readBatchHeader(records).baseOffset : from;
    const resumesAt = highest(lowest(first, from), slice?.segment.baseOffset ?? 0n);
    const skip =
      resumesAt > offset ? { offset: resumesAt, epochBefore: log.epochs.epochAt(resumesAt - 1n) } : null;
    return { records, highWatermark, deletedBelow, skip };
  }

  private write<Result>(waitsForIsr: boolean, append: (log: PartitionLog) => Result): Result {
    if (!this.isCurrent) throw this.deposed();
    if (waitsForIsr && this.isUnderMinIsr) throw this.tooFewReplicas(ErrorCode.NOT_ENOUGH_REPLICAS);
    const result = this.replica.useLog(append);
    this.advanceHighWatermark();
    this.wakeFollowers();
    return result;
  }

  /** As in Kafka 4, it stands still while too few replicas are in sync, so what consumers see is always safe. */
  private advanceHighWatermark(): boolean {
    const { replica } = this;
    // A log whose truncation failed halfway may end before it thinks.
    if (this.isUnderMinIsr || replica.log.isHalfChanged) return false;
    let held = replica.log.logEndOffset;
    for (const id of replica.state.isr) {
      const offset = id === replica.brokerId ? held : (this.followers.get(id)?.logEndOffset ?? 0n);
      if (offset < held) held = offset;
    }
    if (held <= replica.highWatermark) return false;
    replica.highWatermark = held;
    replica.notify();
    return true;
  }

  private wakeFollowers(): void {
    const { replica } = this;
    for (const id of replica.state.replicas) if (id !== replica.brokerId) this.services.wake(replica, id);
  }

  private progressOf(followerId: number): FollowerProgress {
    const progress = this.followers.get(followerId) ?? new FollowerProgress();
    this.followers.set(followerId, progress);
    return progress;
  }

  private deposed(): Refusal {
    const { brokerId, name } = this.replica;
    return new Refusal(ErrorCode.NOT_LEADER_OR_FOLLOWER, `Broker ${brokerId} no longer leads ${name}.`);
  }

  private tooFewReplicas(code: ErrorCode): Refusal {
    const { name, state, minInSyncReplicas } = this.replica;
    return new Refusal(
      code,
      `${name} has ${state.isr.length} in sync, and min.insync.replicas is ${minInSyncReplicas}.`,
    );
  }
}
