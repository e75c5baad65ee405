import { ListOrdered } from 'lucide-react';
import type { ReactNode } from 'react';
import type { IndexStep } from '../../../shared/api/seek.ts';
import { segmentFileName } from '../../../shared/segment-file-name.ts';
import type { Question } from '../../api/queries.ts';
import type { FilesPlace } from '../../navigation/place.ts';
import { go } from '../../navigation/router.ts';
import { Badge } from '../../ui/badge.tsx';
import { Notice } from '../../ui/notice.tsx';
import { columnHelper, type Columns } from '../../ui/table/columns.ts';
import { PagedTable, type Slotted } from '../../ui/table/paged-table.tsx';
import type { SegmentProps } from '../replica.ts';
import { EntryPanes, type TableProps } from './entry-panes.tsx';

interface Props<Entry extends object> extends SegmentProps {
  suffix: 'index' | 'timeindex' | 'txnindex';
  note: string;
  page: (start: number, limit: number) => Question<Entry[]>;
  columns: Columns<Slotted<Entry>>;
  /** The seek's search of this file. */
  step: IndexStep<Entry> | null | undefined;
  destination: (entry: Entry) => FilesPlace;
}

/** One of a segment's indexes, whose entries lead into its log. */
export function IndexView<Entry extends object>(props: Props<Entry>): ReactNode {
  const { place, replica, segment, suffix, note, page, step, destination } = props;
  if (segment.missingIndexes.some((missing) => missing === suffix)) {
    return (
      <div className="pane">
        <Notice icon={ListOrdered} title={`This segment has no .${suffix}`}>
          No record is lost: an index derives from the log, and a broker rebuilds it when it starts. Here, a
          seek searches the log itself.
        </Notice>
      </div>
    );
  }

  const name = segmentFileName(segment.baseOffset, suffix);
  const column = columnHelper<Slotted<Entry>>();
  const probes = column.display({
    id: 'seek',
    meta: { width: '72px' },
    cell: ({ row }) => step && probeTag(step, row.original.slot),
  });
  const columns = [
    column.display({
      header: 'Entry',
      meta: { width: '56px', kind: 'number' },
      cell: ({ row }) => row.original.slot,
    }),
    ...props.columns,
    ...(suffix === 'txnindex' ? [] : [probes]),
  ];
  const table = ({ count, ...selection }: TableProps): ReactNode =>
    count === 0 ? (
      <Notice icon={ListOrdered} title="No entries yet">
        The index is sparse: it gains an entry only after more than <code>index.interval.bytes</code> of log.
        Until then, a seek scans the segment from byte 0.
      </Notice>
    ) : (
      <PagedTable
        {...selection}
        label={`Entries of ${name}`}
        columns={columns}
        source={{ count, pageSize: 200, page }}
        onOpen={(entry) => go(destination(entry))}
      />
    );
  return (
    <EntryPanes
      {...{ replica, name, note, table }}
      place={{ ...place, segment: segment.baseOffset }}
      form="entries"
      initial={(step?.found ?? step?.rejected)?.slot}
    />
  );
}

/** What a seek made of an entry. */
function probeTag(step: IndexStep<unknown>, slot: number): ReactNode {
  if (step.found?.slot === slot) return <Badge tone="accent">found</Badge>;
  if (step.rejected?.slot === slot) return <Badge tone="danger">wrong</Badge>;
  return step.probes.some((probe) => probe.slot === slot) && <Badge tone="blue">compared</Badge>;
}
