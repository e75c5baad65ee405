import type { AbortedTransaction } from '../../shared/api/files.ts';
import { bisect } from './bisect.ts';
import type { SegmentReader } from './segment-reader.ts';

/** The aborted transactions that overlap the offsets from `from` up to `until`, in the order of their markers. */
export function* abortedBetween(
  segments: readonly SegmentReader[],
  from: bigint,
  until: bigint,
): Generator<AbortedTransaction> {
  const first = bisect(segments.length, (place) => (segments[place]?.baseOffset ?? from) <= from);
  for (let place = Math.max(first, 0); place < segments.length; place++) {
    const index = segments[place]?.transactionIndex;
    if (!index?.entryCount) continue;
    for (const aborted of index.from(({ lastOffset }) => lastOffset < from)) {
      if (aborted.firstOffset < until) yield aborted;
      if (aborted.lastStableOffset >= until) return;
    }
  }
}
