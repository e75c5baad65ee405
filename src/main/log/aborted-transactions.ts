import type { AbortedTransaction } from '../../shared/api/files.ts';
import { groupBy } from '../../shared/group-by.ts';
import { type BatchHeader, isTransactional } from '../format/record-batch.ts';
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

/** Offsets whose aborted transactions are held at a time. */
const WINDOW = 16_384n;

/** Tells which batches were aborted, for a reader that goes forwards. Its memory does not follow the log's size. */
export class AbortLookup {
  private from = 0n;
  private until = 0n;
  /** Each list ascends. */
  private byProducer = new Map<bigint, AbortedTransaction[]>();

  constructor(private readonly segments: readonly SegmentReader[]) {}

  /** The aborted transaction that this batch belongs to, or is the marker of. */
  find(header: BatchHeader): AbortedTransaction | null {
    if (!isTransactional(header)) return null;
    const { producerId, baseOffset } = header;
    if (baseOffset < this.from || baseOffset >= this.until) this.load(baseOffset);
    const list = this.byProducer.get(producerId) ?? [];
    const aborted = list[bisect(list.length, (place) => (list[place]?.lastOffset ?? 0n) < baseOffset) + 1];
    return aborted && aborted.firstOffset <= baseOffset ? aborted : null;
  }

  private load(from: bigint): void {
    this.from = from;
    this.until = from + WINDOW;
    this.byProducer = groupBy(abortedBetween(this.segments, from, this.until), ({ producerId }) => [
      producerId,
    ]);
  }
}
