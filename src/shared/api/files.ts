import type { LogFileName } from '../log-file-name.ts';

export type Compression = 'none' | 'gzip' | 'snappy' | 'lz4' | 'zstd';

export interface ReplicaFiles {
  directory: string;
  /** Changes when segments are truncated, deleted or compacted, after which byte positions mean nothing. */
  generation: number;
  logStartOffset: bigint;
  highWatermark: bigint;
  logEndOffset: bigint;
  /** Oldest first; the last is the active segment. Empty for a log directory, and for a lone file that is no segment. */
  segments: SegmentSummary[];
  /** Snapshots, checkpoints, leftovers and whatever else is in the folder. None of it counts in the log. */
  otherFiles: OtherFile[];
}

export interface OtherFile extends LogFileName {
  name: string;
  sizeBytes: number;
  /** What it is read as: a run of batches, fixed-size entries, lines of text, or only bytes. */
  form: 'batches' | 'entries' | 'lines' | 'bytes';
}

export interface SegmentSummary {
  baseOffset: bigint;
  /** Exclusive: the next segment's base offset, or the log end. */
  endOffset: bigint;
  sizeBytes: number;
  indexEntries: number;
  timeIndexEntries: number;
  missingIndexes: ('index' | 'timeindex')[];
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

/** The rows of a file's batch list cover it without a gap. */
export type BatchRow = BatchSummary | DamagedStretch;

interface Stretch {
  position: number;
  sizeBytes: number;
  compression: Compression;
  /** Whether an `.index` entry points at it. */
  indexed: boolean;
  /** Null outside a transaction, and for a marker that compaction has emptied. */
  transaction: BatchTransaction | null;
}

/** In message formats 0 and 1, a message, or the compressed wrapper of several. */
export interface BatchSummary extends Stretch {
  damage: null;
  magic: number;
  baseOffset: bigint;
  /** Inclusive. */
  lastOffset: bigint;
  /** Null for a wrapper that was not opened. `baseOffset` is then only its last offset. */
  recordCount: number | null;
  maxTimestamp: bigint;
}

export interface DamagedStretch extends Stretch {
  damage: {
    /** `unused` and `torn` end the file, as preallocation and an unfinished write leave them. */
    kind: 'damaged' | 'torn' | 'unused';
    /** What is wrong and which offsets it costs, in sentences. */
    message: string;
    /** The offsets between its readable neighbours; `until` is exclusive, and null where nothing follows. */
    from: bigint;
    until: bigint | null;
  };
}

export interface BatchTransaction {
  producerId: bigint;
  /** `unknown` if no broker can be asked, no abort is listed, and the search for a marker gave up. */
  outcome: 'committed' | 'aborted' | 'open' | 'unknown';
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
  batches: BatchRow[];
  /** The segment's size when it was read: more follows if the last batch ends before this. */
  segmentBytes: number;
}

/** The start of a key or value. `bytes` is shorter than `length` when the rest was left out. */
export interface Payload {
  bytes: Uint8Array;
  length: number;
  /** It holds a secret that was not asked for, so `bytes` is empty. */
  isHidden?: true;
}

/** Stands for each byte of a secret that was not asked for. */
export const HIDDEN_BYTE = -1;
export type ShownBytes = Uint8Array | number[];

export type FieldValue =
  | { kind: 'number'; value: bigint; /** Such as "none" for a producer id of -1. */ meaning?: string }
  | { kind: 'timestamp'; value: bigint }
  | { kind: 'checksum'; stored: number; computed: number }
  | { kind: 'payload'; value: Payload | null }
  | { kind: 'text'; value: string };

export interface Field extends ByteRange {
  /** Kafka's name for it. */
  name: string;
  value: FieldValue;
  /** Set, from 1, on what was decoded from the key or value before it, whose range it shares. */
  depth?: number;
}

export type BatchDetail = BatchRow & BatchContent;

export interface BatchContent {
  /** The header's fields in file order, with positions in the file. Of damage: what its bytes claim, if anything. */
  fields: Field[];
  /** The size of the records once decompressed; null when they are stored plain or cannot be read. */
  decompressedBytes: number | null;
  /** How many records can be listed: `recordCount`, unless there is a `problem`. */
  readableRecords: number;
  problem: string | null;
  /** Whether the file is of KRaft's metadata, so that some of its bytes may be hidden. */
  mayHoldSecrets: boolean;
}

/** Positions are in the `.log` file for a plain batch, and in the decompressed bytes otherwise. */
export interface RecordDetail extends ByteRange {
  /** Its place in the batch, from 0. */
  index: number;
  offset: bigint;
  timestamp: bigint;
  key: Payload | null;
  value: Payload | null;
  /** In a few words, for a record that Kafka itself wrote: its type and what it is about. */
  summary: string | null;
  /** Every field in stored order, from `length` to the last header, covering the record without gaps. */
  fields: Field[];
}

/** The shape of a file of entries or of lines. */
export interface FileOutline {
  sizeBytes: number;
  /** What comes before the entries. */
  header: Field[];
  /** The entries in use, or the lines. */
  count: number;
  /** The entry or line that holds the byte that was asked about, in use or not; -1 if none does. */
  slotAtByte: number;
  /** Something ordinary that is worth knowing, such as preallocated slots. */
  note: string | null;
  problem: string | null;
}

export interface FileEntry extends ByteRange {
  fields: Field[];
}

/** Its range includes the line ending. */
export interface TextLine extends ByteRange {
  text: Payload;
  meaning: string | null;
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
