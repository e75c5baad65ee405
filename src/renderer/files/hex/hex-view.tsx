import './hex.css';
import { type KeyboardEvent, type MouseEvent, type ReactNode, useId, useState } from 'react';
import { type ByteRange, HIDDEN_BYTE } from '../../../shared/api/files.ts';
import { type PagedSource, usePages } from '../../api/queries.ts';
import { clamp, formatHex } from '../../text/numbers.ts';
import type { Tone } from '../../ui/badge.tsx';
import { PaneProblem } from '../../ui/notice.tsx';
import { rowForKey } from '../../ui/scroll/row-keys.ts';
import { rowIndexes } from '../../ui/scroll/row-window.ts';
import { ScrollArea } from '../../ui/scroll/scroll-area.tsx';
import { useRowScroll } from '../../ui/scroll/use-row-scroll.ts';
import { useChange } from '../../ui/use-change.ts';
import { useSize } from '../../ui/use-size.ts';
import { addressDigits, bytesPerRow, characterOf, holds } from './hex-layout.ts';

const ROW_HEIGHT = 22;
const MARK_CONTEXT_ROWS = 4;

export interface BytePaint {
  tone?: Tone;
  /** `solid` for the selected field; `faint` for bytes outside what is being looked at. */
  weight?: 'solid' | 'faint';
}

interface Props {
  label: string;
  source: PagedSource<number>;
  /** For a file of fixed-size numbers: an entry to a row, and no text beside it. */
  entryBytes?: number;
  /** Scrolled into view when it changes. */
  selection?: ByteRange;
  /** The one byte that was asked for. */
  mark?: number;
  /** Brought into view with the selection, where both fit. */
  context?: ByteRange;
  paint?: (byte: number) => BytePaint;
  onPick?: (byte: number) => void;
}

export function HexView(props: Props): ReactNode {
  const { label, source, entryBytes, selection, mark, context, paint, onPick } = props;
  const id = useId();
  const viewport = useSize();
  const rowLength = entryBytes ?? bytesPerRow(viewport.width, source.count);
  const scroll = useRowScroll(viewport, Math.ceil(source.count / rowLength), ROW_HEIGHT);
  const bytes = usePages(source, scroll.first * rowLength, scroll.end * rowLength);
  const [cursor, setCursor] = useState(0);
  const rowOf = (byte: number): number => Math.floor(byte / rowLength);
  const reveal = ({ start, length }: ByteRange): void =>
    scroll.reveal(rowOf(start), rowOf(start + Math.max(0, length - 1)));

  useChange(viewport.height > 0 ? `${selection?.start} ${selection?.length} ${mark}` : null, () => {
    if (!selection || viewport.height === 0) return;
    if (mark !== undefined) {
      scroll.reveal(Math.max(0, rowOf(mark) - MARK_CONTEXT_ROWS), rowOf(mark) + MARK_CONTEXT_ROWS);
      return setCursor(mark);
    }
    // A selection that came from a byte in view must not move that byte.
    if (holds(selection, cursor) && rowOf(cursor) >= scroll.first && rowOf(cursor) < scroll.end) return;
    if (context) reveal(context);
    reveal(selection);
    setCursor(selection.start);
  });
  useChange(rowLength, () => {
    if (viewport.height > 0) reveal((mark === undefined && selection) || { start: cursor, length: 1 });
  });

  function pick(byte: number): void {
    setCursor(byte);
    scroll.reveal(rowOf(byte));
    onPick?.(byte);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const byte = byteForKey(event, cursor, { rowLength, count: source.count, pageRows: scroll.pageRows });
    if (byte !== null) pick(byte);
  }

  function onClick({ target }: MouseEvent): void {
    const byte = target instanceof HTMLElement ? target.dataset.byte : undefined;
    if (byte !== undefined) pick(Number(byte));
  }

  function cellsOf(row: number, column: 'hex' | 'text'): ReactNode[] {
    const start = row * rowLength;
    return rowIndexes({ first: start, end: Math.min(source.count, start + rowLength) }).map((byte) => {
      const value = bytes.at(byte);
      const { tone, weight } = paint?.(byte) ?? {};
      const isHex = column === 'hex';
      return (
        <span
          key={byte - start}
          id={isHex && byte === cursor ? id : undefined}
          role={isHex ? 'gridcell' : undefined}
          aria-selected={isHex ? selection && holds(selection, byte) : undefined}
          data-byte={byte}
          data-tone={tone}
          data-weight={weight}
          data-mark={byte === mark || undefined}
          data-cursor={byte === cursor || undefined}
        >
          {value !== undefined && textOf(value, isHex)}
        </span>
      );
    });
  }

  return (
    <>
      <ScrollArea
        scroll={scroll}
        className="hex keyboard-list mono"
        role="grid"
        aria-label={label}
        aria-rowcount={Math.ceil(source.count / rowLength)}
        aria-activedescendant={id}
        tabIndex={0}
        style={{
          gridTemplateColumns: `${addressDigits(source.count)}ch ${rowLength * 20}px auto`,
          gridAutoRows: ROW_HEIGHT,
        }}
        onKeyDown={onKeyDown}
        onClick={onClick}
      >
        {rowIndexes(scroll).map((row, line) => (
          <div key={line} role="row" aria-rowindex={row + 1}>
            <span role="rowheader">{row * rowLength}</span>
            <span className="hex-bytes">{cellsOf(row, 'hex')}</span>
            <span className="hex-text" aria-hidden>
              {!entryBytes && cellsOf(row, 'text')}
            </span>
          </div>
        ))}
      </ScrollArea>
      <PaneProblem message={bytes.error?.message} />
    </>
  );
}

function textOf(value: number, isHex: boolean): string {
  if (value === HIDDEN_BYTE) return isHex ? '••' : '•';
  return isHex ? formatHex(value, 2) : characterOf(value);
}

function byteForKey(
  event: KeyboardEvent,
  cursor: number,
  { rowLength, count, pageRows }: { rowLength: number; count: number; pageRows: number },
): number | null {
  const sideways = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (sideways && !event.altKey) return clamp(cursor + sideways, 0, count - 1);
  const row = rowForKey(event, {
    row: Math.floor(cursor / rowLength),
    count: Math.ceil(count / rowLength),
    pageRows,
  });
  if (row === null) return null;
  const column = { Home: 0, End: rowLength - 1 }[event.key] ?? cursor % rowLength;
  return Math.min(count - 1, row * rowLength + column);
}
