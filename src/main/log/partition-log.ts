import { dirname } from 'node:path';
import { buildMarker, type Marker, readMarker } from '../format/control-batch.ts';
import {
  assignOffsets,
  type Batch,
  BatchAttribute,
  type BatchHeader,
  NO_TIMESTAMP,
} from '../format/record-batch.ts';
import type { System } from '../system/system.ts';
import { Flusher } from './flusher.ts';
import { LeaderEpochs } from './leader-epochs.ts';
import type { LogConfig } from './log-config.ts';
import { findBatch } from './lookup.ts';
import { ProducerSnapshots } from './producer-snapshots.ts';
import { type AppendOrigin, ProducerState } from './producer-state.ts';
import { loadLog, type LogContents, type OpenOptions } from './recovery.ts';
import { restoreProducers } from './replay.ts';
import { Segment } from './segment.ts';
import { truncateSegments } from './truncate.ts';
import { validateBatch } from './validate-batch.ts';

/** Kafka's "never", and anything as far off as makes no difference. */
const MAX_FLUSH_DELAY_MS = 2 ** 31;

export interface AppendResult {
  baseOffset: bigint;
  /** Exclusive. */
  endOffset: bigint;
  /** -1 unless the topic stamps its records. */
  logAppendTime: bigint;
}

/** One replica's folder: its segments, and the producer state and leader epochs that derive from them. */
export class PartitionLog {
  /** Oldest first; never empty. */
  readonly segments: Segment[];
  producers: ProducerState;
  readonly epochs: LeaderEpochs;
  logEndOffset: bigint;

  private active: Segment;
  private readonly flusher: Flusher;
  private readonly snapshots: ProducerSnapshots;
  private activeSinceMs = 0;
  /** The share of `segment.jitter.ms` that the active segment drew. */
  private jitter = 0;
  /** Whether a clean stop has anything to save. */
  private changed: boolean;

  /** Starts a log in an empty folder. */
  static create(system: System, directory: string, config: LogConfig): PartitionLog {
    const contents = {
      segments: [Segment.create(system, directory, 0n)],
      producers: new ProducerState(),
      snapshots: new ProducerSnapshots(system, directory, []),
      epochs: new LeaderEpochs(system, directory),
      unsynced: [],
    };
    return new PartitionLog(system, directory, config, contents, 0n);
  }

  static async open(system: System, directory: string, options: OpenOptions): Promise<PartitionLog> {
    const contents = await loadLog(system, directory, options);
    return new PartitionLog(system, directory, options.config, contents, options.recoveryPoint);
  }

  private constructor(
    private readonly system: System,
    readonly directory: string,
    public config: LogConfig,
    contents: LogContents,
    recoveryPoint: bigint | null,
  ) {
    const active = contents.segments.at(-1);
    if (!active) throw new Error(`${directory} was opened without a segment.`);
    ({ segments: this.segments, producers: this.producers, epochs: this.epochs } = contents);
    this.active = active;
    this.logEndOffset = active.tail().endOffset;
    this.snapshots = contents.snapshots;
    this.changed = contents.unsynced.length > 0;
    const trusted =
      recoveryPoint === null || recoveryPoint > this.logEndOffset ? this.logEndOffset : recoveryPoint;
    this.flusher = new Flusher(system, trusted, () => this.logEndOffset);
    // A log that has never been flushed may not yet be in its parent's listing on the device.
    const folders = trusted === 0n ? [directory, dirname(directory)] : [];
    for (const path of [...contents.unsynced, ...folders]) this.flusher.touch(path);
    this.startRollClock();
  }

  get logStartOffset(): bigint {
    return (this.segments[0] ?? this.active).baseOffset;
  }

  get recoveryPoint(): bigint {
    return this.flusher.recoveryPoint;
  }

  get sizeBytes(): number {
    return this.segments.reduce((sum, segment) => sum + segment.sizeBytes, 0);
  }

  /** The size of the batches below `offset`. */
  bytesBefore(offset: bigint): number {
    const next = offset < this.logEndOffset ? findBatch(this.segments, offset) : null;
    if (!next) return this.sizeBytes;
    const earlier = this.segments.filter(({ baseOffset }) => baseOffset < next.segment.baseOffset);
    return earlier.reduce((sum, segment) => sum + segment.sizeBytes, next.position);
  }

  /** Whether `flush.messages` wants a flush before the last append is acknowledged. */
  get isFlushDue(): boolean {
    return this.logEndOffset - this.recoveryPoint >= this.config.flushMessages;
  }

  /** Validates a producer's batch and gives it the next offsets. A retry gets its first answer again. */
  appendAsLeader(produced: Batch, leaderEpoch: number, origin: AppendOrigin = 'client'): AppendResult {
    const batch = validateBatch(produced, this.config, this.system.clock.nowMs(), origin);
    const { header } = batch;
    const stamped = (header.attributes & BatchAttribute.logAppendTime) !== 0;
    const original = this.producers.check(header, origin);
    if (original) {
      const { lastOffset, offsetDelta, timestamp } = original;
      const logAppendTime = stamped ? timestamp : NO_TIMESTAMP;
      return { baseOffset: lastOffset - BigInt(offsetDelta), endOffset: lastOffset + 1n, logAppendTime };
    }
    assignOffsets(batch, this.logEndOffset, leaderEpoch);
    this.append(batch);
    const logAppendTime = stamped ? header.maxTimestamp : NO_TIMESTAMP;
    return { baseOffset: header.baseOffset, endOffset: this.logEndOffset, logAppendTime };
  }

