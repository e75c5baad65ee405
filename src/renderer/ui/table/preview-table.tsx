import type { ReactNode } from 'react';
import type { Columns } from './columns.ts';
import { SortableTable } from './sortable-table.tsx';
import { ROW_HEIGHT } from './table-view.tsx';

const MAX_ROWS_SHOWN = 7;
/** The table's head and the pane's borders. */
const FRAME_HEIGHT = 33;

export function paneHeightFor(rows: number): number {
  return FRAME_HEIGHT + Math.min(MAX_ROWS_SHOWN, rows) * ROW_HEIGHT;
}

interface Props<Item extends { name: string }> {
  label: string;
  columns: Columns<Item>;
  items: Item[];
}

/** A table in a dialog: as tall as its rows, up to a few. */
export function PreviewTable<Item extends { name: string }>(props: Props<Item>): ReactNode {
  return (
    <div className="pane" style={{ flex: 'none', height: paneHeightFor(props.items.length) }}>
      <SortableTable {...props} />
    </div>
  );
}
