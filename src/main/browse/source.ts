/** Records wherever they are kept. Paging, search and export know a source only through this. */
import type { Isolation, RecordId, RecordOutcome } from '../../shared/api/records/records.ts';
import type { BatchHeader } from '../format/record-batch.ts';

export interface RecordSource {
  /** How many reads are worth starting together, where each waits on a network. Files gain nothing by it. */
  readonly concurrency?: number;
  /** In order of partition: all of the topic's, or the one that is asked for. Not found if there is none. */
  extents(topic: string, partition?: number): Promise<PartitionExtent[]>;
  /** Whole batches from one end of a range: at least one, if there is any, and about `maxBytes` at most. */
  read(range: ReadRange): Promise<Chunk>;
  /** Of the first record whose timestamp is at or after this one; null if there is none. */
  offsetAtTime(topic: string, partition: number, timestamp: bigint): Promise<bigint | null>;
}

export interface PartitionExtent {
  partition: number;
  logStartOffset: bigint;
  lastStableOffset: bigint;
  highWatermark: bigint;
  logEndOffset: bigint;
  /** Null where the source has no files. */
  sizeBytes: number | null;
  /** A sentence, if this is not what a consumer would get now: say, because the partition is offline. */
  note: string | null;
  /** A remote partition that no leader answers for. Its offsets are unknown, and given as 0. */
  isUnavailable?: true;
}

/** Offsets `[from, until)`. */
export interface ReadRange {
  topic: string;
  partition: number;
  from: bigint;
  until: bigint;
  /** `older` reads the range's end, and `newer` its start. */
  direction: 'older' | 'newer';
  isolation: Isolation;
  maxBytes: number;
  /** One of many side by side. Each may bring a batch of any size, so the source may throw `ReadDeclined` instead. */
  isOptional?: boolean;
}

export class ReadDeclined extends Error {}

/** All that the isolation admits of offsets `[from, until)`, which is never empty unless the range was. */
export interface Chunk {
  from: bigint;
  until: bigint;
  /** Oldest first, in either direction. */
  batches: SourceBatch[];
  /** Read to find them, those left out included. */
  sizeBytes: number;
  /** Sentences on damage that was stepped over. */
  notes: string[];
}

export interface SourceBatch {
  header: BatchHeader;
  outcome: RecordOutcome;
  /** Null where the source has no files. */
  place: BatchPlace | null;
  /**
   * Its records' bytes, decompressed, so that a search can rule it out unparsed. This and `records` throw
   * `FormatError` where a sound checksum covers unsound records.
   */
  plainBytes(): Buffer;
  /** Those in the chunk's range. They are views of the batch, so copy what is kept or sent. */
  records(): SourceRecord[];
}

export interface BatchPlace {
  broker: number;
  /** In an opened path, the replica's folder. */
  folder?: string;
  /** A base offset. */
  segment: bigint;
  position: number;
}

export interface SourceRecord extends RecordId {
  timestamp: bigint;
  key: Buffer | null;
  value: Buffer | null;
  /** Keys are bytes, since nothing makes a producer send UTF-8. */
  headers: { key: Buffer; value: Buffer | null }[];
  batch: SourceBatch;
}

/** Where a reader with that isolation stops. */
export function readableEnd(extent: PartitionExtent, isolation: Isolation): bigint {
  return isolation === 'committed' ? extent.lastStableOffset : extent.logEndOffset;
}

export function isAdmitted(outcome: RecordOutcome, isolation: Isolation): boolean {
  return isolation === 'everything' || outcome === 'plain' || outcome === 'committed';
}

export function describeUnreadable(
  { topic, partition }: Pick<ReadRange, 'topic' | 'partition'>,
  { header }: SourceBatch,
  { message }: Error,
): string {
  return `The batch at ${topic}-${partition}@${header.baseOffset} cannot be read: ${message}.`;
}
