import type { JobProgress } from '../../../shared/api/jobs.ts';
import { FormatError } from '../../format/format-error.ts';
import { bisect } from '../../log/bisect.ts';
import { type Patience, patiently } from '../patience.ts';
import {
  describeUnreadable,
  type ReadRange,
  type RecordSource,
  type SourceBatch,
  type SourceRecord,
} from '../source.ts';
import { ReadAhead } from './read-ahead.ts';
import type { Span } from './spans.ts';

/** Small at first, so that every partition soon shows something. */
const FIRST_READ_BYTES = 32 * 1024;
/** Where each read is a round trip, it is larger, and the next partitions' first reads go with it. */
const FIRST_REMOTE_READ_BYTES = 256 * 1024;
const MAX_AHEAD_BYTES = 4 * 1024 * 1024;
const GUESSED_RECORD_BYTES = 512;
const MAX_READ_BYTES = 1024 * 1024;
/** Each read of files ends with a question to the cluster's thread, so a few partitions share this much instead. */
const MAX_SHARED_READ_BYTES = 8 * 1024 * 1024;
/** What one step unpacks, however well its batches were compressed. So few records are collected while young. */
const MAX_STEP_BYTES = 256 * 1024;
const RECORD_OVERHEAD_BYTES = 300;
const MAX_NOTES = 50;

type Course = Pick<ReadRange, 'isolation' | 'direction'>;

/** Reads spans, and keeps account of how far it is and of what it could not read. */
export class Scan {
  /** Whether it has stepped over anything that could not be read. */
  hasMetDamage = false;
  private readonly counts = { scannedRecords: 0, scannedBytes: 0 };
  private plannedOffsets = 0n;
  private readOffsets = 0n;
  private readonly noted = new Set<string>();
  private untold: string[] = [];
  private planned: readonly Span[] = [];
  private ahead: ReadAhead;

  constructor(
    private readonly source: RecordSource,
    private readonly patience: Patience,
  ) {
    this.ahead = new ReadAhead(source);
  }

  /** Each sentence is told once. */
  readonly note = (sentence: string): void => {
    if (this.noted.has(sentence) || this.noted.size > MAX_NOTES) return;
    this.noted.add(sentence);
    const isLast = this.noted.size > MAX_NOTES;
    this.untold.push(isLast ? `More than these ${MAX_NOTES} places could not be read in full.` : sentence);
  };

  takeNotes(): string[] {
    const notes = this.untold;
    this.untold = [];
    return notes;
  }

  plan(spans: readonly Span[]): void {
    this.plannedOffsets = spans.reduce((sum, { from, until }) => sum + until - from, 0n);
    this.readOffsets = 0n;
    this.planned = spans;
    this.ahead = new ReadAhead(this.source);
  }

  progress(records: number): JobProgress {
    const { plannedOffsets, readOffsets } = this;
    const fraction = plannedOffsets > 0n ? Number(readOffsets) / Number(plannedOffsets) : 1;
    return { ...this.counts, records, fraction };
  }

  /** A step's records, oldest first; the steps go in `direction`. A batch that `isRuledOut` is only counted. */
  async *read(
    span: Span,
    course: Course,
    isRuledOut?: (batch: SourceBatch) => boolean,
  ): AsyncGenerator<SourceRecord[]> {
    const { topic, partition, picked } = span;
    const isForward = course.direction === 'newer';
    let { from, until } = span;
    const readsAhead = this.readAheadFrom(span, course);
    const share = readsAhead ? 0 : Math.floor(MAX_SHARED_READ_BYTES / (this.planned.length + 1));
    const largestBytes = Math.max(MAX_READ_BYTES, share);
    for (let maxBytes = readsAhead ? FIRST_REMOTE_READ_BYTES : FIRST_READ_BYTES; from < until;) {
      const offsetsLeft = until - from;
      if (picked) {
        const lastBelow = (bound: bigint): number =>
          bisect(picked.length, (at) => (picked[at] ?? 0n) < bound);
        from = picked[lastBelow(from) + 1] ?? until;
        until = (picked[lastBelow(until)] ?? -1n) + 1n;
      }
      if (from >= until) {
        this.readOffsets += offsetsLeft;
        return;
      }
      const range = { ...course, topic, partition, from, until, maxBytes };
      const chunk = await patiently(this.patience, () => this.ahead.read(range));
      if (!picked) maxBytes = Math.min(4 * maxBytes, largestBytes);
      if (isForward) from = chunk.until;
      else until = chunk.from;
      if (readsAhead && from < until) this.ahead.start({ ...range, from, until, maxBytes });
      chunk.notes.forEach(this.note);
      this.hasMetDamage ||= chunk.notes.length > 0;
      let step: SourceRecord[][] = [];
      let stepBytes = 0;
      for (const batch of isForward ? chunk.batches : chunk.batches.toReversed()) {
        if (stepBytes > MAX_STEP_BYTES) {
          yield (isForward ? step : step.toReversed()).flat();
          [step, stepBytes] = [[], 0];
        }
        const isWhole = batch.header.baseOffset >= chunk.from && batch.header.lastOffset < chunk.until;
        const records = this.open(span, batch, isWhole ? isRuledOut : undefined);
        for (const { key, value } of records) {
          stepBytes += RECORD_OVERHEAD_BYTES + (key?.length ?? 0) + (value?.length ?? 0);
        }
        step.push(records);
      }
      this.readOffsets += offsetsLeft - (until - from);
      this.counts.scannedBytes += chunk.sizeBytes;
      yield (isForward ? step : step.toReversed()).flat();
    }
  }

  /** Starts the first reads of this planned span and those after it, unless that is done. False where nothing is gained. */
  private readAheadFrom(span: Span, course: Course): boolean {
    const { concurrency } = this.source;
    if (!concurrency || span.picked) return false;
    const place = this.planned.findIndex(
      ({ topic, partition }) => partition === span.partition && topic === span.topic,
    );
    if (place < 0) return false;
    const firstRead = (next: Span): ReadRange => ({ ...next, ...course, maxBytes: FIRST_REMOTE_READ_BYTES });
    if (this.ahead.has(firstRead(span))) return true;
    let guessedBytes = 0;
    for (const next of this.planned.slice(place, place + concurrency)) {
      this.ahead.start(firstRead(next));
      guessedBytes += Math.min(
        FIRST_REMOTE_READ_BYTES,
        Number(next.until - next.from) * GUESSED_RECORD_BYTES,
      );
      if (guessedBytes >= MAX_AHEAD_BYTES) break;
    }
    return true;
  }

  private open(span: Span, batch: SourceBatch, isRuledOut?: (batch: SourceBatch) => boolean): SourceRecord[] {
    try {
      const records = isRuledOut?.(batch) ? null : batch.records();
      if (batch.outcome !== 'marker') {
        this.counts.scannedRecords += records?.length ?? batch.header.recordCount;
      }
      return records ?? [];
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      this.note(describeUnreadable(span, batch, error));
      this.hasMetDamage = true;
      return [];
    }
  }
}
