import './moves.css';
import { type ReactNode, useMemo } from 'react';
import type { PartitionMove } from '../../shared/api/cluster.ts';
import { countOf } from '../../shared/text.ts';
import { PartitionName } from '../replicas/partition-name.tsx';
import { formatBytes, sum } from '../text/numbers.ts';
import { columnHelper } from '../ui/table/columns.ts';
import { PreviewTable } from '../ui/table/preview-table.tsx';

const column = columnHelper<PartitionMove & { name: string }>();
const columns = column.columns([
  column.display({
    header: 'Partition',
    meta: { width: '1.2fr' },
    cell: ({ row: { original } }) => <PartitionName topic={original.topic} partition={original.partition} />,
  }),
  column.display({
    header: 'From brokers',
    meta: { width: '1fr', kind: 'mono' },
    cell: ({ row: { original } }) => <Brokers ids={original.from} others={original.to} as="del" />,
  }),
  column.display({
    header: 'To brokers',
    meta: { width: '1fr', kind: 'mono' },
    cell: ({ row: { original } }) => <Brokers ids={original.to} others={original.from} as="ins" />,
  }),
  column.accessor('copyBytes', {
    header: 'To copy',
    meta: { width: '72px', kind: 'number' },
    cell: (cell) => formatBytes(cell.getValue()),
  }),
]);

function Brokers({
  ids,
  others,
  as: Change,
}: {
  ids: number[];
  others: number[];
  as: 'ins' | 'del';
}): ReactNode {
  return ids.map((id, index) => (
    <span key={id}>
      {index > 0 && ' '}
      {others.includes(id) ? id : <Change>{id}</Change>}
    </span>
  ));
}

export function MovePreview({ moves }: { moves: PartitionMove[] }): ReactNode {
  const items = useMemo(
    () => moves.map((move) => ({ ...move, name: `${move.topic}-${move.partition}` })),
    [moves],
  );
  const copies = sum(moves.map(({ from, to }) => to.filter((id) => !from.includes(id)).length));
  return (
    <figure className="field move-preview">
      <PreviewTable label="Moves" columns={columns} items={items} />
      <figcaption className="field-note">
        {countOf(moves.length, 'partition')}, {countOf(copies, 'new replica')},{' '}
        {formatBytes(sum(moves.map((move) => move.copyBytes)))} to copy. The first broker is the preferred
        leader.
      </figcaption>
    </figure>
  );
}
