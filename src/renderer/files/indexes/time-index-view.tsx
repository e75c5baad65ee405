import type { ReactNode } from 'react';
import type { TimeIndexEntry } from '../../../shared/api/files.ts';
import { question } from '../../api/queries.ts';
import { type FilesPlace, hrefOf } from '../../navigation/place.ts';
import { formatTime, zoneName } from '../../text/time.ts';
import { zonePreference } from '../../ui/preferences.ts';
import { useStore } from '../../ui/store.ts';
import { columnHelper } from '../../ui/table/columns.ts';
import type { Slotted } from '../../ui/table/paged-table.tsx';
import { seekOffset, type SegmentProps } from '../replica.ts';
import { IndexView } from './index-view.tsx';

const column = columnHelper<Slotted<TimeIndexEntry>>();

export function TimeIndexView(props: SegmentProps): ReactNode {
  const { place, replica, segment, hit } = props;
  const zone = useStore(zonePreference);
  const destination = ({ offset }: TimeIndexEntry): FilesPlace => seekOffset(place, offset);
  const columns = column.columns([
    column.accessor(({ timestamp }) => formatTime(timestamp, zone), {
      header: `Timestamp (${zoneName(zone)})`,
      meta: { width: 'minmax(168px, 2fr)', kind: 'mono' },
    }),
    column.display({
      header: 'Offset',
      meta: { width: '1fr', kind: 'number' },
      cell: ({ row }) => (
        <a className="link" href={hrefOf(destination(row.original))} tabIndex={-1}>
          {`${row.original.offset}`}
        </a>
      ),
    }),
  ]);
  return (
    <IndexView<TimeIndexEntry>
      {...props}
      suffix="timeindex"
      note="An entry is the largest timestamp so far and the last offset of its batch. An offset seeks it in the log."
      page={(start, limit) =>
        question('files.timeIndex', { ...replica, segment: segment.baseOffset, start, limit })
      }
      columns={columns}
      step={hit?.timeIndexStep}
      destination={destination}
    />
  );
}
