import { type ReactNode, useState } from 'react';
import type { RecordRow } from '../../shared/api/records/records.ts';
import { OUTCOMES } from '../record/outcomes.ts';
import { PayloadCell } from '../record/payload-cell.tsx';
import { formatTime, formatTimeOfDay, formatZonedTime, type Zone } from '../text/time.ts';
import { Badge } from '../ui/badge.tsx';
import { PayloadText } from '../ui/payload-text.tsx';
import { zonePreference } from '../ui/preferences.ts';
import { useStore } from '../ui/store.ts';

/** Of 12 px JetBrains Mono. */
const DIGIT_WIDTH = 7.3;

interface GridLayout {
  columns: readonly string[];
  showsTopic: boolean;
  showsDate: boolean;
  zone: Zone;
  style: Record<string, string>;
}

/** Columns widen for the rows that have been in view, and never narrow, so that scrolling does not shake them. */
export function useGridLayout(
  rows: RecordRow[],
  columns: readonly string[],
  showsTopic: boolean,
): GridLayout {
  const zone = useStore(zonePreference);
  const dayOf = (timestamp: bigint): string => formatTime(timestamp, zone).slice(0, 10);
  const [openedAt] = useState(() => BigInt(Date.now()));
  const [seen, setSeen] = useState({ digits: 5, showsDate: false });
  const today = dayOf(openedAt);
  const digits = Math.max(seen.digits, ...rows.map(({ offset }) => `${offset}`.length));
  const showsDate = seen.showsDate || rows.some(({ timestamp }) => dayOf(timestamp) !== today);
  if (digits !== seen.digits || showsDate !== seen.showsDate) setSeen({ digits, showsDate });

  const tracks = [
    '14px',
    showsTopic && 'minmax(60px, 1fr)',
    '30px',
    `${Math.ceil(digits * DIGIT_WIDTH)}px`,
    showsDate ? 'var(--dated-time-width)' : '90px',
    `minmax(${showsTopic ? 60 : 76}px, 1fr)`,
    ...columns.map(() => 'minmax(90px, 1fr)'),
    'minmax(96px, 3.6fr)',
  ];
  return { columns, showsTopic, showsDate, zone, style: { '--tracks': tracks.filter(Boolean).join(' ') } };
}

export function HeadCells({ layout: { columns, showsTopic, zone } }: { layout: GridLayout }): ReactNode {
  return (
    <>
      {showsTopic && <div role="columnheader">Topic</div>}
      <div role="columnheader" data-kind="number" aria-label="Partition">
        Part.
      </div>
      <div role="columnheader" data-kind="number">
        Offset
      </div>
      <div role="columnheader">Time ({zone === 'utc' ? 'UTC' : 'local'})</div>
      <div role="columnheader">Key</div>
      {columns.map((name) => (
        <div key={name} role="columnheader" title={name}>
          {name.replace(/^value\./, '')}
        </div>
      ))}
      <div role="columnheader">Value</div>
    </>
  );
}

export function RowCells({ row, layout }: { row: RecordRow; layout: GridLayout }): ReactNode {
  const { columns, showsTopic, showsDate, zone } = layout;
  const time = (showsDate ? formatTime : formatTimeOfDay)(row.timestamp, zone);
  // Beside a date, a narrow list has no room for them.
  const [seconds, milliseconds] = showsDate ? time.split(/(?=\.\d{3}$)/) : [time];
  const badge = OUTCOMES[row.outcome];
  return (
    <>
      {showsTopic && (
        <div role="gridcell" title={row.topic}>
          {row.topic}
        </div>
      )}
      <div role="gridcell" data-kind="number" className="record-partition">
        {row.partition}
      </div>
      <div role="gridcell" data-kind="number">{`${row.offset}`}</div>
      <div role="gridcell" data-kind="mono" className="muted" title={formatZonedTime(row.timestamp, zone)}>
        {seconds}
        {milliseconds && <span className="record-milliseconds">{milliseconds}</span>}
      </div>
      <div role="gridcell" data-kind="mono">
        {row.marker === null && <PayloadCell payload={row.key} part="key" />}
      </div>
      {columns.map((name, index) => (
        <div key={name} role="gridcell" data-kind="mono">
          {row.columns[index] && <PayloadText payload={row.columns[index]} />}
        </div>
      ))}
      <div role="gridcell" data-kind="mono" className="record-value row">
        <span className="truncate">
          {row.marker === null ? (
            <PayloadCell payload={row.value} part="value" />
          ) : (
            <i className="muted">{row.marker}</i>
          )}
        </span>
        {!badge.isReadable && row.marker === null && (
          <Badge tone={badge.tone} title={badge.meaning}>
            {badge.name}
          </Badge>
        )}
      </div>
    </>
  );
}
