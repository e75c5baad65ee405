import type { BatchPage, BatchRow } from '../../../shared/api/files.ts';

type Extent = Pick<BatchRow, 'position' | 'sizeBytes'>;

/** Batches read on each side of the centre. */
export const WINDOW_REACH = 200;

/** A scroll position that outlasts the window: so many pixels below the batch that holds a byte. */
export interface Anchor {
  position: number;
  pixels: number;
}

export function endOf(batch: Extent | undefined): number {
  return batch ? batch.position + batch.sizeBytes : 0;
}

export function reachesEnd({ batches, segmentBytes }: BatchPage): boolean {
  return endOf(batches.at(-1)) >= segmentBytes;
}

/** The row of the batch that holds a byte, or -1 when that is outside the window. */
export function rowHolding(page: BatchPage, position: number): number {
  if (position >= endOf(page.batches.at(-1)) && !reachesEnd(page)) return -1;
  return page.batches.findLastIndex((batch) => batch.position <= position);
}

/** Whether the rows around a byte are all in the window, with enough to spare for scrolling on. */
export function covers(page: BatchPage, position: number): boolean {
  const row = rowHolding(page, position);
  const spare = WINDOW_REACH / 2;
  const hasEarlier = row >= spare || page.batches[0]?.position === 0;
  const hasLater = row < page.batches.length - spare || reachesEnd(page);
  return row >= 0 && hasEarlier && hasLater;
}

export function anchorAt(batches: readonly Extent[], top: number, rowHeight: number): Anchor {
  const row = Math.floor(top / rowHeight);
  return { position: batches[row]?.position ?? 0, pixels: top - row * rowHeight };
}
