export type Compression = 'none' | 'gzip' | 'snappy' | 'lz4' | 'zstd';

export interface ReplicaFiles {
  directory: string;
  /** Changes when segments are truncated, deleted or compacted, after which byte positions mean nothing. */
  generation: number;
  logStartOffset: bigint;
  highWatermark: bigint;
  logEndOffset: bigint;
  /** Oldest first; the last is the active segment. */
  segments: SegmentSummary[];
  /** Snapshots, checkpoints and whatever else is in the folder. */
  otherFiles: { name: string; sizeBytes: number; kind: 'text' | 'binary' }[];
}

export interface SegmentSummary {
  baseOffset: bigint;
  /** Exclusive: the next segment's base offset, or the log end. */
  endOffset: bigint;
  sizeBytes: number;
  indexEntries: number;
  timeIndexEntries: number;
  /** Entries in its `.txnindex`, which exists only if there are any. */
  abortedTransactions: number;
  /** As the replica's, for this segment alone. */
  generation: number;
}

/** Bytes `[start, start + length)`. */
export interface ByteRange {
  start: number;
  length: number;
}

export interface BatchSummary {
  position: number;
  sizeBytes: number;
  baseOffset: bigint;
  /** Inclusive. */
  lastOffset: bigint;
  recordCount: number;
  maxTimestamp: bigint;
  compression: Compression;
  /** Whether an `.index` entry points at it. */
  indexed: boolean;
  /** Null outside a transaction, and for a marker that compaction has emptied. */
  transaction: BatchTransaction | null;
}

export interface BatchTransaction {
  producerId: bigint;
  outcome: 'committed' | 'aborted' | 'open';
  /** Whether this batch is the marker itself. */
  isMarker: boolean;
  /** Null while it is open, and for a commit marker that is too far on to look for. */
  marker: MarkerPlace | null;
}

export interface MarkerPlace {
  offset: bigint;
  /** The base offset of its segment. */
  segment: bigint;
  position: number;
  coordinatorEpoch: number;
}

/** Offsets that compaction has left without a record; `until` is exclusive. */
export interface OffsetGap {
  from: bigint;
  until: bigint;
  /** Fewer than the span where several gaps, and the records between them, are shown as one. */
  missing: bigint;
}

export interface BatchPage {
  /** In file order, without gaps. Empty only for an empty segment. */
  batches: BatchSummary[];
  /** The segment's size when it was read: more follows if the last batch ends before this. */
  segmentBytes: number;
  /** Set when the bytes after the last batch are not a batch. */
  damage: { position: number; message: string } | null;
}

/** The start of a key or value. `bytes` is shorter than `length` when the rest was left out. */
export interface Payload {
  bytes: Uint8Array;
  length: number;
}

export type FieldValue =
  | { kind: 'number'; value: bigint; /** Such as "none" for a producer id of -1. */ meaning?: string }
  | { kind: 'timestamp'; value: bigint }
  | { kind: 'checksum'; stored: number; computed: number }
  | { kind: 'payload'; value: Payload | null };

export interface Field extends ByteRange {
  /** Kafka's name for it. */
  name: string;
  value: FieldValue;
}

export interface BatchDetail extends BatchSummary {
  /** The 13 header fields in file order, with positions in the `.log` file. */
  fields: Field[];
  /** The size of the records once decompressed; null when they are stored plain or cannot be read. */
  decompressedBytes: number | null;
  /** How many records can be listed: `recordCount`, unless there is a `problem`. */
  readableRecords: number;
  problem: string | null;
}

/** Positions are in the `.log` file for a plain batch, and in the decompressed bytes otherwise. */
export interface RecordDetail extends ByteRange {
  /** Its place in the batch, from 0. */
  index: number;
  offset: bigint;
  timestamp: bigint;
  key: Payload | null;
  value: Payload | null;
  /** Every field in stored order, from `length` to the last header, covering the record without gaps. */
  fields: Field[];
}

export interface OffsetIndexEntry {
  /** Absolute; the file stores it less the segment's base offset. */
  offset: bigint;
  position: number;
}

export interface TimeIndexEntry {
  timestamp: bigint;
  /** Absolute; the file stores it less the segment's base offset. */
  offset: bigint;
}

/** An entry of a `.txnindex`, which belongs to the segment that holds the abort marker. */
export interface AbortedTransaction {
  producerId: bigint;
  firstOffset: bigint;
  /** The marker's. */
  lastOffset: bigint;
  /** Every transaction that began below this offset had ended with this one. */
  lastStableOffset: bigint;
}
