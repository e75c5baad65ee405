import { useTable } from '@tanstack/react-table';
import type { ReactNode } from 'react';
import { type PagedSource, usePages } from '../../api/queries.ts';
import { PaneProblem } from '../notice.tsx';
import { rowIndexes } from '../scroll/row-window.ts';
import { useRowScroll } from '../scroll/use-row-scroll.ts';
import { useChange } from '../use-change.ts';
import { useSize } from '../use-size.ts';
import { type Columns, features } from './columns.ts';
import { ROW_HEIGHT, TableView } from './table-view.tsx';

/** An item with its place in the whole list. */
export type Slotted<Item> = Item & { slot: number };

export interface Selection<Item> {
  selected: number;
  onSelect: (slot: number) => void;
  /** Finds the selected item wherever it has moved since `selected` was its slot. */
  isSelected?: (item: Item) => boolean;
}

interface Props<Item extends object> extends Selection<Item> {
  label: string;
  columns: Columns<Slotted<Item>>;
  source: PagedSource<Item>;
  onOpen?: (item: Item) => void;
}

/** A table that holds only the rows in view. */
export function PagedTable<Item extends object>({
  columns,
  source,
  isSelected,
  ...view
}: Props<Item>): ReactNode {
  const viewport = useSize();
  const scroll = useRowScroll(viewport, source.count, ROW_HEIGHT);
  const pages = usePages(source, scroll.first, scroll.end);
  const data = rowIndexes(scroll).flatMap((slot) => {
    const item = pages.at(slot);
    return item ? [{ ...item, slot }] : [];
  });
  const table = useTable({
    features,
    columns,
    data,
    enableSorting: false,
    getRowId: ({ slot }) => `${slot}`,
  });
  const { rowsById } = table.getRowModel();
  useChange(viewport.height > 0 ? view.selected : null, () => {
    if (viewport.height > 0 && view.selected >= 0) scroll.reveal(view.selected);
  });
  return (
    <>
      <TableView
        {...view}
        selected={isSelected ? (data.find(isSelected)?.slot ?? -1) : view.selected}
        table={table}
        scroll={scroll}
        count={source.count}
        rowAt={(slot) => rowsById[slot]}
      />
      <PaneProblem message={pages.error?.message} />
    </>
  );
}
