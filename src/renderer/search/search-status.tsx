import type { ReactNode } from 'react';
import { MAX_RESULTS } from '../../shared/filter/newest.ts';
import { countOf } from '../../shared/text.ts';
import { useSource } from '../api/source.ts';
import { Badge } from '../ui/badge.tsx';
import { formatBytes, formatCount } from '../text/numbers.ts';
import { useNow } from '../ui/use-now.ts';
import type { Search } from './use-search.ts';

const STUCK_AFTER_MS = 3000;

interface Props {
  search: Search;
  /** What is counted: one, and many. */
  noun: [string, string];
  onCancel: () => void;
  onAgain: () => void;
}

/** How much has been found and read, and whether that is all. */
export function SearchStatus({ search, noun, onCancel, onAgain }: Props): ReactNode {
  const { job, isCaughtUp } = search;
  const { records = 0, scannedRecords = 0, scannedBytes = 0, fraction = null } = job.progress ?? {};
  const isRunning = job.state === 'running';
  const percent = `${Math.floor(100 * (fraction ?? 0))}%`;
  return (
    <div className="pane-header search-status">
      <span className="truncate" role="status" aria-label="Search" aria-busy={isRunning}>
        <strong>{countOf(records, ...noun)}</strong>{' '}
        <span className="muted">
          in {countOf(scannedRecords, 'record')} scanned ({formatBytes(scannedBytes)})
        </span>
      </span>
      <span className="push row">
        {isRunning && !isCaughtUp && <progress aria-label="Scanned" value={fraction ?? undefined} />}
        {isRunning && isCaughtUp && <Badge tone="ok">following</Badge>}
        {job.state === 'cancelled' && (
          <Badge tone="warning">{isCaughtUp ? 'stopped' : `cancelled at ${percent}`}</Badge>
        )}
        {job.state === 'failed' && <Badge tone="danger">failed</Badge>}
        <button type="button" className="button quiet" onClick={isRunning ? onCancel : onAgain}>
          {isRunning ? 'Cancel' : 'Search again'}
        </button>
      </span>
    </div>
  );
}

/** All that the list may lack, and why. */
export function SearchNotes({ search }: { search: Search }): ReactNode {
  const { job, rows, notes, isCaughtUp, movedAtMs } = search;
  const isRunning = job.state === 'running';
  const matches = job.progress?.records ?? 0;
  return (
    <div className="search-notes">
      {isRunning && !isCaughtUp && <StuckNote movedAtMs={movedAtMs} />}
      {matches > MAX_RESULTS && (
        <p className="pane-note">
          The newest {formatCount(rows.length)} are listed. Narrow the filter to see others, or export them
          all.
        </p>
      )}
      {notes.map((note) => (
        <p key={note} className="pane-note" data-tone="warning">
          {note}
        </p>
      ))}
    </div>
  );
}

function StuckNote({ movedAtMs }: { movedAtMs: number }): ReactNode {
  const stuckMs = useNow() - movedAtMs;
  const { connection } = useSource();
  if (stuckMs < STUCK_AFTER_MS) return null;
  return (
    <p className="pane-note" data-tone="warning">
      No progress for {Math.round(stuckMs / 1000)} s. {connection && 'The cluster may be slow to answer. '}A
      regular expression with nested repeats, such as (a+)+, may never finish. Cancel keeps what has been
      found.
    </p>
  );
}
