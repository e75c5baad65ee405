import './table.css';
import { type Cell, type Header, type ReactTable, type Row, type RowData } from '@tanstack/react-table';
import { ArrowDown, ArrowUp } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useId } from 'react';
import { rowForKey } from '../scroll/row-keys.ts';
import { rowIndexes } from '../scroll/row-window.ts';
import { ScrollArea } from '../scroll/scroll-area.tsx';
import type { Scroll } from '../scroll/use-row-scroll.ts';
import type { Features } from './columns.ts';

export const ROW_HEIGHT = 28;

interface Props<Item extends RowData> {
  label: string;
  table: ReactTable<Features, Item>;
  scroll: Scroll;
  count: number;
  rowHeight?: number;
  /** The rows are a window on a list of unknown length. */
  isPartial?: boolean;
  /** Undefined for a row that is still loading. */
  rowAt: (index: number) => Row<Features, Item> | undefined;
  /** -1 for none. */
  selected: number;
  /** `key` is the one that was pressed, unless the row was clicked. */
  onSelect: (index: number, key?: string) => void;
  /** Enter or a double click. */
  onOpen?: (item: Item) => void;
}

/** Draws the visible rows of a table and handles its keys; where rows come from is the caller's affair. */
export function TableView<Item extends RowData>(props: Props<Item>): ReactNode {
  const { label, table, scroll, count, isPartial, rowAt, selected, onSelect, onOpen } = props;
  const id = useId();
  const headers = table.getFlatHeaders();
  const gridTemplateColumns = headers.map(({ column }) => column.columnDef.meta?.width).join(' ');

  function open(index: number): void {
    const row = rowAt(index);
    if (row) onOpen?.(row.original);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget) return;
    if (event.key === 'Enter') open(selected);
    const row = selected < 0 ? scroll.first - 1 : selected;
    const next = rowForKey(event, { row, count, pageRows: scroll.pageRows });
    if (next !== null) onSelect(next, event.key);
  }

  return (
    <div
      className="fill keyboard-list"
      role="grid"
      aria-label={label}
      aria-rowcount={isPartial ? -1 : count + 1}
      aria-activedescendant={
        selected >= scroll.first && selected < scroll.end ? `${id}-${selected}` : undefined
      }
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div className="table-row table-head" role="row" style={{ gridTemplateColumns }}>
        {headers.map((header) => (
          <HeaderCell key={header.id} header={header} />
        ))}
      </div>
      <ScrollArea scroll={scroll} role="rowgroup">
        {rowIndexes(scroll).map((index) => (
          <div
            key={index}
            id={`${id}-${index}`}
            className="table-row"
            role="row"
            aria-rowindex={isPartial ? undefined : index + 2}
            aria-selected={index === selected}
            aria-busy={!rowAt(index)}
            style={{ gridTemplateColumns, height: props.rowHeight ?? ROW_HEIGHT }}
            onClick={({ target }) => {
              if (!(target instanceof Element && target.closest('a'))) onSelect(index);
            }}
            onDoubleClick={() => open(index)}
          >
            {rowAt(index)
              ?.getAllCells()
              .map((cell) => (
                <div key={cell.column.id} role="gridcell" data-kind={cell.column.columnDef.meta?.kind}>
                  {contentOf(cell)}
                </div>
              ))}
          </div>
        ))}
      </ScrollArea>
    </div>
  );
}

/** Called, not mounted: as a component, a column rebuilt by a live update would remount under a click. */
function contentOf<Item extends RowData>(cell: Cell<Features, Item>): ReactNode {
  const template = cell.column.columnDef.cell;
  return typeof template === 'function' ? (template(cell.getContext()) as ReactNode) : template;
}

function HeaderCell<Item extends RowData>({ header }: { header: Header<Features, Item> }): ReactNode {
  const { column } = header;
  const order = column.getIsSorted();
  const title = column.columnDef.header;
  const name = typeof title === 'string' ? title : <span className="unseen">{column.id}</span>;
  return (
    <div
      role="columnheader"
      data-kind={column.columnDef.meta?.kind}
      aria-sort={order ? (order === 'asc' ? 'ascending' : 'descending') : undefined}
    >
      {column.getCanSort() ? (
        <button type="button" onClick={column.getToggleSortingHandler()}>
          {name}
          {order && (order === 'asc' ? <ArrowUp /> : <ArrowDown />)}
        </button>
      ) : (
        name
      )}
    </div>
  );
}
