import type { FoundRecord, SeekExplanation, SeekTarget } from '../../shared/api/seek.ts';
import { isControl } from '../format/record-batch.ts';
import { recordAt } from '../format/records.ts';
import {
  batchesFrom,
  findBatch,
  findRecordByTime,
  findRecordInBatch,
  type LookupSteps,
  newestTimestamp,
  type RecordLocation,
} from '../log/lookup.ts';
import type { PartitionReader } from './partition-reader.ts';
import { toPayload } from './payload.ts';
import { findTransactions } from './transactions.ts';
import { judge, type Judgement } from './verdict.ts';

/** The largest time that a Date can print. */
const MAX_DATE_MS = 8_640_000_000_000_000n;

type Miss = Judgement & { nextOffset?: bigint | null };

/** Runs the broker's own lookup, and reports each step. Payloads are cut at `maxPayloadBytes`. */
export function explainSeek(
  reader: PartitionReader,
  target: SeekTarget,
  maxPayloadBytes: number,
): SeekExplanation {
  const steps: LookupSteps = { segmentStep: null, timeIndexStep: null, indexStep: null, scanStep: null };
  const outcome =
    target.by === 'offset' ? byOffset(reader, target.offset, steps) : byTime(reader, target.timestamp, steps);
  const nothing = { target, ...steps, record: null, transaction: null, nextOffset: null };
  if ('verdict' in outcome) return { ...nothing, ...outcome };
  const [transaction = null] = findTransactions(reader, [outcome.header]);
  const judged = { ...nothing, transaction, ...judge(reader.view, outcome, transaction) };
  if (isControl(outcome.header)) return { ...judged, nextOffset: nextRecord(reader, outcome.offset + 1n) };
  return { ...judged, record: describe(outcome, maxPayloadBytes) };
}

export function formatTimestamp(timestamp: bigint): string {
  return timestamp >= 0n && timestamp <= MAX_DATE_MS
    ? new Date(Number(timestamp)).toISOString()
    : String(timestamp);
}

function byOffset(reader: PartitionReader, offset: bigint, steps: LookupSteps): RecordLocation | Miss {
  const { view, segments } = reader;
  const { logStartOffset, logEndOffset } = view;
  // This throws if the log only seems to end there, at damage.
  if (offset >= logEndOffset) segments.at(-1)?.tail();
  const empty = `The partition is empty. Its next record will get offset ${logEndOffset}.`;
  if (offset < logStartOffset) {
    const rest = logStartOffset === logEndOffset ? empty : `The log now begins at ${logStartOffset}.`;
    const reason = `Offset ${offset} has been deleted, by retention or on request. ${rest}`;
    return { verdict: 'deleted', reason, nextOffset: nextRecord(reader, logStartOffset) };
  }
  if (logStartOffset === logEndOffset) return { verdict: 'past-end', reason: empty };
  if (offset >= logEndOffset) {
    return {
      verdict: 'past-end',
      reason: `Offset ${offset} is past the end of this log. The last offset is ${logEndOffset - 1n}.`,
    };
  }

  const batch = findBatch(segments, offset, steps);
  const record = batch && findRecordInBatch(batch, offset);
  if (record?.offset === offset) return record;
  const nextOffset = nextRecord(reader, offset);
  const next = nextOffset === null ? 'No record follows it.' : `The next record is at offset ${nextOffset}.`;
  return {
    verdict: 'compacted',
    reason: `The log has a gap at offset ${offset}, as compaction leaves. ${next}`,
    nextOffset,
  };
}

function byTime(
  { view, segments }: PartitionReader,
  timestamp: bigint,
  steps: LookupSteps,
): RecordLocation | Miss {
  const record = findRecordByTime(segments, { timestamp, startOffset: view.logStartOffset }, steps);
  if (record) return record;
  const miss = (reason: string): Miss => ({ verdict: 'past-end', reason });
  if (view.logStartOffset === view.logEndOffset) return miss('The partition is empty.');
  const newest = newestTimestamp(segments, view.logStartOffset);
  if (newest < 0n) return miss('No record of this partition has a timestamp.');
  return miss(
    `No record is at or after ${formatTimestamp(timestamp)}. The newest is from ${formatTimestamp(newest)}.`,
  );
}

function nextRecord({ segments }: PartitionReader, from: bigint): bigint | null {
  for (const batch of batchesFrom(segments, from)) {
    const record = batch.header.recordCount > 0 && !isControl(batch.header) && findRecordInBatch(batch, from);
    if (record) return record.offset;
  }
  return null;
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
