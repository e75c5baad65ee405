import { describeOffsets } from '../../../shared/health-text.ts';
import { highest, MAX_INT64 } from '../../../shared/offsets.ts';
import { MAX_RELATIVE_OFFSET } from '../../format/index-entry.ts';
import { type BatchHeader, compressionOf, MAGIC } from '../../format/record-batch.ts';
import type { LookAhead } from './neighbours.ts';
import type { LogSegment } from './segments.ts';

export type OffsetVerdict =
  /** The batch's offsets are believed, and it is the file's name that does not suit them. */
  | { kind: 'outside'; problem: string }
  /** Its neighbours leave room for exactly this batch, at another offset than it has. */
  | { kind: 'displaced'; problem: string; firstOffset: bigint }
  | { kind: 'unplaceable'; problem: string };

/**
 * No checksum covers a batch's offset, so its neighbours must vouch for it. One offset that is too high must be
 * blamed itself, or every batch after it would seem to go backwards.
 */
export class OffsetJudge {
  /** After the last batch that was believed. */
  private end: bigint | null = null;
  private wasOutside = false;

  /** The lowest offset that the segment's next batch may have. */
  floorIn({ baseOffset }: LogSegment): bigint {
    return highest(this.end ?? 0n, baseOffset ?? 0n);
  }

  /** Null if all is well. */
  judge(segment: LogSegment, header: BatchHeader, first: bigint, ahead: LookAhead): OffsetVerdict | null {
    const last = header.lastOffset;
    const misfit = misfitOf(segment, first, last);
    const problem = this.doubt(segment, header, first, misfit, ahead);
    if (problem === null) {
      this.end = last + 1n;
      this.wasOutside = misfit !== null;
      return misfit === null ? null : { kind: 'outside', problem: misfit };
    }
    const floor = this.floorIn(segment);
    const ceiling = ahead(1)?.baseOffset ?? segment.nextOffset;
    // A wrapper's inner offsets are checksummed, and may not go with another outer one.
    const isMovable = header.magic === MAGIC || compressionOf(header) === 'none';
    if (!isMovable || last < first || ceiling !== floor + (last - first) + 1n) {
      return { kind: 'unplaceable', problem };
    }
    this.end = ceiling;
    return { kind: 'displaced', problem, firstOffset: floor };
  }

  private doubt(
    segment: LogSegment,
    header: BatchHeader,
    first: bigint,
    misfit: string | null,
    ahead: LookAhead,
  ): string | null {
    const last = header.lastOffset;
    if (first < 0n || last < first || last >= MAX_INT64) {
      return `${claim(first, last)}, which no log can have`;
    }
    if (this.end !== null && first < this.end) {
      return `${claim(first, last)}, but the log had already reached offset ${this.end - 1n}`;
    }
    // In format 0 a wrapper's first offset is inside its checksum and says nothing of its last.
    if (first === this.end && (header.magic > 0 || first === last)) return null;

    const next = ahead(1)?.baseOffset ?? null;
    if (misfit !== null) {
      const isBelow = first < (segment.baseOffset ?? 0n);
      const isVouchedFor = next === null ? this.wasOutside : isBelow ? next === last + 1n : next > last;
      const { nextFilledOffset } = segment;
      return isVouchedFor && (nextFilledOffset === null || last < nextFilledOffset) ? null : misfit;
    }
    const floor = this.floorIn(segment);
    if (next === null || next > last || next <= floor) return null;
    // One of the two is wrong. It is the next, if the log goes on well without that.
    const isExactFit = next === floor + (last - first) + 1n;
    if (!isExactFit && (ahead(2)?.baseOffset ?? -1n) > last) return null;
    return `${claim(first, last)}, but the next batch has offset ${next}`;
  }
}

function misfitOf({ baseOffset, nextOffset }: LogSegment, first: bigint, last: bigint): string | null {
  if (baseOffset === null) return null;
  if (first < baseOffset) return `${claim(first, last)}, below the ${baseOffset} in its file's name`;
  if (nextOffset !== null && last >= nextOffset) {
    return `${claim(first, last)}, but the next segment starts at ${nextOffset}`;
  }
  if (last - baseOffset <= MAX_RELATIVE_OFFSET) return null;
  return `${claim(first, last)}, too far above the ${baseOffset} in its file's name for an index to hold`;
}

function claim(first: bigint, last: bigint): string {
  return `the batch claims ${describeOffsets({ first, last })}`;
}
