import type { ReactNode } from 'react';
import type { FileEntry, OtherFile, TextLine } from '../../../shared/api/files.ts';
import type { LogFileKind } from '../../../shared/log-file-name.ts';
import { question } from '../../api/queries.ts';
import type { FilesPlace } from '../../navigation/place.ts';
import { PayloadText } from '../../ui/payload-text.tsx';
import { columnHelper } from '../../ui/table/columns.ts';
import { PagedTable, type Slotted } from '../../ui/table/paged-table.tsx';
import { FieldValueText } from '../log/field-value.tsx';
import type { Replica } from '../replica.ts';
import { EntryPanes } from './entry-panes.tsx';

const PAGE_SIZE = 200;

/** Headings, by the fields that get a column. */
const COLUMNS: Partial<Record<LogFileKind, Record<string, string>>> = {
  index: { relativeOffset: 'Offset', position: 'Position' },
  timeindex: { timestamp: 'Time', relativeOffset: 'Offset' },
  txnindex: {
    producerId: 'Producer',
    firstOffset: 'First offset',
    lastOffset: 'Marker',
    lastStableOffset: 'Last stable',
  },
  'producer-snapshot': {
    producerId: 'Producer',
    producerEpoch: 'Epoch',
    lastSequence: 'Sequence',
    lastOffset: 'Last offset',
    currentTxnFirstOffset: 'Open from',
  },
};

interface Props {
  place: FilesPlace;
  replica: Replica;
  file: OtherFile;
}

const entryColumn = columnHelper<Slotted<FileEntry>>();

/** A producer snapshot, or an index that is not one of the log's. */
export function EntriesView({ place, replica, file: { name, kind } }: Props): ReactNode {
  const columns = [
    entryColumn.display({
      header: 'Entry',
      meta: { width: '56px', kind: 'number' },
      cell: ({ row }) => row.original.slot,
    }),
    ...Object.entries(COLUMNS[kind] ?? {}).map(([field, header]) =>
      entryColumn.display({
        header,
        meta: { width: '1fr', kind: 'number' },
        cell({ row }) {
          const value = row.original.fields.find((candidate) => candidate.name === field)?.value;
          return value && <FieldValueText value={value} isBrief />;
        },
      }),
    ),
  ];
  return (
    <EntryPanes
      {...{ place, replica, name }}
      form="entries"
      table={({ count, ...selection }) => (
        <PagedTable<FileEntry>
          {...selection}
          label={`Entries of ${name}`}
          columns={columns}
          source={{
            count,
            pageSize: PAGE_SIZE,
            page: (start, limit) => question('files.entries', { ...replica, file: name, start, limit }),
          }}
        />
      )}
    />
  );
}

const lineColumn = columnHelper<Slotted<TextLine>>();
const LINE_COLUMNS = [
  lineColumn.display({
    header: 'Line',
    meta: { width: '44px', kind: 'number' },
    cell: ({ row }) => row.original.slot + 1,
  }),
  lineColumn.display({
    header: 'Text',
    meta: { width: '1fr', kind: 'mono' },
    cell: ({ row }) => <PayloadText payload={row.original.text} />,
  }),
  lineColumn.display({
    header: 'Meaning',
    meta: { width: '1.2fr' },
    cell: ({
      row: {
        original: { meaning },
      },
    }) => (
      <span className="muted" title={meaning ?? undefined}>
        {meaning}
      </span>
    ),
  }),
];

/** A checkpoint, properties or JSON file. */
export function LinesView({ place, replica, file: { name } }: Props): ReactNode {
  return (
    <EntryPanes
      {...{ place, replica, name }}
      form="lines"
      table={({ count, ...selection }) => (
        <PagedTable<TextLine>
          {...selection}
          label={`Lines of ${name}`}
          columns={LINE_COLUMNS}
          source={{
            count,
            pageSize: PAGE_SIZE,
            page: (start, limit) => question('files.lines', { ...replica, file: name, start, limit }),
          }}
        />
      )}
    />
  );
}
