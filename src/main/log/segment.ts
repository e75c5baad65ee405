import type { AbortedTransaction } from '../../shared/api/files.ts';
import { MAX_RELATIVE_OFFSET } from '../format/index-entry.ts';
import { type Batch, type BatchHeader, NO_TIMESTAMP } from '../format/record-batch.ts';
import type { System } from '../system/system.ts';
import type { LocatedBatch } from './batch-scanner.ts';
import { nextGeneration } from './generation.ts';
import type { LogConfig } from './log-config.ts';
import { type SegmentExtent, SegmentReader } from './segment-reader.ts';

/** A segment that can be written. */
export class Segment extends SegmentReader {
  private bytesSinceIndexEntry = 0;
  private lastIndexedTimestamp: bigint | undefined;
  private knownFirstTimestamp: bigint | undefined;
  private touched: { sizeBytes: number; atMs: number } | undefined;

  static create(system: System, directory: string, baseOffset: bigint): Segment {
    const extent = { baseOffset, sizeBytes: 0, indexEntries: 0, timeIndexEntries: 0, abortedTransactions: 0 };
    const segment = new Segment(system, directory, extent);
    // The .log comes last, because it alone makes the segment exist at the next start.
    for (const file of segment.files.toReversed()) system.disk.writeFile(file.path, '');
    return segment;
  }

  constructor(
    private readonly system: System,
    directory: string,
    extent: SegmentExtent,
    stage = '',
  ) {
    super(system.files, directory, { ...extent, generation: nextGeneration() }, stage);
  }

  /** The first batch's largest. */
  firstTimestamp(): bigint {
    if (this.sizeBytes === 0) return NO_TIMESTAMP;
    return (this.knownFirstTimestamp ??= this.scan().next()?.header.maxTimestamp ?? NO_TIMESTAMP);
  }

  /** When it was first seen at its present size: the age of a segment whose records have no timestamps. */
  touchedAtMs(): number {
    const { sizeBytes } = this;
    if (this.touched?.sizeBytes !== sizeBytes) this.touched = { sizeBytes, atMs: this.system.clock.nowMs() };
    return this.touched.atMs;
  }

  /** Whether this batch has to start a new segment. `ageMs` stands in where batches have no timestamps. */
  isFullFor(header: BatchHeader, config: LogConfig, roll: { jitter: number; ageMs: () => bigint }): boolean {
    if (header.lastOffset - this.baseOffset > MAX_RELATIVE_OFFSET) return true;
    if (this.sizeBytes === 0) return false;
    const { offsetIndex, timeIndex } = this;
    const segmentMs = Math.min(
      Number(config.segmentMs),
      config.compact ? Number(config.maxCompactionLagMs) : Infinity,
    );
    const maxAgeMs = segmentMs - roll.jitter * Math.min(Number(config.segmentJitterMs), segmentMs);
    const first = this.firstTimestamp();
    return (
      this.sizeBytes + header.sizeBytes > config.segmentBytes ||
      (first >= 0n ? header.maxTimestamp - first : roll.ageMs()) > maxAgeMs ||
      (offsetIndex.entryCount + 1) * offsetIndex.entryBytes > config.segmentIndexBytes ||
      // The time index keeps one slot for its closing entry.
      (timeIndex.entryCount + 2) * timeIndex.entryBytes > config.segmentIndexBytes
    );
  }

  /** After a failure, `truncate` must take back whatever was written. */
  append(
    { header, bytes }: Batch,
    indexIntervalBytes: number,
    aborted: AbortedTransaction | null = null,
  ): void {
    const position = this.sizeBytes;
    this.log.write(bytes, position);
    this.index({ position, header }, indexIntervalBytes);
    this.writeIndexes();
    if (aborted) this.indexAborted(aborted);
    this.sizeBytes += bytes.length;
    this.lastAppended = { position, header };
  }

  /** Kafka 4's rule: a batch is indexed when more than the interval lies between it and the last one that was. */
  index({ position, header }: LocatedBatch, indexIntervalBytes: number): void {
    const tail = this.tail();
    tail.endOffset = header.lastOffset + 1n;
    if (header.maxTimestamp > tail.newest.timestamp) {
      tail.newest = { timestamp: header.maxTimestamp, offset: header.lastOffset };
    }
    if (this.bytesSinceIndexEntry > indexIntervalBytes) {
      this.offsetIndex.add({ offset: header.lastOffset, position });
      this.indexNewestTimestamp();
      this.bytesSinceIndexEntry = 0;
    }
    this.bytesSinceIndexEntry += header.sizeBytes;
  }

  indexAborted(aborted: AbortedTransaction): void {
    const { transactionIndex } = this;
    if (transactionIndex.entryCount === 0) this.system.disk.writeFile(transactionIndex.file.path, '');
    transactionIndex.add(aborted);
    transactionIndex.write();
  }

  writeIndexes(): void {
    // Time first: a reader takes the last time entry to cover everything up to the last offset entry.
    this.timeIndex.write();
    this.offsetIndex.write();
  }

  /** Makes the time index end with the segment's largest timestamp. */
  seal(): void {
    this.indexNewestTimestamp();
    try {
      this.writeIndexes();
    } finally {
      this.lastIndexedTimestamp = undefined;
    }
  }

  /** Empties the indexes, so that `index` can rebuild them from the first batch. */
  resetIndexes(): void {
    this.offsetIndex.entryCount = this.timeIndex.entryCount = this.transactionIndex.entryCount = 0;
    this.trimTransactionIndex();
    this.offsetIndex.trim();
    this.timeIndex.trim();
    this.forget();
    this.knownTail = {
      endOffset: this.baseOffset,
      newest: { timestamp: NO_TIMESTAMP, offset: this.baseOffset },
    };
  }

  /** Removes the batch at `position`, whose first offset is `offset`, and all after it. */
  truncate(position: number, offset: bigint): void {
    this.sizeBytes = position;
    this.generation = nextGeneration();
    this.forget();
    this.offsetIndex.narrow((entry) => entry.position < position);
    this.timeIndex.narrow((entry) => entry.offset < offset);
    this.transactionIndex.narrow((entry) => entry.lastOffset < offset);
    try {
      this.offsetIndex.trim();
      this.timeIndex.trim();
      this.trimTransactionIndex();
    } finally {
      // Recovery rebuilds an index, but would take a refused batch for a stored one.
      this.log.truncate(position);
    }
  }

  private trimTransactionIndex(): void {
    const { transactionIndex } = this;
    if (transactionIndex.entryCount > 0) return transactionIndex.trim();
    transactionIndex.file.close();
    this.system.disk.remove(transactionIndex.file.path);
  }

  private indexNewestTimestamp(): void {
    const { newest } = this.tail();
    this.lastIndexedTimestamp ??= this.timeIndex.last()?.timestamp ?? NO_TIMESTAMP;
    if (newest.timestamp <= this.lastIndexedTimestamp) return;
    this.timeIndex.add(newest);
    this.lastIndexedTimestamp = newest.timestamp;
  }

  private forget(): void {
    this.bytesSinceIndexEntry = 0;
    this.lastAppended = undefined;
    this.knownTail = this.lastIndexedTimestamp = this.knownFirstTimestamp = undefined;
  }
}
