import { type RowData, useTable } from '@tanstack/react-table';
import { type ReactNode, useState } from 'react';
import { useRowScroll } from '../scroll/use-row-scroll.ts';
import { useSize } from '../use-size.ts';
import { type Columns, defaultColumn, features } from './columns.ts';
import { ROW_HEIGHT, TableView } from './table-view.tsx';

interface Props<Item extends RowData> {
  label: string;
  columns: Columns<Item>;
  items: Item[];
  rowHeight?: number;
  /** For a caller that keeps the selection itself. */
  selectedName?: string;
  onSelect?: (item: Item) => void;
  onOpen?: (item: Item) => void;
  /** Shown while there are no items; the order is kept meanwhile. */
  children?: ReactNode;
}

/** A table whose rows are all at hand. The selection follows its name when live figures reorder them. */
export function SortableTable<Item extends { name: string }>(props: Props<Item>): ReactNode {
  const { label, columns, items, rowHeight = ROW_HEIGHT, onSelect, onOpen, children } = props;
  const table = useTable({ features, columns, defaultColumn, data: items, getRowId: (item) => item.name });
  const { rows } = table.getRowModel();
  const scroll = useRowScroll(useSize(), rows.length, rowHeight);
  const [ownName, setSelectedName] = useState<string>();
  const { selectedName = ownName } = props;
  if (items.length === 0) return children;
  return (
    <TableView
      label={label}
      table={table}
      scroll={scroll}
      count={rows.length}
      rowHeight={rowHeight}
      rowAt={(index) => rows[index]}
      selected={rows.findIndex((row) => row.id === selectedName)}
      onSelect={(index) => {
        const row = rows[index];
        setSelectedName(row?.id);
        if (row) onSelect?.(row.original);
        scroll.reveal(index);
      }}
      onOpen={onOpen}
    />
  );
}
