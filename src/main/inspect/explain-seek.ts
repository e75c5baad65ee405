import type { SeekExplanation, SeekTarget } from '../../shared/api/seek.ts';
import { isControl } from '../format/record-batch.ts';
import {
  batchesFrom,
  findBatch,
  findRecordByTime,
  findRecordInBatch,
  type LookupSteps,
  newestTimestamp,
  type RecordLocation,
} from '../log/lookup.ts';
import { openBatch } from './opened-batch.ts';
import type { PartitionReader } from './partition-reader.ts';
import { findObstacles, reviewSteps } from './seek-obstacles.ts';
import { findTransactions } from './transactions.ts';
import { judge, type Judgement } from './verdict.ts';

/** The largest time that a Date can print. */
const MAX_DATE_MS = 8_640_000_000_000_000n;

type Miss = Judgement & { nextOffset?: bigint | null; damage?: SeekExplanation['damage'] };

export interface SeekOptions {
  /** Keys, values and headers are cut here. */
  maxPayloadBytes: number;
  showSecrets?: boolean;
}

/** Runs the broker's own lookup, and reports each step. */
export function explainSeek(
  reader: PartitionReader,
  target: SeekTarget,
  options: SeekOptions,
): SeekExplanation {
  const steps: LookupSteps = { segmentStep: null, timeIndexStep: null, indexStep: null, scanStep: null };
  for (const segment of reader.segments) segment.passedDamage.clear();
  const outcome =
    target.by === 'offset' ? byOffset(reader, target.offset, steps) : byTime(reader, target.timestamp, steps);
  const notes = reviewSteps(reader, steps);
  if (!('damage' in outcome)) {
    notes.push(...findObstacles(reader).map(({ message }) => `The scan stepped over damage in ${message}`));
  }
  const nothing = {
    target,
    ...steps,
    notes,
    record: null,
    transaction: null,
    nextOffset: null,
    damage: null,
  };
  if ('verdict' in outcome) return { ...nothing, ...outcome };
  const [transaction = null] = findTransactions(reader, [outcome.header]);
  const judged = { ...nothing, transaction, ...judge(reader.view, outcome, transaction) };
  if (isControl(outcome.header)) return { ...judged, nextOffset: nextRecord(reader, outcome.offset + 1n) };
  const { position, index } = outcome;
  const segment = reader.segment(outcome.segment.baseOffset);
  const found = openBatch(segment, position, options.showSecrets).found(index, options.maxPayloadBytes);
  return { ...judged, record: { segment: segment.baseOffset, batchPosition: position, ...found } };
}

export function formatTimestamp(timestamp: bigint): string {
  return timestamp >= 0n && timestamp <= MAX_DATE_MS
    ? new Date(Number(timestamp)).toISOString()
    : String(timestamp);
}

function byOffset(reader: PartitionReader, offset: bigint, steps: LookupSteps): RecordLocation | Miss {
  const { view, segments } = reader;
  const { logStartOffset, logEndOffset } = view;
  if (segments.length === 0) {
    return { verdict: 'past-end', reason: 'There is no segment here, so only a position can be sought.' };
  }
  if (offset >= logEndOffset) {
    // The log may only seem to end there, at damage.
    findBatch(segments, logEndOffset);
    const hidden = hiddenByDamage(reader, offset);
    if (hidden) return hidden;
  }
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
  const hidden = hiddenByDamage(reader, offset);
  const nextOffset = nextRecord(reader, offset);
  if (hidden) return { ...hidden, nextOffset };
  const next = nextOffset === null ? 'No record follows it.' : `The next record is at offset ${nextOffset}.`;
  return {
    verdict: 'compacted',
    reason: `The log has a gap at offset ${offset}, as compaction leaves. ${next}`,
    nextOffset,
  };
}

function hiddenByDamage(reader: PartitionReader, offset: bigint): Miss | null {
  const obstacle = findObstacles(reader).find(
    ({ damage: { kind, from, until } }) =>
      kind === 'damaged' && from <= offset && offset < (until ?? Infinity),
  );
  if (!obstacle) return null;
  const { segment, position, message } = obstacle;
  return {
    verdict: 'damaged',
    reason: `Offset ${offset} cannot be read. ${message}`,
    damage: { segment: segment.baseOffset, position },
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
