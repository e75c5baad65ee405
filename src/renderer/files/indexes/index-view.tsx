import { ListOrdered } from 'lucide-react';
import type { ReactNode } from 'react';
import type { IndexStep } from '../../../shared/api/seek.ts';
import { segmentFileName } from '../../../shared/segment-file-name.ts';
import type { Question } from '../../api/queries.ts';
import type { FilesPlace } from '../../navigation/place.ts';
import { go } from '../../navigation/router.ts';
import { Badge, type Tone } from '../../ui/badge.tsx';
import { Notice } from '../../ui/notice.tsx';
import { Split } from '../../ui/split.tsx';
import { columnHelper, type Columns } from '../../ui/table/columns.ts';
import { PagedTable, type Slotted } from '../../ui/table/paged-table.tsx';
import { fileBytes } from '../hex/byte-sources.ts';
import { type BytePaint, HexView } from '../hex/hex-view.tsx';
import type { SegmentProps } from '../replica.ts';
import { SelectedBytes } from '../selected-bytes.tsx';

/** An entry's parts, as they are stored. */
export type EntryLayout = { name: string; bytes: number; tone: Tone }[];

/** A longer entry does not fit one line of the hex pane. */
const MAX_LINE_BYTES = 12;

interface Props<Entry extends object> extends SegmentProps {
  suffix: 'index' | 'timeindex' | 'txnindex';
  layout: EntryLayout;
  note: string;
  count: number;
  page: (start: number, limit: number) => Question<Entry[]>;
  columns: Columns<Slotted<Entry>>;
  /** The seek's search of this file. */
  step: IndexStep<Entry> | null | undefined;
  destination: (entry: Entry) => FilesPlace;
}

/** An index file's entries beside its bytes. */
export function IndexView<Entry extends object>(props: Props<Entry>): ReactNode {
  const { place, replica, segment, suffix, layout, note, count, page, step, destination } = props;
  if (count === 0) {
    return (
      <div className="pane">
        <Notice icon={ListOrdered} title="No entries yet">
          The index is sparse: it gains an entry only after more than <code>index.interval.bytes</code> of
          log. Until then, a seek scans the segment from byte 0.
        </Notice>
      </div>
    );
  }

  const name = segmentFileName(segment.baseOffset, suffix);
  const tones = layout.flatMap(({ bytes, tone }) => Array<Tone>(bytes).fill(tone));
  const entryBytes = tones.length;
  const selected = Math.min(place.entry ?? step?.found?.slot ?? -1, count - 1);
  const selection = selected < 0 ? undefined : { start: selected * entryBytes, length: entryBytes };
  const select = (entry: number): void =>
    go({ ...place, segment: segment.baseOffset, entry }, { replace: true });
  const paint = (byte: number): BytePaint => ({
    tone: tones[byte % entryBytes],
    weight: Math.floor(byte / entryBytes) === selected ? 'solid' : undefined,
  });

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
  const entries = (
    <>
      <PagedTable
        label={`Entries of ${name}`}
        columns={columns}
        source={{ count, pageSize: 200, page }}
        selected={selected}
        onSelect={select}
        onOpen={(entry) => go(destination(entry))}
      />
      <p className="pane-note">{note}</p>
    </>
  );
  const bytes = (
    <>
      <div className="pane-header entry-legend">
        <h2>On disk</h2>
        <span className="push" />
        {layout.map((part) => (
          <Badge key={part.name} tone={part.tone}>
            {part.name}, {part.bytes} B
          </Badge>
        ))}
      </div>
      <HexView
        label={`Bytes of ${name}`}
        source={fileBytes(replica, name, count * entryBytes)}
        entryBytes={entryBytes <= MAX_LINE_BYTES ? entryBytes : undefined}
        selection={selection}
        paint={paint}
        onPick={(byte) => select(Math.floor(byte / entryBytes))}
      />
      {selection && <SelectedBytes range={selection} />}
    </>
  );
  return (
    <Split
      id="index-panes"
      panes={[
        { name: 'entries', percent: 68, minWidth: 380, content: entries },
        { name: 'bytes', percent: 32, minWidth: 330, content: bytes },
      ]}
    />
  );
}

/** What a seek made of an entry. */
function probeTag(step: IndexStep<unknown>, slot: number): ReactNode {
  if (step.found?.slot === slot) return <Badge tone="accent">found</Badge>;
  return step.probes.some((probe) => probe.slot === slot) && <Badge tone="blue">compared</Badge>;
}
