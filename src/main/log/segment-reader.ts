import { join, sep } from 'node:path';
import type { AbortedTransaction, OffsetIndexEntry, TimeIndexEntry } from '../../shared/api/files.ts';
import { parseSegmentFileName, segmentFileName } from '../../shared/segment-file-name.ts';
import { offsetIndexLayout, timeIndexLayout, transactionIndexLayout } from '../format/index-entry.ts';
import { NO_TIMESTAMP } from '../format/record-batch.ts';
import type { Disk } from '../system/disk.ts';
import type { CachedFile, FileCache } from '../system/file-cache.ts';
import { BatchScanner, type LocatedBatch } from './batch-scanner.ts';
import { NO_GENERATION } from './generation.ts';
import { SparseIndex } from './sparse-index.ts';

/** How much of each of a segment's files is valid. Plain data, so it can cross threads. */
export interface SegmentExtent {
  baseOffset: bigint;
  sizeBytes: number;
  indexEntries: number;
  timeIndexEntries: number;
  abortedTransactions: number;
  generation?: number;
}

type SegmentFileKind = 'log' | 'index' | 'timeindex' | 'txnindex';

export interface SegmentTail {
  /** The offset after the last batch. */
  endOffset: bigint;
  /** The largest timestamp, and the last offset of the first batch that has it. */
  newest: TimeIndexEntry;
}

/** The read side of a segment: a `.log` and its indexes. */
export class SegmentReader {
  readonly baseOffset: bigint;
  sizeBytes: number;
  generation: number;
  readonly log: CachedFile;
  readonly offsetIndex: SparseIndex<OffsetIndexEntry>;
  readonly timeIndex: SparseIndex<TimeIndexEntry>;
  /** Its file exists only once it has an entry. */
  readonly transactionIndex: SparseIndex<AbortedTransaction>;
  /** Known only to the broker that has appended it. */
  lastAppended: LocatedBatch | undefined;
  protected knownTail: SegmentTail | undefined;

  /** `stage` is the further suffix of files that are not yet part of the log. */
  constructor(files: FileCache, directory: string, extent: SegmentExtent, stage = '') {
    const { baseOffset } = extent;
    const file = (suffix: SegmentFileKind): CachedFile =>
      files.file(directory + sep + segmentFileName(baseOffset, suffix) + stage);
    this.baseOffset = baseOffset;
    this.sizeBytes = extent.sizeBytes;
    this.generation = extent.generation ?? NO_GENERATION;
    this.log = file('log');
    this.offsetIndex = new SparseIndex(file('index'), offsetIndexLayout, baseOffset, extent.indexEntries);
    this.timeIndex = new SparseIndex(file('timeindex'), timeIndexLayout, baseOffset, extent.timeIndexEntries);
    this.transactionIndex = new SparseIndex(
      file('txnindex'),
      transactionIndexLayout,
      baseOffset,
      extent.abortedTransactions,
    );
  }

  get files(): CachedFile[] {
    const { log, offsetIndex, timeIndex, transactionIndex } = this;
    return [
      log,
      offsetIndex.file,
      timeIndex.file,
      ...(transactionIndex.entryCount > 0 ? [transactionIndex.file] : []),
    ];
  }

  extent(): SegmentExtent {
    return {
      baseOffset: this.baseOffset,
      sizeBytes: this.sizeBytes,
      indexEntries: this.offsetIndex.entryCount,
      timeIndexEntries: this.timeIndex.entryCount,
      abortedTransactions: this.transactionIndex.entryCount,
      generation: this.generation,
    };
  }

  /** `expectedBytes` are read at once. */
  scan(position = 0, expectedBytes = 0): BatchScanner {
    return new BatchScanner(this.log, position, this.sizeBytes, expectedBytes);
  }

  /** A broker wrote or rebuilt its indexes, so it trusts them and needs no more. The inspector overrides these three. */
  confirms(_entry: TimeIndexEntry): boolean {
    return true;
  }

  /** Where to scan from for an offset, given that the index leads to `position`. */
  skipToOffset(position: number, _offset: bigint): number {
    return position;
  }

  /** The offset to look from for a time, given that the time index leads to `offset`. */
  skipToTime(offset: bigint, _timestamp: bigint): bigint {
    return offset;
  }

  /** Found on first use, from the last index entries and the few batches after them. Throws `LogDamage`. */
  tail(): SegmentTail {
    if (this.knownTail) return this.knownTail;
    const indexed = this.timeIndex.last();
    const tail = {
      endOffset: this.baseOffset,
      newest: indexed ?? { timestamp: NO_TIMESTAMP, offset: this.baseOffset },
    };
    const start = indexed ? (this.offsetIndex.last()?.position ?? 0) : 0;
    const scanner = this.scan(start);
    if (start < 0 || (start > 0 && start >= this.sizeBytes)) {
      throw scanner.damage(start, 'the index points here, outside the file');
    }
    for (let batch = scanner.next(); batch; batch = scanner.next()) {
      const { lastOffset, maxTimestamp } = batch.header;
      tail.endOffset = lastOffset + 1n;
      if (maxTimestamp > tail.newest.timestamp) tail.newest = { timestamp: maxTimestamp, offset: lastOffset };
    }
    return (this.knownTail = tail);
  }

  close(): void {
    for (const file of this.files) file.close();
    // A write that failed has opened it without adding an entry.
    this.transactionIndex.file.close();
  }
}

/** The offsets that a folder's files of one kind are named after, ascending. */
export function listOffsets(names: readonly string[], suffix: 'log' | 'snapshot'): bigint[] {
  return names.toSorted().flatMap((name) => parseSegmentFileName(name, suffix) ?? []);
}

/** A segment's extent as its file sizes give it. `whole` is false if an index is missing or torn. */
export function measureSegment(
  disk: Disk,
  directory: string,
  baseOffset: bigint,
): SegmentExtent & { whole: boolean } {
  const size = (suffix: SegmentFileKind): number | null =>
    disk.size(join(directory, segmentFileName(baseOffset, suffix)));
  const indexEntries = (size('index') ?? NaN) / offsetIndexLayout.entryBytes;
  const timeIndexEntries = (size('timeindex') ?? NaN) / timeIndexLayout.entryBytes;
  const abortedTransactions = (size('txnindex') ?? 0) / transactionIndexLayout.entryBytes;
  return {
    baseOffset,
    sizeBytes: size('log') ?? 0,
    indexEntries: Math.floor(indexEntries) || 0,
    timeIndexEntries: Math.floor(timeIndexEntries) || 0,
    abortedTransactions: Math.floor(abortedTransactions),
    whole: [indexEntries, timeIndexEntries, abortedTransactions].every(Number.isInteger),
  };
}
