import { ArrowDown } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent } from 'react';
import type { RecordId, RecordRow } from '../../shared/api/records/records.ts';
import { countOf } from '../../shared/text.ts';
import type { RecordsPlace } from '../navigation/place.ts';
import { type Store, useStore } from '../ui/store.ts';
import { rowsInView } from './feed/feed-state.ts';
import { useFeedScroll } from './feed/use-feed-scroll.ts';
import { useFeed } from './feed/use-feed.ts';
import { useGroupPosition } from './group-position.ts';
import { NoRows } from './no-rows.tsx';
import { RecordGrid } from './record-grid.tsx';
import { SoughtOffset } from './sought-offset.tsx';
import { useRemotePolling } from './use-live-polling.ts';

interface Props {
  place: RecordsPlace;
  columns: string[];
  isLive: boolean;
  onPause: () => void;
  current: RecordId | null;
  onCurrent: (record: RecordId) => void;
  picked: RecordId[];
  onPick: (records: RecordId[]) => void;
  /** Kept up to date with the rows on screen. */
  inView: Store<RecordRow[]>;
}

/** Every record of a topic or a partition, from wherever the place starts. */
export function RecordList({ place, columns, isLive, onPause, inView, ...choices }: Props): ReactNode {
  const feed = useFeed(place, columns);
  const state = useStore(feed.state);
  const scroll = useFeedScroll(feed, state);
  const { stretch, skippedOffsets, error } = state;
  const { partition, start } = place;
  const group = useGroupPosition(place, state);

  useEffect(() => feed.setLive(isLive), [feed, isLive]);
  useRemotePolling(feed, isLive);
  const notePause = useEffectEvent(() => isLive && !feed.state.get().isLive && onPause());
  useEffect(() => void notePause(), [state.isLive]);
  useEffect(() => inView.set(rowsInView(state)), [inView, state]);
  useEffect(() => () => inView.set([]), [inView]);

  const retry = (
    <button type="button" className="button" onClick={() => feed.notice('metadata')}>
      Try again
    </button>
  );
  return (
    <>
      <div className="record-list fill">
        <RecordGrid
          {...choices}
          label="Records"
          count={stretch.rows.length}
          rowAt={(index) => stretch.rows[index]}
          columns={state.columns}
          scroll={scroll}
          stretch={{ start: stretch.start, onEnd: (at) => (isLive && at === 'newest') || feed.jump({ at }) }}
          flagOf={group.flagOf}
        />
        {stretch.rows.length === 0 && <NoRows place={place} state={state} retry={retry} />}
        {state.hasArrivals && scroll.end < stretch.rows.length && (
          <button type="button" className="button arrivals" onClick={() => feed.jump({ at: 'newest' })}>
            <ArrowDown /> New records
          </button>
        )}
      </div>
      <div className="record-notes">
        {start?.at === 'offset' && partition !== undefined && !isLive && (
          <SoughtOffset place={place} partition={partition} offset={start.offset} />
        )}
        {group.note && <p className="pane-note">{group.note}</p>}
        {stretch.notes.map((note) => (
          <p key={note} className="pane-note" role="note" data-tone="warning">
            {note}
          </p>
        ))}
        {skippedOffsets > 0n && (
          <p className="pane-note" role="note" data-tone="blue">
            Skipped {countOf(skippedOffsets, 'offset')} to keep up. Scroll up to pause and read them.
          </p>
        )}
        {error && stretch.rows.length > 0 && (
          <p className="pane-note row" role="alert" data-tone="danger">
            <span className="fill">{error}</span>
            {retry}
          </p>
        )}
      </div>
    </>
  );
}
