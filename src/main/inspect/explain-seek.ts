import type { FoundRecord, SeekExplanation, SeekTarget } from '../../shared/api/seek.ts';
import { BatchAttribute } from '../format/record-batch.ts';
import { recordAt } from '../format/records.ts';
import {
  findBatch,
  findRecordByTime,
  findRecordInBatch,
  type LookupSteps,
  newestTimestamp,
  type RecordLocation,
} from '../log/lookup.ts';
import type { PartitionReader } from './partition-reader.ts';
import { toPayload } from './payload.ts';

/** The largest time that a Date can print. */
const MAX_DATE_MS = 8_640_000_000_000_000n;

/** Runs the broker's own lookup, and reports each step. Payloads are cut at `maxPayloadBytes`. */
export function explainSeek(
  reader: PartitionReader,
  target: SeekTarget,
  maxPayloadBytes: number,
): SeekExplanation {
  const steps: LookupSteps = { segmentStep: null, timeIndexStep: null, indexStep: null, scanStep: null };
  const outcome =
    target.by === 'offset' ? byOffset(reader, target.offset, steps) : byTime(reader, target.timestamp, steps);
  if (typeof outcome === 'string') return { target, ...steps, record: null, reason: outcome };
  return { target, ...steps, record: describe(outcome, maxPayloadBytes), reason: null };
}

export function formatTimestamp(timestamp: bigint): string {
  return timestamp >= 0n && timestamp <= MAX_DATE_MS
    ? new Date(Number(timestamp)).toISOString()
    : String(timestamp);
}

/** The record, or the reason why there is none. */
function byOffset(
  { view, segments }: PartitionReader,
  offset: bigint,
  steps: LookupSteps,
): RecordLocation | string {
  const { logStartOffset, logEndOffset } = view;
  // This throws if the log only seems to end there, at damage.
  if (offset >= logEndOffset) segments.at(-1)?.tail();
  if (logStartOffset === logEndOffset) {
    return `The partition is empty. Its next record will get offset ${logEndOffset}.`;
  }
  if (offset < logStartOffset) {
    return `Offset ${offset} is before the start of the log, which begins at ${logStartOffset}. Older segments have been deleted.`;
  }
  if (offset >= logEndOffset) {
    return `Offset ${offset} is past the end of this log. The last offset is ${logEndOffset - 1n}.`;
  }

  const batch = findBatch(segments, offset, steps);
  const record = batch && findRecordInBatch(batch, offset);
  if (record?.offset !== offset) {
    const next = record ? ` The next record is at offset ${record.offset}.` : '';
    return `The log has a gap at offset ${offset}, as compaction leaves.${next}`;
  }
  return unlessControl(record);
}

function byTime(
  { view, segments }: PartitionReader,
  timestamp: bigint,
  steps: LookupSteps,
): RecordLocation | string {
  const record = findRecordByTime(segments, { timestamp, startOffset: view.logStartOffset }, steps);
  if (record) return unlessControl(record);
  if (view.logStartOffset === view.logEndOffset) return 'The partition is empty.';
  const newest = newestTimestamp(segments);
  if (newest < 0n) return 'The records of this partition have no timestamps.';
  return `No record is at or after ${formatTimestamp(timestamp)}. The newest is from ${formatTimestamp(newest)}.`;
}

function unlessControl(record: RecordLocation): RecordLocation | string {
  if (!(record.header.attributes & BatchAttribute.control)) return record;
  return `Offset ${record.offset} holds a control record, such as a transaction's marker, which consumers never see.`;
}

function describe({ segment, position, header, cursor }: RecordLocation, maxBytes: number): FoundRecord {
  const { offset, timestamp, key, value, headers } = recordAt(header, cursor);
  return {
    segment: segment.baseOffset,
    batchPosition: position,
    index: cursor.index,
    offset,
    timestamp,
    key: toPayload(key, maxBytes),
    value: toPayload(value, maxBytes),
    headers: headers.map((entry) => ({ key: entry.key, value: toPayload(entry.value, maxBytes) })),
  };
}
