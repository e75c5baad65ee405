import type { ReactNode } from 'react';
import type { GroupPartition } from '../../shared/api/groups.ts';
import { countOf } from '../../shared/text.ts';
import { PlaceLink } from '../navigation/place-link.tsx';
import { filesOf, listedAt, recordAt, topicNamed, type TopicPlace } from '../navigation/place.ts';
import { PartitionLink } from '../replicas/partition-link.tsx';
import { formatCount, orUntold } from '../text/numbers.ts';
import { formatDuration, formatTime } from '../text/time.ts';
import { Elapsed } from '../ui/elapsed.tsx';
import { zonePreference } from '../ui/preferences.ts';
import { useStore } from '../ui/store.ts';
import { columnHelper } from '../ui/table/columns.ts';
import type { Slotted } from '../ui/table/paged-table.tsx';
import { useNow } from '../ui/use-now.ts';
import { LagFigure } from './lag-figure.tsx';
import { MemberName } from './member-name.tsx';

const NONE = <span className="muted">–</span>;

/**
 * The record that the group reads next or, without one, the seek that says why there is none. With no files to
 * seek in, it is the records from its offset on.
 */
export function nextRecordOf(
  { topic, partition, nextOffset, committedOffset }: GroupPartition,
  { hasFiles = true } = {},
): TopicPlace {
  if (nextOffset !== null) return listedAt(topic, partition, nextOffset);
  if (!hasFiles) {
    return committedOffset === null
      ? topicNamed(topic, partition)
      : listedAt(topic, partition, committedOffset);
  }
  return committedOffset === null ? filesOf(topic, partition) : recordAt(topic, partition, committedOffset);
}

function Lag({ row }: { row: GroupPartition }): ReactNode {
  const { lag, offsetLag } = row;
  if (offsetLag === null && row.highWatermark !== null) return NONE;
  return (
    <LagFigure lag={lag} offsetLag={offsetLag}>
      {lag ? (
        <PlaceLink to={nextRecordOf(row)} title="Show the record that the group reads next" tabIndex={-1}>
          {formatCount(lag)}
        </PlaceLink>
      ) : (
        <span className="muted">0</span>
      )}
    </LagFigure>
  );
}

function TimeBehind({ timestamp }: { timestamp: bigint }): ReactNode {
  const ageMs = Math.max(0, useNow() - Number(timestamp));
  const title = `The record that it reads next is ${countOf(Math.floor(ageMs / 1000), 'second')} old`;
  return <span title={title}>{formatDuration(ageMs)}</span>;
}

const column = columnHelper<Slotted<GroupPartition>>();
const figure = { width: '1fr', kind: 'number' } as const;

const leading = column.columns([
  column.display({
    header: 'Partition',
    meta: { width: '1.8fr' },
    cell: ({ row: { original } }) => <PartitionLink topic={original.topic} partition={original.partition} />,
  }),
  column.display({
    header: 'Member',
    meta: { width: '1.8fr' },
    cell: ({ row: { original } }) => (original.owner ? <MemberName member={original.owner} /> : NONE),
  }),
  column.display({
    header: 'Committed',
    meta: figure,
    cell: ({ row }) => row.original.committedOffset?.toString() ?? NONE,
  }),
]);
const lag = column.display({
  header: 'Lag',
  meta: { ...figure, width: 'minmax(124px, 2fr)' },
  cell: ({ row }) => <Lag row={row.original} />,
});

/** Kafka's protocol tells no times. */
export const remoteOffsetColumns = column.columns([
  ...leading,
  column.accessor((row) => orUntold(row.highWatermark), {
    header: 'High watermark',
    meta: { ...figure, width: 'minmax(94px, 1fr)' },
  }),
  lag,
]);

export const offsetColumns = column.columns([
  ...remoteOffsetColumns,
  column.display({
    header: 'Time behind',
    meta: { ...figure, width: '76px' },
    cell: ({ row: { original } }) => {
      if (original.lag === 0n) return <span className="muted">0 s</span>;
      if (original.nextTimestamp === null || original.nextTimestamp < 0n) return NONE;
      return <TimeBehind timestamp={original.nextTimestamp} />;
    },
  }),
  column.display({
    header: 'Last commit',
    meta: { ...figure, width: '84px' },
    cell: ({ row: { original } }) =>
      original.committedAtMs === null ? (
        NONE
      ) : (
        <span className="muted">
          <Elapsed sinceMs={original.committedAtMs} /> ago
        </span>
      ),
  }),
]);

function CommitTime({ timeMs }: { timeMs: number | null }): ReactNode {
  const zone = useStore(zonePreference);
  return timeMs === null ? (
    NONE
  ) : (
    <span className="muted">{formatTime(BigInt(Math.floor(timeMs)), zone)}</span>
  );
}

/** A copy may be months old, so nothing in it is measured against the present. */
export const storedOffsetColumns = column.columns([
  ...leading,
  column.accessor(
    ({ highWatermark }) => (highWatermark === null || highWatermark < 0n ? 'not here' : `${highWatermark}`),
    {
      header: 'Log end',
      meta: figure,
    },
  ),
  lag,
  column.display({
    header: 'Last commit',
    meta: { ...figure, width: '180px' },
    cell: ({ row }) => <CommitTime timeMs={row.original.committedAtMs} />,
  }),
]);