  /** Ends a producer's transaction here, and returns the log's new end. */
  appendMarker(marker: Marker, leaderEpoch: number): bigint {
    this.producers.checkMarker(marker);
    const batch = buildMarker(marker, BigInt(this.system.clock.nowMs()));
    assignOffsets(batch, this.logEndOffset, leaderEpoch);
    this.append(batch);
    return this.logEndOffset;
  }

  /** Stores a batch that has its offsets. When this returns, the operating system has the bytes. */
  append(batch: Batch): void {
    const { header } = batch;
    const { config, flusher } = this;
    if (flusher.failure) throw flusher.failure;
    if (header.baseOffset < this.logEndOffset) {
      throw new Error(
        `Offset ${header.baseOffset} cannot follow ${this.logEndOffset - 1n} in ${this.directory}.`,
      );
    }
    const marker = readMarker(batch);
    this.changed = true;
    // Only a follower whose leader has lost segments meets a gap. Recovery would take one inside a segment for damage.
    const skips = header.baseOffset > this.logEndOffset && !config.compact;
    if (skips || this.active.isFullFor(header, config, { jitter: this.jitter, ageMs: this.activeAgeMs })) {
      this.roll(header.baseOffset);
    }
    try {
      if (header.partitionLeaderEpoch > this.epochs.latest) this.beginEpoch(header);
      this.active.append(batch, config.indexIntervalBytes, this.producers.abortedBy(header, marker));
    } catch (error) {
      this.epochs.truncate(this.logEndOffset);
      throw error;
    }
    this.logEndOffset = header.lastOffset + 1n;
    this.producers.apply(header, marker);
    flusher.touch(this.active.log.path);
    if (config.flushMs < MAX_FLUSH_DELAY_MS) flusher.flushWithin(config.flushMs);
  }

  /** Removes the batch that holds `offset` and all after it, as a follower must when its leader lacks them. */
  truncateTo(offset: bigint, highWatermark = 0n): void {
    try {
      if (offset < this.logEndOffset) this.truncateFiles(offset, highWatermark);
    } catch (error) {
      // Half done, the files and what is known of them disagree, and only recovery can mend that.
      this.flusher.fail(error);
      throw error;
    }
  }

  flush(): Promise<void> {
    return this.flusher.flush();
  }

  /** Leaves the files so that the next start can trust them unread. */
  async close(): Promise<void> {
    try {
      if (this.changed) {
        this.sealActive(this.logEndOffset);
        await this.flush();
      }
    } finally {
      await this.abandon();
    }
  }

  /** Lets go of the files at once, writing nothing: for a crash, or before a delete. */
  abandon(): Promise<void> {
    for (const segment of this.segments) segment.close();
    return this.flusher.stop();
  }

  private truncateFiles(offset: bigint, highWatermark: bigint): void {
    const { segments, flusher } = this;
    this.changed = true;
    const segment = truncateSegments(this.system.disk, segments, this.snapshots, offset);
    this.active = segment;
    this.logEndOffset = segment.tail().endOffset;
    flusher.rewind(this.logEndOffset);
    this.producers = restoreProducers(this.snapshots, segments, { offset: this.logEndOffset, highWatermark });
    this.epochs.truncate(this.logEndOffset);
    this.epochs.save();
    for (const path of [segment.log.path, this.epochs.path, this.directory]) flusher.touch(path);
  }

  private roll(baseOffset: bigint): void {
    this.sealActive(baseOffset);
    const next = Segment.create(this.system, this.directory, baseOffset);
    this.active.close();
    this.segments.push(next);
    this.active = next;
    this.startRollClock();
    this.flusher.flushInBackground();
  }

  private sealActive(snapshotOffset: bigint): void {
    this.active.seal();
    const snapshot = this.snapshots.save(snapshotOffset, this.producers);
    for (const { path } of this.active.files) this.flusher.touch(path);
    this.flusher.touch(snapshot);
    this.flusher.touch(this.directory);
  }

  /** The checkpoint goes first: an epoch without batches is dropped at the next start, but not the reverse. */
  private beginEpoch({ partitionLeaderEpoch, baseOffset }: BatchHeader): void {
    this.epochs.observe(partitionLeaderEpoch, baseOffset);
    this.epochs.save();
    this.flusher.touch(this.epochs.path);
    this.flusher.touch(this.directory);
  }

  private startRollClock(): void {
    this.jitter = this.system.random();
    this.activeSinceMs = this.system.clock.nowMs();
  }

  private readonly activeAgeMs = (): bigint => BigInt(this.system.clock.nowMs() - this.activeSinceMs);
}
