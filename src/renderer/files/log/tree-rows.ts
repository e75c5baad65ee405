/** A part of a batch. `field` counts the header's fields, or those of record `index`. */
export type BatchNode =
  | { kind: 'batch' }
  | { kind: 'header'; field: number }
  | { kind: 'records' }
  | { kind: 'record'; index: number }
  | { kind: 'field'; index: number; field: number };

export interface TreeRows {
  count: number;
  nodeAt: (row: number) => BatchNode;
  /** -1 for the batch itself, which has no row. A closed record stands for its fields. */
  rowOf: (node: BatchNode) => number;
}

/** The header's fields, a row for the records, then each record. `open` maps an index to its field count. */
export function treeRows(headerFields: number, records: number, open: ReadonlyMap<number, number>): TreeRows {
  const opened = [...open].toSorted(([a], [b]) => a - b);
  const rowOfRecord = (index: number): number =>
    opened.reduce((row, [other, fields]) => (other < index ? row + fields : row), headerFields + 1 + index);

  return {
    count: rowOfRecord(records),
    nodeAt(row) {
      if (row < headerFields) return { kind: 'header', field: row };
      if (row === headerFields) return { kind: 'records' };
      let rest = row - headerFields - 1;
      for (const [index, fields] of opened) {
        if (rest <= index) break;
        if (rest <= index + fields) return { kind: 'field', index, field: rest - index - 1 };
        rest -= fields;
      }
      return { kind: 'record', index: rest };
    },
    rowOf(node) {
      if (node.kind === 'batch') return -1;
      if (node.kind === 'header') return node.field;
      if (node.kind === 'records') return headerFields;
      return rowOfRecord(node.index) + (node.kind === 'field' && open.has(node.index) ? node.field + 1 : 0);
    },
  };
}

export function recordIndexOf(node: BatchNode): number | undefined {
  return 'index' in node ? node.index : undefined;
}
