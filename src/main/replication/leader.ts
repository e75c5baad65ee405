import type { Marker } from '../format/control-batch.ts';
import type { Batch } from '../format/record-batch.ts';
import type { EpochEnd } from '../log/leader-epochs.ts';
import { findSlice, readSlice } from '../log/log-slice.ts';
import type { AppendResult, PartitionLog } from '../log/partition-log.ts';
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
  sizeBytes: () => number;
}

export type FollowerReply =
  { diverging: EpochEnd } | { isDefective: true } | { records: Buffer | null; highWatermark: bigint };

export interface LeaderServices {
  /** Takes effect before it returns, unless it cannot be recorded. */
  alterIsr(replica: Replica, isr: number[]): void;
  /** Ends that follower's long poll. */
  wake(replica: Replica, followerId: number): void;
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
    return this.write(waitsForIsr, (log) => log.appendAsLeader(batch, this.epoch, origin));
  }

  /** Ends a producer's transaction here, and returns the end offset to await. */
  appendMarker(marker: Marker): bigint {
    return this.write(true, (log) => log.appendMarker(marker, this.epoch));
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
  serveFollower(followerId: number, position: FollowerPosition): FollowerReply {
    const { replica } = this;
    const diverging = this.divergence(position);
    if (diverging) return { diverging };

    const { offset } = position;
    this.progressOf(followerId).noteFetch(offset);
    const { isr } = replica.state;
    if (!isr.includes(followerId) && offset >= replica.highWatermark && offset >= this.epochStartOffset) {
      // Its end is right, but someone may have deleted a segment before that.
      if (position.sizeBytes() < replica.log.bytesBefore(offset)) return { isDefective: true };
      this.services.alterIsr(replica, [...isr, followerId]);
      // That may have finished a move away from here, and the files may be gone.
      if (!this.isCurrent) return { records: null, highWatermark: replica.highWatermark };
    }
    if (this.advanceHighWatermark()) this.wakeFollowers();

    const range = { from: offset, until: null, maxBytes: FOLLOWER_FETCH_BYTES, atLeastOneBatch: true };
    const slice = offset < replica.log.logEndOffset ? findSlice(replica.log.segments, range) : null;
    return { records: slice && readSlice(slice), highWatermark: replica.highWatermark };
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
    if (this.isUnderMinIsr) return false;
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
