import { dirname, join } from 'node:path';
import { highest, lowest } from '../../shared/offsets.ts';
import { readMarker } from '../format/control-batch.ts';
import { PARTITION_METADATA } from '../format/identity.ts';
import { MAX_RELATIVE_OFFSET } from '../format/index-entry.ts';
import type { Batch } from '../format/record-batch.ts';
import { goneError } from '../system/disk.ts';
import type { System } from '../system/system.ts';
import { Chores } from './chores.ts';
import { Flusher } from './flusher.ts';
import { nextGeneration } from './generation.ts';
import { LeaderEpochs } from './leader-epochs.ts';
import type { LogConfig } from './log-config.ts';
import { findBatch } from './lookup.ts';
import { ProducerSnapshots } from './producer-snapshots.ts';
import { ProducerState } from './producer-state.ts';
import { loadLog, type LogContents, type OpenOptions } from './recovery.ts';
import { restoreProducers } from './replay.ts';
import { Segment } from './segment.ts';
import { SegmentFiles } from './segment-files.ts';
import { startOver, truncateSegments } from './truncate.ts';

/** Kafka's "never", and anything as far off as makes no difference. */
const MAX_FLUSH_DELAY_MS = 2 ** 31;
/** How long appends go on without a look at whether their file is still in its place. */
const PLACE_CHECK_MS = 10;

/** The records below `endOffset` came from a snapshot, or from another cluster's files, at that time. */
export interface Restored {
  atMs: number;
  endOffset: bigint;
}

/** One replica's folder: its segments, and the producer state and leader epochs that derive from them. */
export class PartitionLog {
  /** Oldest first; never empty. */
  readonly segments: Segment[];
  config: LogConfig;
  producers: ProducerState;
  readonly epochs: LeaderEpochs;
  logEndOffset: bigint;
  active: Segment;
  /** The log start that retention or a client has set. A first segment that begins later means lost files. */
  deletedBelow: bigint;
  /** The cleaner's point. */
  cleanedBelow: bigint;
  /** When compaction can next drop a tombstone or a marker; undefined until it has looked. */
  nextDeleteHorizon: bigint | null | undefined;
  restored: Restored = { atMs: 0, endOffset: 0n };
  generation = nextGeneration();
  /** Set with `failure` when even a read could give the wrong records. */
  isHalfChanged = false;
  readonly files: SegmentFiles;
  /** Called before the first write, and before the first after a truncation. It may refuse by throwing. */
  beforeGrowing: () => void = () => {};

  private readonly flusher: Flusher;
  private readonly snapshots: ProducerSnapshots;
  private activeSinceMs = 0;
  /** The share of `segment.jitter.ms` that the active segment drew. */
  private jitter = 0;
  /** Whether a clean stop has anything to save. */
  private changed: boolean;
  private isGrowing = false;
  private placeCheckedAtMs = -Infinity;

  /** Starts a log in an empty folder. */
  static create(system: System, directory: string, config: LogConfig): PartitionLog {
    const contents = {
      segments: [Segment.create(system, directory, 0n)],
      producers: new ProducerState(),
      snapshots: new ProducerSnapshots(system, directory, []),
      epochs: new LeaderEpochs(system, directory),
      unsynced: [],
    };
    return new PartitionLog(system, directory, new Chores(system), contents, { config, recoveryPoint: 0n });
  }

  static async open(system: System, directory: string, options: OpenOptions): Promise<PartitionLog> {
    const chores = new Chores(system);
    const names = new SegmentFiles(system, directory, chores).tidy(options.deletedBelow ?? 0n);
    return new PartitionLog(
      system,
      directory,
      chores,
      await loadLog(system, directory, names, options),
      options,
    );
  }

  private constructor(
    readonly system: System,
    readonly directory: string,
    readonly chores: Chores,
    contents: LogContents,
    { config, recoveryPoint, deletedBelow = 0n, cleanedBelow = 0n }: OpenOptions,
  ) {
    const active = contents.segments.at(-1);
    if (!active) throw new Error(`${directory} was opened without a segment.`);
    ({ segments: this.segments, producers: this.producers, epochs: this.epochs } = contents);
    this.active = active;
    this.logEndOffset = active.tail().endOffset;
    this.config = config;
    this.deletedBelow = lowest(deletedBelow, this.logEndOffset);
    this.cleanedBelow = lowest(cleanedBelow, active.baseOffset);
    this.files = new SegmentFiles(system, directory, chores);
    this.snapshots = contents.snapshots;
    this.changed = contents.unsynced.length > 0;
    const trusted =
      recoveryPoint === null || recoveryPoint > this.logEndOffset ? this.logEndOffset : recoveryPoint;
    this.flusher = new Flusher(system, trusted, () => this.logEndOffset);
    // A log that has never been flushed may not yet be in its parent's listing on the device.
    const names = trusted === 0n ? [join(directory, PARTITION_METADATA), directory, dirname(directory)] : [];
    for (const path of [...contents.unsynced, ...names]) this.flusher.touch(path);
    this.startRollClock();
  }

