import type { UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import type { BatchPage } from '../../../shared/api/files.ts';
import { useCall } from '../../api/queries.ts';
import { clamp } from '../../text/numbers.ts';
import { maxTop, rowWindow, topRevealing } from '../../ui/scroll/row-window.ts';
import type { Scroll } from '../../ui/scroll/use-row-scroll.ts';
import { ROW_HEIGHT } from '../../ui/table/table-view.tsx';
import type { Measured } from '../../ui/use-size.ts';
import type { BatchAddress } from './batch-reads.ts';
import {
  type Anchor,
  anchorAt,
  covers,
  endOf,
  reachesEnd,
  rowHolding,
  WINDOW_REACH,
} from './batch-window.ts';

/** Shown above a batch that is jumped to. */
const CONTEXT_ROWS = 5;
const NO_BATCHES: BatchPage = { batches: [], segmentBytes: 0 };

interface BatchScroll {
  query: UseQueryResult<BatchPage>;
  page: BatchPage;
  scroll: Scroll;
  /** Brings the batch that holds a byte into view. */
  reveal: (position: number) => void;
}

/**
 * Nobody knows how many batches a segment holds, or where the thousandth starts. So the list is a
 * window of them that is read again around wherever it has scrolled, and its scrollbar counts bytes.
 */
export function useBatchScroll(
  file: Omit<BatchAddress, 'batchPosition' | 'showSecrets'>,
  viewport: Measured,
  start: number,
): BatchScroll {
  const [anchor, setAnchor] = useState<Anchor>({ position: start, pixels: -CONTEXT_ROWS * ROW_HEIGHT });
  const [centre, setCentre] = useState(start);
  const query = useCall(
    'files.batches',
    { ...file, position: centre, before: WINDOW_REACH, after: WINDOW_REACH },
    { keepPrevious: true },
  );
  const page = query.data ?? NO_BATCHES;
  const { batches, segmentBytes } = page;
  // One read at a time, so that a dragged thumb cannot outrun the replies.
  const isSettled = query.isSuccess && !query.isPlaceholderData;
  if (isSettled && centre !== anchor.position && !covers(page, anchor.position)) setCentre(anchor.position);

  const geometry = { count: batches.length, rowHeight: ROW_HEIGHT, height: viewport.height };
  function topOf({ position, pixels }: Anchor): number {
    // Until a distant window comes, the middle of the last one shows.
    const row = rowHolding(page, position);
    const top = (row < 0 ? Math.min(WINDOW_REACH, batches.length >> 1) : row) * ROW_HEIGHT + pixels;
    return clamp(top, 0, maxTop(geometry));
  }
  const anchorOf = (top: number): Anchor => anchorAt(batches, clamp(top, 0, maxTop(geometry)), ROW_HEIGHT);

  const rows = rowWindow(topOf(anchor), geometry);
  const isWhole = batches[0]?.position === 0 && reachesEnd(page);
  const firstByte = batches[rows.first]?.position ?? 0;
  const bytesInView = endOf(batches[rows.end - 1]) - firstByte;
  const byBytes = {
    fraction: firstByte / Math.max(1, segmentBytes - bytesInView),
    share: bytesInView / Math.max(1, segmentBytes),
  };

  return {
    query,
    page,
    scroll: {
      ...rows,
      ...(isWhole ? {} : byBytes),
      measure: viewport.measure,
      scrollBy: (pixels) =>
        setAnchor((current) =>
          rowHolding(page, current.position) < 0 ? current : anchorOf(topOf(current) + pixels),
        ),
      scrollTo: (fraction) =>
        setAnchor(
          isWhole
            ? anchorOf(fraction * maxTop(geometry))
            : {
                position: Math.round(fraction * (segmentBytes - 1)),
                pixels: -fraction * (viewport.height - ROW_HEIGHT),
              },
        ),
    },
    reveal(position) {
      const row = rowHolding(page, position);
      const isNear = row >= 0 && row >= rows.first - 1 && row <= rows.end;
      if (isNear) setAnchor(anchorOf(topRevealing(rows.top, row, row, geometry)));
      else setAnchor({ position, pixels: -CONTEXT_ROWS * ROW_HEIGHT });
    },
  };
}
