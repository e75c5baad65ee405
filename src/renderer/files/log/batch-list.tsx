import { useTable } from '@tanstack/react-table';
import { type ReactNode, useMemo } from 'react';
import type { BatchRow } from '../../../shared/api/files.ts';
import type { SeekExplanation } from '../../../shared/api/seek.ts';
import type { FilesPlace } from '../../navigation/place.ts';
import { formatSpan } from '../../text/numbers.ts';
import { formatTimeOfDay, type Zone } from '../../text/time.ts';
import { Badge } from '../../ui/badge.tsx';
import { Loaded } from '../../ui/notice.tsx';
import { zonePreference } from '../../ui/preferences.ts';
import { useStore } from '../../ui/store.ts';
import { columnHelper, type Columns, features } from '../../ui/table/columns.ts';
import { TableView } from '../../ui/table/table-view.tsx';
import { useChange } from '../../ui/use-change.ts';
import { useSize } from '../../ui/use-size.ts';
import { holds } from '../hex/hex-layout.ts';
import { addressOf, type BatchFileProps } from '../replica.ts';
import { DamageTag } from './stretch-notes.tsx';
import { OutcomeTag } from './transaction-parts.tsx';
import { useBatchScroll } from './use-batch-scroll.ts';

const CHARACTER_WIDTH = 7.3;
const TAG_WIDTH = 64;
const OUTCOME_WIDTH = 76;
const column = columnHelper<BatchRow>();

interface Props extends BatchFileProps {
  /** A byte of the selected batch. */
  selected: number;
  onSelect: (position: number, isKeyPress: boolean) => void;
  onSelectLast: () => void;
}

export function BatchList(props: Props): ReactNode {
  const { place, replica, batches, hit, highWatermark, selected, onSelect, onSelectLast } = props;
  const viewport = useSize();
  const zone = useStore(zonePreference);
  const { query, page, scroll, reveal } = useBatchScroll(addressOf(replica, batches), viewport, selected);
  useChange(selected, () => {
    if (viewport.height > 0) reveal(selected);
  });

  const positionWidth = Math.max(50, `${batches.sizeBytes}`.length * CHARACTER_WIDTH);
  const last = page.batches.findLast((batch) => batch.damage === null);
  const offsetDigits = Math.max(`${batches.endOffset}`.length, `${last?.lastOffset ?? 0}`.length);
  const offsetsWidth = Math.max(56, (2 * offsetDigits + 1) * CHARACTER_WIDTH);
  const room = viewport.width - positionWidth - offsetsWidth;
  const hasOutcomes = page.batches.some(({ transaction }) => transaction !== null);
  const columns = useMemo(
    () => batchColumns({ place, positionWidth, room, hasOutcomes, zone, hit, highWatermark }),
    [place, positionWidth, room, hasOutcomes, zone, hit, highWatermark],
  );
  const table = useTable({ features, columns, data: page.batches, enableSorting: false });
  const { rows } = table.getRowModel();

  function select(row: number, key?: string): void {
    // The ends of the file lie beyond the window.
    if (key === 'End') onSelectLast();
    else onSelect(key === 'Home' ? 0 : (page.batches[row]?.position ?? selected), key !== undefined);
  }

  return (
    <Loaded query={query} what="the batches">
      {() => (
        <div className="batch-list fill">
          <TableView
            label="Batches"
            table={table}
            scroll={scroll}
            count={rows.length}
            isPartial
            rowAt={(row) => rows[row]}
            selected={page.batches.findIndex(({ position, sizeBytes }) =>
              holds({ start: position, length: sizeBytes }, selected),
            )}
            onSelect={select}
          />
        </div>
      )}
    </Loaded>
  );
}

interface Layout {
  place: FilesPlace;
  /** Whether any batch at hand is transactional. */
  hasOutcomes: boolean;
  positionWidth: number;
  /** The pane's width, less the two columns that are always shown. */
  room: number;
  zone: Zone;
  hit: SeekExplanation | undefined;
  highWatermark: bigint | null;
}

function batchColumns(layout: Layout): Columns<BatchRow> {
  const { place, positionWidth, hasOutcomes, zone, hit, highWatermark } = layout;
  // In a narrow pane, a batch's outcome takes the place of its tag.
  const isShared = hasOutcomes && layout.room < 190;
  const room = layout.room - (isShared ? OUTCOME_WIDTH - TAG_WIDTH : hasOutcomes ? OUTCOME_WIDTH + 10 : 0);
  const outcomeOf = ({ transaction }: BatchRow): ReactNode =>
    transaction && <OutcomeTag place={place} transaction={transaction} />;
  const outcome = column.display({
    header: 'Transaction',
    meta: { width: `${OUTCOME_WIDTH}px` },
    cell: ({ row }) => outcomeOf(row.original),
  });
  const hasSpans = room >= 94;
  const offsets = column.accessor((batch) => offsetsOf(batch, hasSpans), {
    header: hasSpans ? 'Offsets' : 'From',
    meta: { width: '1fr', kind: 'mono' },
  });
  const size = column.accessor('sizeBytes', { header: 'Bytes', meta: { width: '52px', kind: 'number' } });
  const time = column.accessor((batch) => (batch.damage ? '' : formatTimeOfDay(batch.maxTimestamp, zone)), {
    header: 'Latest time',
    meta: { width: '96px', kind: 'mono' },
  });
  const tag = column.display({
    id: 'tag',
    meta: { width: `${isShared ? OUTCOME_WIDTH : TAG_WIDTH}px` },
    cell: ({ row }) => (isShared && outcomeOf(row.original)) || tagOf(row.original, hit, highWatermark),
  });
  return column.columns([
    column.accessor('position', {
      header: 'Position',
      meta: { width: `${positionWidth}px`, kind: 'number' },
    }),
    offsets,
    ...(room >= 280 ? [time] : []),
    ...(room >= 170 ? [size] : []),
    ...(hasOutcomes && !isShared ? [outcome] : []),
    tag,
  ]);
}

function offsetsOf(batch: BatchRow, hasSpans: boolean): string {
  if (!batch.damage) {
    if (batch.recordCount === null) return `…${batch.lastOffset}`;
    return formatSpan(batch.baseOffset, hasSpans ? batch.lastOffset : batch.baseOffset);
  }
  const { kind, from, until } = batch.damage;
  if (kind === 'unused' || (until !== null && until <= from)) return '';
  return until === null ? `${from}…` : formatSpan(from, hasSpans ? until - 1n : from);
}

function tagOf(batch: BatchRow, hit: SeekExplanation | undefined, highWatermark: bigint | null): ReactNode {
  if (batch.damage) return <DamageTag damage={batch.damage} />;
  const { position, lastOffset, indexed, compression, magic } = batch;
  const foundAt = hit?.record?.batchPosition ?? -1;
  if (position === foundAt) return <Badge tone="accent">found</Badge>;
  if (highWatermark !== null && lastOffset >= highWatermark) {
    return (
      <Badge tone="warning" title="Beyond the high watermark: not yet replicated, and hidden from consumers.">
        pending
      </Badge>
    );
  }
  if (indexed) {
    return (
      <Badge tone="blue" title="An .index entry points here.">
        indexed
      </Badge>
    );
  }
  if (position >= (hit?.scanStep?.startPosition ?? 0) && position < foundAt) {
    return <Badge tone="neutral">scanned</Badge>;
  }
  const traits = [magic < 2 && `v${magic}`, compression !== 'none' && compression].filter(Boolean);
  return (
    <code className="muted batch-traits" title={`Message format ${magic}, compression ${compression}`}>
      {traits.join(' ')}
    </code>
  );
}
