import type { ReactNode } from 'react';
import type { AbortedTransaction } from '../../../shared/api/files.ts';
import { question } from '../../api/queries.ts';
import { PlaceLink } from '../../navigation/place-link.tsx';
import { columnHelper } from '../../ui/table/columns.ts';
import type { Slotted } from '../../ui/table/paged-table.tsx';
import { seekOffset, type SegmentProps } from '../replica.ts';
import { IndexView } from './index-view.tsx';

const column = columnHelper<Slotted<AbortedTransaction>>();
const figure = { width: '1fr', kind: 'number' } as const;

export function TransactionIndexView(props: SegmentProps): ReactNode {
  const { place, replica, segment } = props;
  const link = (offset: bigint): ReactNode => (
    <PlaceLink to={seekOffset(place, offset)} tabIndex={-1}>{`${offset}`}</PlaceLink>
  );
  const columns = column.columns([
    column.accessor((entry) => `${entry.producerId}`, { header: 'Producer', meta: figure }),
    column.display({
      header: 'First offset',
      meta: figure,
      cell: ({ row }) => link(row.original.firstOffset),
    }),
    column.display({ header: 'Marker', meta: figure, cell: ({ row }) => link(row.original.lastOffset) }),
    column.accessor((entry) => `${entry.lastStableOffset}`, { header: 'Last stable', meta: figure }),
  ]);
  return (
    <IndexView<AbortedTransaction>
      {...props}
      suffix="txnindex"
      note="An entry is a transaction that a marker in this segment aborted. A read_committed fetch carries these, so that the consumer can drop their records."
      page={(start, limit) =>
        question('files.transactionIndex', { ...replica, segment: segment.baseOffset, start, limit })
      }
      columns={columns}
      step={undefined}
      destination={({ firstOffset }) => seekOffset(place, firstOffset)}
    />
  );
}
