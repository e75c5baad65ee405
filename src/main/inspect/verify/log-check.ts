import type { Checked } from '../../../shared/api/health.ts';
import { describeOffsets } from '../../../shared/health-text.ts';
import { capitalised, countOf } from '../../../shared/text.ts';
import { isControl, isTransactional, MAGIC } from '../../format/record-batch.ts';
import { markerOf } from '../walk/contents.ts';
import type { Kept, LogWalk } from '../walk/log-walk.ts';
import { isRecovered, type SegmentContext } from './broker-state.ts';
import type { Findings } from './findings.ts';
import { type IndexCheck, OffsetIndexCheck, TimeIndexCheck } from './index-checks.ts';
import { reportLost } from './lost-bytes.ts';
import { TransactionIndexCheck } from './transaction-index-check.ts';

const MAX_OPEN_TRANSACTIONS = 100_000;

interface Place {
  path: string;
  position: number;
  offset: bigint;
}

/** Checks one log's segments in order, with their indexes, and then what spans them: gaps and transactions. */
export class LogCheck {
  /** After the last offset that is accounted for, be it readable or lost. */
  endOffset: bigint | null = null;
  endsInDamage = false;
  endsInControlBatch = false;
  private readonly open = new Map<bigint, Place>();
  private hasUntracked = false;
  private firstGap: Place | null = null;
  private gapCount = 0;
  private gapOffsets = 0n;

  constructor(
    private readonly findings: Findings,
    private readonly checked: Checked,
    private readonly walk: LogWalk,
  ) {}

  /** Returns whether the segment has a batch of the current format, and so was written with a time index. */
  async check(context: SegmentContext, isBeingReplaced = false): Promise<boolean> {
    const { findings, checked } = this;
    const { segment, indexes, broker } = context;
    const { path } = segment.file;
    const base = segment.baseOffset ?? 0n;
    const { index, timeindex, txnindex } = indexes;
    const aborts = txnindex && findings.attempt(txnindex.path, () => new TransactionIndexCheck(txnindex));
    const checks: IndexCheck[] = [
      index && findings.attempt(index.path, () => new OffsetIndexCheck(index, base)),
      timeindex && findings.attempt(timeindex.path, () => new TimeIndexCheck(timeindex, base)),
      aborts,
    ].filter((check) => !!check);
    const isUnsettled =
      !broker.hasStoppedCleanly && (segment.nextOffset === null || (broker.isKnown && isRecovered(context)));

    let isCurrentFormat = false;
    let wasOutside = false;
    this.endOffset ??= segment.baseOffset;
    for (const step of this.walk.through(segment)) {
      if (this.walk.meter.needsRest) await this.walk.meter.rest();
      for (const check of checks) check.see(step);
      this.endsInDamage = step.kind === 'lost';
      if (step.kind === 'lost') {
        reportLost(findings, context, step);
        if (step.offsets && step.offsets.last !== null) this.endOffset = step.offsets.last + 1n;
        continue;
      }
      checked.batches++;
      checked.records += step.recordCount;
      isCurrentFormat ||= step.header.magic === MAGIC;
      if (!wasOutside || step.offsetVerdict?.kind !== 'outside') this.reportVerdicts(path, step);
      wasOutside = step.offsetVerdict?.kind === 'outside';
      this.passOffsets(path, step.position, step.firstOffset, step.header.lastOffset + 1n);

      const aborted = this.followTransactions(path, step);
      // Without an offset index, Kafka rebuilds the transaction index too.
      if (aborted && index && aborts !== null && !aborts?.lists(step.firstOffset)) {
        const message = `No .txnindex entry has producer ${step.header.producerId}’s abort of ${describeOffsets({ first: aborted.offset, last: step.firstOffset })}.`;
        findings.add(
          isUnsettled || isBeingReplaced ? 'other-moment' : 'unlisted-abort',
          path,
          step.position,
          message,
        );
      }
    }
    if (segment.file.sizeBytes === 0 && segment.nextOffset === null) this.passOffsets(path, 0, base, base);
    for (const check of checks) check.finish({ findings, isUnsettled, isBeingReplaced });
    checked.segments += segment.file.kind === 'log' ? 1 : 0;
    checked.bytes += segment.file.sizeBytes;
    return isCurrentFormat;
  }

  /** A transaction can be called open only by one who has read to the log's end. */
  finish(hasReachedEnd: boolean): void {
    const { findings, firstGap } = this;
    if (firstGap) {
      const message = `${countOf(this.gapOffsets, 'offset is', 'offsets are')} absent, in ${countOf(this.gapCount, 'gap')} between batches. The first starts at offset ${firstGap.offset}.`;
      findings.add('gaps', firstGap.path, firstGap.position, message);
    }
    for (const [producerId, { path, position, offset }] of hasReachedEnd ? this.open : []) {
      const message = `Producer ${producerId} began a transaction at offset ${offset}, and no marker ends it.`;
      findings.add('open-transaction', path, position, message);
    }
  }

  private reportVerdicts(
    path: string,
    { position, offsetVerdict, epochVerdict, isUnopened, firstOffset }: Kept,
  ): void {
    const { findings } = this;
    if (offsetVerdict?.kind === 'displaced') {
      const message = `${capitalised(offsetVerdict.problem)}. Its neighbours show that it belongs at offset ${firstOffset}, where a rescue puts it.`;
      findings.add('bad-offset', path, position, message);
    } else if (offsetVerdict) {
      findings.add('outside-segment', path, position, `${capitalised(offsetVerdict.problem)}.`);
    }
    if (epochVerdict) findings.add('bad-epoch', path, position, `${capitalised(epochVerdict.problem)}.`);
    if (isUnopened) {
      findings.add(
        'unchecked',
        path,
        position,
        'The batch’s checksum is right. Its records decompress to over 128 MiB, and were not read.',
      );
    }
  }

  private passOffsets(path: string, position: number, first: bigint, end: bigint): void {
    const expected = this.endOffset ?? first;
    if (first > expected) {
      this.firstGap ??= { path, position, offset: expected };
      this.gapCount++;
      this.gapOffsets += first - expected;
    }
    if (end > expected || this.endOffset === null || end > first) this.endOffset = end;
  }

  /** Returns where a transaction began, if this batch aborts it. */
  private followTransactions(path: string, batch: Kept): Place | null {
    const { header, position } = batch;
    const { open } = this;
    this.endsInControlBatch = isControl(header);
    if (!isTransactional(header)) return null;
    const begun = open.get(header.producerId) ?? null;
    if (isControl(header)) {
      open.delete(header.producerId);
      return markerOf(batch)?.commit === false ? begun : null;
    }
    if (begun || batch.recordCount === 0) return null;
    if (open.size < MAX_OPEN_TRANSACTIONS) {
      open.set(header.producerId, { path, position, offset: header.baseOffset });
    } else if (!this.hasUntracked) {
      this.hasUntracked = true;
      this.findings.add(
        'unchecked',
        path,
        position,
        `Only ${countOf(MAX_OPEN_TRANSACTIONS, 'open transaction')} are followed at a time.`,
      );
    }
    return null;
  }
}
