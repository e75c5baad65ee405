import { type ReactNode, useMemo } from 'react';
import type { OffsetChange } from '../../../shared/api/groups.ts';
import { countOf } from '../../../shared/text.ts';
import { PartitionName } from '../../replicas/partition-name.tsx';
import { columnHelper } from '../../ui/table/columns.ts';
import { PreviewTable } from '../../ui/table/preview-table.tsx';
import { LagFigure } from '../lag-figure.tsx';

const column = columnHelper<OffsetChange & { name: string }>();
const figure = { width: '1fr', kind: 'number' } as const;
const columns = column.columns([
  column.display({
    header: 'Partition',
    meta: { width: '1.6fr' },
    cell: ({ row: { original } }) => <PartitionName topic={original.topic} partition={original.partition} />,
  }),
  column.display({ header: 'From', meta: figure, cell: ({ row }) => `${row.original.from ?? '–'}` }),
  column.display({ header: 'To', meta: figure, cell: ({ row }) => `${row.original.to}` }),
  column.display({
    header: 'Lag after',
    meta: { ...figure, width: '2fr' },
    cell: ({ row: { original } }) => (
      <LagFigure lag={original.lagAfter} offsetLag={original.offsetLagAfter} />
    ),
  }),
  column.display({
    header: 'Note',
    meta: { width: '3fr' },
    cell: ({ row: { original } }) => (
      <span className="muted" title={original.note ?? undefined}>
        {original.note}
      </span>
    ),
  }),
]);

function effectOf(changes: OffsetChange[]): string {
  let [skipped, repeated] = [0n, 0n];
  for (const { from, to } of changes) {
    if (from !== null && to > from) skipped += to - from;
    if (from !== null && to < from) repeated += from - to;
  }
  const moved = changes.filter(({ from, to }) => from !== to).length;
  if (moved === 0) return 'The group is there already.';
  const effects = [
    skipped > 0n && `skips ${countOf(skipped, 'offset')}`,
    repeated > 0n && `reads ${countOf(repeated, 'offset')} again`,
  ].filter(Boolean);
  return `This moves ${countOf(moved, 'partition')}${effects.length > 0 ? `: the group ${effects.join(' and ')}` : ''}.`;
}

export function ResetPreview({ changes }: { changes: OffsetChange[] }): ReactNode {
  const items = useMemo(
    () => changes.map((change) => ({ ...change, name: `${change.topic}-${change.partition}` })),
    [changes],
  );
  if (changes.length === 0) {
    return <p>The group has committed nothing. Pick a topic to give it a place there.</p>;
  }
  return (
    <>
      <PreviewTable label="Preview" columns={columns} items={items} />
      <p>{effectOf(changes)}</p>
    </>
  );
}
