import type { ReactNode } from 'react';
import type { OffsetIndexEntry } from '../../../shared/api/files.ts';
import { question } from '../../api/queries.ts';
import { type FilesPlace, hrefOf } from '../../navigation/place.ts';
import { columnHelper } from '../../ui/table/columns.ts';
import type { Slotted } from '../../ui/table/paged-table.tsx';
import { openFile, type SegmentProps } from '../replica.ts';
import { IndexView } from './index-view.tsx';

const column = columnHelper<Slotted<OffsetIndexEntry>>();
const figure = { width: '1fr', kind: 'number' } as const;

export function OffsetIndexView(props: SegmentProps): ReactNode {
  const { place, replica, segment, hit } = props;
  const { baseOffset } = segment;
  const destination = ({ position }: OffsetIndexEntry): FilesPlace => ({
    ...openFile(place, baseOffset),
    batch: position,
  });
  const columns = column.columns([
    column.accessor(({ offset }) => `${offset}`, { header: 'Offset', meta: figure }),
    column.accessor(({ offset }) => `${offset - baseOffset}`, { header: 'Stored as', meta: figure }),
    column.display({
      header: 'Position',
      meta: figure,
      cell: ({ row }) => (
        <a className="link" href={hrefOf(destination(row.original))} tabIndex={-1}>
          {row.original.position}
        </a>
      ),
    }),
  ]);
  return (
    <IndexView<OffsetIndexEntry>
      {...props}
      suffix="index"
      note="An entry is a batch's last offset and the byte at which that batch starts. A position opens it in the log."
      page={(start, limit) =>
        question('files.offsetIndex', { ...replica, segment: baseOffset, start, limit })
      }
      columns={columns}
      step={hit?.indexStep}
      destination={destination}
    />
  );
}