  get logStartOffset(): bigint {
    return highest(this.deletedBelow, (this.segments[0] ?? this.active).baseOffset);
  }

  /** From here on, the log is as it was written. */
  get firstDirtyOffset(): bigint {
    return highest(this.cleanedBelow, this.logStartOffset);
  }

  get hasSegmentsBelowStart(): boolean {
    const [first = this.active, second] = this.segments;
    return (
      first.baseOffset < this.deletedBelow && (second?.baseOffset ?? this.logEndOffset) <= this.deletedBelow
    );
  }

  get recoveryPoint(): bigint {
    return this.flusher.recoveryPoint;
  }

  /** Set once the files and what is known of them may disagree. Only opening the log again mends that. */
  get failure(): Error | null {
    return this.flusher.failure;
  }

  get isGone(): boolean {
    return this.system.disk.size(this.active.log.path) === null;
  }

  /** Whether segments are missing or short, as while its folder is being copied back. */
  get lacksBytes(): boolean {
    if (this.isHalfChanged) return false;
    const kept = this.segments.slice(
      Math.max(
        0,
        this.segments.findLastIndex(({ baseOffset }) => baseOffset <= this.deletedBelow),
      ),
    );
    return kept.some(({ log, sizeBytes }) => (this.system.disk.size(log.path) ?? -1) < sizeBytes);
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

  /** When the record at `offset` began to age. A restored one is no older than its restore, or it might go at once. */
  agedFrom(timestamp: bigint, offset: bigint): bigint {
    const { atMs, endOffset } = this.restored;
    return offset < endOffset ? highest(timestamp, BigInt(atMs)) : timestamp;
  }

  /** Whether `flush.messages` wants a flush before the last append is acknowledged. */
  get isFlushDue(): boolean {
    return this.logEndOffset - this.recoveryPoint >= this.config.flushMessages;
  }

  /** Stores a batch that has its offsets. When this returns, the operating system has the bytes. */
  append(batch: Batch): void {
    const { header } = batch;
    const { config, flusher } = this;
    this.prepareToGrow();
    if (header.baseOffset < this.logEndOffset) {
      throw new Error(
        `Offset ${header.baseOffset} cannot follow ${this.logEndOffset - 1n} in ${this.directory}.`,
      );
    }
    const marker = readMarker(batch);
    if (this.active.isFullFor(header, config, { jitter: this.jitter, ageMs: this.activeAgeMs })) {
      // Across a gap that compaction left, too, a segment begins where the last one ends.
      this.roll(
        header.lastOffset - this.logEndOffset > MAX_RELATIVE_OFFSET ? header.baseOffset : this.logEndOffset,
      );
    }
    const position = this.active.sizeBytes;
    try {
      if (header.partitionLeaderEpoch > this.epochs.latest) {
        this.beginEpoch(header.partitionLeaderEpoch, header.baseOffset);
      }
      this.active.append(batch, config.indexIntervalBytes, this.producers.abortedBy(header, marker));
      if (this.checkPlace()) this.placeCheckedAtMs = this.system.clock.nowMs();
    } catch (error) {
      this.epochs.truncate(this.logEndOffset);
      try {
        this.active.truncate(position, header.baseOffset);
      } catch {
        this.fail(error);
      }
      throw error;
    }
    this.logEndOffset = header.lastOffset + 1n;
    this.producers.apply(header, marker);
    flusher.touch(this.active.log.path);
    if (config.flushMs < MAX_FLUSH_DELAY_MS) flusher.flushWithin(config.flushMs);
  }

  /** Removes the batch that holds `offset` and all after it, as a follower must when its leader lacks them. */
  truncateTo(offset: bigint, highWatermark = 0n): void {
    if (offset < this.logEndOffset) this.changeSegments(() => this.truncateFiles(offset, highWatermark));
  }

  /** Starts a new segment, unless the active one is empty and would get the same name. */
  roll(baseOffset = this.logEndOffset): void {
    if (baseOffset === this.active.baseOffset) return;
    this.prepareToGrow();
    this.sealActive(baseOffset);
    const next = Segment.create(this.system, this.directory, baseOffset);
    this.active.close();
    this.segments.push(next);
    this.active = next;
    this.logEndOffset = baseOffset;
    this.startRollClock();
    this.flusher.flushInBackground();
  }

  /** Goes on at `offset`, as a follower must once its leader has deleted what would come next. */
  restartAt(offset: bigint, epochBefore: number): void {
    this.changeSegments(() => {
      this.snapshots.removeWhere(() => true);
      this.producers = new ProducerState();
      this.roll(offset);
      if (epochBefore > this.epochs.latest) this.beginEpoch(epochBefore, offset - 1n);
    });
  }

  /** Deletes up to `limit` of the segments that lie wholly below the log start, or below `until`. */
  trim(limit: number, until = this.deletedBelow): void {
    const { segments, deletedBelow, epochs } = this;
    // Only once the others have gone, since a full disk has no room for a new segment before that.
    if (segments.length === 1 && deletedBelow === this.logEndOffset) this.roll();
    const count = segments.findLastIndex(({ baseOffset }) => baseOffset <= until);
    if (count <= 0) return;
    this.chores.interrupt();
    // Oldest first, and forgotten only once gone: a file that is held open stops this, and nothing else.
    this.beginChange();
    for (const segment of segments.slice(0, Math.min(count, limit))) {
      segment.close();
      this.files.remove(segment.baseOffset);
      segments.shift();
    }
    this.forgetSnapshotsBelow((segments[0] ?? this.active).baseOffset);
    if (epochs.trim(deletedBelow)) this.saveEpochs();
  }

  /** A snapshot is of use only while every batch after it is still there. */
  forgetSnapshotsBelow(offset: bigint): void {
    this.snapshots.removeWhere((snapshot) => snapshot < offset);
  }

  /** `cleaned` has its `.swap` files. */
  replaceSegments(replaced: readonly Segment[], cleaned: Segment): void {
    const { segments } = this;
    const place = segments.findIndex(({ baseOffset }) => baseOffset === cleaned.baseOffset);
    this.changeSegments(() => {
      for (const segment of segments.splice(place, replaced.length, cleaned)) segment.close();
      this.files.finishSwap(
        cleaned.baseOffset,
        replaced.map(({ baseOffset }) => baseOffset),
      );
    });
  }

  flush(): Promise<void> {
    return this.flusher.flush();
  }

  requireReadable(): void {
    if (this.isHalfChanged && this.failure) throw this.failure;
  }

  fail(error: unknown): void {
    this.flusher.fail(error);
  }

  /** Leaves the files so that the next start can trust them unread. */
  async close(): Promise<void> {
    try {
      this.chores.interrupt();
      void this.chores.stop();
      if (this.failure) throw this.failure;
      if (this.changed) {
        this.sealActive(this.logEndOffset);
        await this.flush();
      }
    } finally {
      await this.abandon();
    }
  }

  /** Lets go of the files at once, writing nothing: for a crash, or before a delete. */
  async abandon(): Promise<void> {
    for (const segment of this.segments) segment.close();
    await Promise.all([this.chores.stop(), this.flusher.stop()]);
  }

  private prepareToGrow(): void {
    if (this.failure) throw this.failure;
    // A shorter file in its place, once reopened, would be filled up with zeros.
    this.checkPlace();
    if (!this.isGrowing) this.beforeGrowing();
    this.isGrowing = this.changed = true;
  }

  /** A descriptor outlives its file's name, and what is written through it then is lost. False if no check was due. */
  private checkPlace(): boolean {
    const { clock, disk } = this.system;
    if (Math.abs(clock.nowMs() - this.placeCheckedAtMs) < PLACE_CHECK_MS) return false;
    const { log, sizeBytes } = this.active;
    if (disk.size(log.path) === sizeBytes) return true;
    const error = goneError(log.path);
    this.fail(error);
    throw error;
  }

  private beginChange(): void {
    if (this.failure) throw this.failure;
    this.changed = true;
    this.generation = nextGeneration();
  }

  private changeSegments(change: () => void): void {
    this.beginChange();
    try {
      change();
    } catch (error) {
      // Half done, the files and what is known of them disagree, and only recovery can mend that.
      this.fail(error);
      this.isHalfChanged = true;
      throw error;
    }
  }

  private truncateFiles(offset: bigint, highWatermark: bigint): void {
    const { segments, flusher } = this;
    this.chores.interrupt();
    // What was deleted or compacted away for the sake of records that are now lost has to be copied again.
    const startsOver = offset < this.firstDirtyOffset;
    const segment = startsOver
      ? startOver(this.system, this.directory, segments, this.snapshots)
      : truncateSegments(this.system.disk, segments, this.snapshots, offset);
    this.active = segment;
    this.logEndOffset = segment.tail().endOffset;
    this.deletedBelow = lowest(this.deletedBelow, this.logEndOffset);
    this.cleanedBelow = lowest(this.cleanedBelow, segment.baseOffset);
    flusher.rewind(this.logEndOffset);
    this.isGrowing = false;
    this.producers = restoreProducers(this.snapshots, segments, { offset: this.logEndOffset, highWatermark });
    this.epochs.truncate(this.logEndOffset);
    this.epochs.save();
    for (const path of [segment.log.path, this.epochs.path, this.directory]) flusher.touch(path);
  }

  private sealActive(snapshotOffset: bigint): void {
    this.active.seal();
    const snapshot = this.snapshots.save(snapshotOffset, this.producers);
    for (const { path } of this.active.files) this.flusher.touch(path);
    this.flusher.touch(snapshot);
    this.flusher.touch(this.directory);
  }

  /** The checkpoint goes first: an epoch without batches is dropped at the next start, but not the reverse. */
  private beginEpoch(epoch: number, startOffset: bigint): void {
    this.epochs.observe(epoch, startOffset);
    this.saveEpochs();
  }

  private saveEpochs(): void {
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
