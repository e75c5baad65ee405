import {
  type ColumnDef,
  type ColumnHelper,
  createColumnHelper,
  createSortedRowModel,
  type RowData,
  rowSortingFeature,
  sortFn_basic,
  tableFeatures,
} from '@tanstack/react-table';

interface ColumnLayout {
  /** A CSS grid track. */
  width: string;
  /** `number` is monospaced and aligned to the right. */
  kind?: 'number' | 'mono';
}

export const features = tableFeatures({
  rowSortingFeature,
  sortedRowModel: createSortedRowModel(),
  columnMeta: {} as ColumnLayout,
});

/** Compares with `<`, which orders bigints as well as text and numbers. */
export const defaultColumn = { sortFn: sortFn_basic };

export type Features = typeof features;
export type Columns<Row extends RowData> = ColumnDef<Features, Row>[];

export function columnHelper<Row extends RowData>(): ColumnHelper<Features, Row> {
  return createColumnHelper<Features, Row>();
}
