import './scroll.css';
import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { rowForKey } from './row-keys.ts';

interface Props {
  role: 'list' | 'rowgroup';
  label?: string;
  count: number;
  rowHeight: number;
  /** Scrolled into view when it changes. */
  current?: number;
  /** The row's links and buttons take `tabIndex`: Tab stops at one row, and arrows reach the others. */
  children: (index: number, tabIndex: number) => ReactNode;
}

/** A natively scrolled list of links or buttons, for up to some hundred thousand rows. */
export function VirtualList({ role, label, count, rowHeight, current = -1, children }: Props): ReactNode {
  const list = useRef<HTMLDivElement>(null);
  const [focused, setFocused] = useState(Math.max(0, current));
  const tabStop = Math.min(focused, count - 1);
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => list.current,
    estimateSize: () => rowHeight,
    overscan: 8,
    // The row with the focus stays mounted wherever the list scrolls.
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), tabStop])].toSorted((a, b) => a - b),
  });
  useEffect(() => {
    if (current >= 0) virtualizer.scrollToIndex(current);
  }, [virtualizer, current]);

  function onKeyDown(event: KeyboardEvent): void {
    const pageRows = Math.floor(event.currentTarget.clientHeight / rowHeight);
    const next = rowForKey(event, { row: tabStop, count, pageRows });
    if (next === null) return;
    flushSync(() => setFocused(next));
    const row = list.current?.querySelector<HTMLElement>(`[data-row="${next}"]`);
    (row?.querySelector<HTMLElement>('a, button') ?? row)?.focus();
  }

  return (
    <div ref={list} className="virtual-list" role={role} aria-label={label} onKeyDown={onKeyDown}>
      <div className="virtual-space" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            role={role === 'list' ? 'listitem' : 'row'}
            aria-rowindex={role === 'list' ? undefined : index + 2}
            data-row={index}
            tabIndex={-1}
            style={{ top: start, height: rowHeight }}
            onFocus={() => setFocused(index)}
          >
            {children(index, index === tabStop ? 0 : -1)}
          </div>
        ))}
      </div>
    </div>
  );
}
