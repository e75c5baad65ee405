import { dirname } from 'node:path';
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
import { ProducerSnapshots } from './producer-snapshots.ts';
import { ProducerState } from './producer-state.ts';
import { loadLog, type LogContents, type OpenOptions } from './recovery.ts';
import { Segment } from './segment.ts';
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
  readonly producers: ProducerState;
  readonly epochs: LeaderEpochs;
  logEndOffset: bigint;

  private active: Segment;
  private readonly flusher: Flusher;
  private readonly snapshots: ProducerSnapshots;
  private activeSinceMs = 0;
  private maxSegmentAgeMs = 0n;
  /** Whether a clean stop has anything to save. */
  private changed: boolean;

  /** Starts a log in an empty folder. */
  static create(system: System, directory: string, config: LogConfig): PartitionLog {
    const contents = {
      segments: [Segment.create(system, directory, 0n)],
      producers: new ProducerState(),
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
    readonly config: LogConfig,
    contents: LogContents,
    recoveryPoint: bigint | null,
  ) {
    const active = contents.segments.at(-1);
    if (!active) throw new Error(`${directory} was opened without a segment.`);
    ({ segments: this.segments, producers: this.producers, epochs: this.epochs } = contents);
    this.active = active;
    this.logEndOffset = active.tail().endOffset;
    this.snapshots = new ProducerSnapshots(system, directory);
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

  /** Whether `flush.messages` wants a flush before the last append is acknowledged. */
  get isFlushDue(): boolean {
    return this.logEndOffset - this.recoveryPoint >= this.config.flushMessages;
  }

  /** Validates a producer's batch and gives it the next offsets. A retry gets its first answer again. */
  appendAsLeader(produced: Batch, leaderEpoch: number): AppendResult {
    const batch = validateBatch(produced, this.config, this.system.clock.nowMs());
    const { header } = batch;
    const stamped = (header.attributes & BatchAttribute.logAppendTime) !== 0;
    const original = this.producers.check(header);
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
    this.changed = true;
    const roll = { maxAgeMs: this.maxSegmentAgeMs, ageMs: this.activeAgeMs };
    if (this.active.isFullFor(header, config, roll)) this.roll(header.baseOffset);
    if (header.partitionLeaderEpoch > this.epochs.latest) this.beginEpoch(header);
    this.active.append(batch, config.indexIntervalBytes);
    this.logEndOffset = header.lastOffset + 1n;
    this.producers.apply(header);
    flusher.touch(this.active.log.path);
    if (config.flushMs < MAX_FLUSH_DELAY_MS) flusher.flushWithin(config.flushMs);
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
    this.epochs.truncate(baseOffset);
    this.epochs.observe(partitionLeaderEpoch, baseOffset);
    try {
      this.epochs.save();
    } catch (error) {
      this.epochs.truncate(baseOffset);
      throw error;
    }
    this.flusher.touch(this.epochs.path);
    this.flusher.touch(this.directory);
  }

  private startRollClock(): void {
    const { segmentMs, segmentJitterMs } = this.config;
    const maxJitterMs = Number(segmentJitterMs < segmentMs ? segmentJitterMs : segmentMs);
    this.maxSegmentAgeMs = segmentMs - BigInt(Math.floor(this.system.random() * maxJitterMs));
    this.activeSinceMs = this.system.clock.nowMs();
  }

  private readonly activeAgeMs = (): bigint => BigInt(this.system.clock.nowMs() - this.activeSinceMs);
}
