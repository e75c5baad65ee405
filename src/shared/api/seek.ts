import type { BatchTransaction, OffsetIndexEntry, Payload, TimeIndexEntry } from './files.ts';

export type SeekTarget = { by: 'offset'; offset: bigint } | { by: 'time'; timestamp: bigint };

/** What a lookup really did. A step that it never reached is null. */
export interface SeekExplanation {
  target: SeekTarget;
  segmentStep: SegmentStep | null;
  /** Only when seeking by time: it yields the offset that `indexStep` then looks up. */
  timeIndexStep: IndexStep<TimeIndexEntry> | null;
  indexStep: IndexStep<OffsetIndexEntry> | null;
  scanStep: ScanStep | null;
  record: FoundRecord | null;
  verdict: SeekVerdict;
  /** The verdict in a sentence or two; null when it is `visible`. */
  reason: string | null;
  /** What the lookup had to work around: a missing or wrong index, or damage. */
  notes: string[];
  /** The stretch that hides the target, when the verdict is `damaged`. */
  damage: { segment: bigint; position: number } | null;
  /** Of the batch that holds the record or the marker. */
  transaction: BatchTransaction | null;
  /** Where the next record is, when there is none at the target. */
  nextOffset: bigint | null;
}

/** With these there is a record: every consumer gets it, or some do not (yet). */
type FoundVerdict = 'visible' | 'aborted' | 'open' | 'held-back' | 'unreplicated';
type AbsentVerdict = 'deleted' | 'compacted' | 'marker' | 'past-end' | 'damaged';
export type SeekVerdict = FoundVerdict | AbsentVerdict;

export interface SegmentStep {
  segmentCount: number;
  /** The places in the segment list that were compared, in order; the last 64 at most. */
  probes: number[];
  place: number;
  baseOffset: bigint;
}

export interface IndexStep<Entry> {
  entryCount: number;
  /** The entries that were compared, in order. */
  probes: { slot: number; entry: Entry }[];
  /** The last entry at or below the target; null when there is none, and the scan starts at byte 0. */
  found: { slot: number; entry: Entry } | null;
  /** The entry that the search ended at, if the log shows it to be wrong. `found` is then null. */
  rejected?: { slot: number; entry: Entry };
  /** There is no such file. */
  isMissing?: true;
}

export interface ScanStep {
  startPosition: number;
  batchCount: number;
  /** The batches whose headers were read, in order; the last 64 at most. */
  batches: { position: number; sizeBytes: number; baseOffset: bigint; lastOffset: bigint }[];
}

export interface FoundRecord {
  /** The base offset of its segment. */
  segment: bigint;
  batchPosition: number;
  /** Its place in the batch, from 0. */
  index: number;
  offset: bigint;
  timestamp: bigint;
  key: Payload | null;
  value: Payload | null;
  headers: { key: string; value: Payload | null }[];
  /** As `RecordDetail` has it. */
  summary: string | null;
}
