import './records.css';
import { type ReactNode, useMemo, useState } from 'react';
import type { RecordId, RecordRow } from '../../shared/api/records/records.ts';
import { highest, lowest } from '../../shared/offsets.ts';
import { Histogram } from '../counts/histogram.tsx';
import { NotFound } from '../navigation/not-found.tsx';
import { pathOf, type RecordsPlace, topicNamed } from '../navigation/place.ts';
import { go } from '../navigation/router.ts';
import { RecordPane } from '../record/record-pane.tsx';
import { SearchResults } from '../search/search-results.tsx';
import { Split } from '../ui/split.tsx';
import { createStore, type Store, useStore } from '../ui/store.ts';
import { useChange } from '../ui/use-change.ts';
import { useColumns } from './columns/use-columns.ts';
import { HeldBackStatus } from './held-back-status.tsx';
import { ListFooter } from './list-footer.tsx';
import { RecordList } from './record-list.tsx';
import { RecordsToolbar } from './records-toolbar.tsx';
import { ReplicaStatus } from './replica-status.tsx';
import { isSearch, selectionOf, startingFrom } from './selection.ts';
import { useFolderPolling } from './use-live-polling.ts';

export function RecordsTab({
  place,
  partitions,
}: {
  place: RecordsPlace;
  partitions: readonly number[];
}): ReactNode {
  const { topic, partition, start, isolation, filter, latestOnly, record } = place;
  const [columns, setColumns] = useColumns(topic);
  const [isLive, setLive] = useState(false);
  const [picked, setPicked] = useState<RecordId[]>([]);
  // Outside React's state, so that scrolling draws only the list and the histogram again.
  const [inView] = useState(() => createStore<RecordRow[]>([]));
  const selection = useMemo(
    () => selectionOf({ screen: 'records', topic, partition, isolation, filter, latestOnly }),
    [topic, partition, isolation, filter, latestOnly],
  );
  const current = useMemo(() => (record ? { topic, ...record } : null), [topic, record]);
  useFolderPolling(isLive);
  useChange(pathOf({ screen: 'records', topic, start }), () => setLive(false));
  // What is sent or exported must be something that the list shows.
  useChange(pathOf({ ...place, start: undefined, record: undefined }), () => setPicked([]));

  if (partition !== undefined && !partitions.includes(partition)) {
    return (
      <NotFound
        title={`There is no partition ${partition} here`}
        wayOut={{ label: 'Show all partitions', place: topicNamed(topic) }}
      >
        The link may be to an earlier topic of this name, or to another broker's folder.
      </NotFound>
    );
  }

  const listing = {
    columns,
    isLive,
    current,
    onCurrent: (chosen: RecordId) =>
      go({ ...place, record: { partition: chosen.partition, offset: chosen.offset } }, { replace: true }),
    picked,
    onPick: setPicked,
  };
  const list = (
    <>
      {isSearch(place) ? (
        <SearchResults
          {...listing}
          selection={selection}
          onFilter={(text) => go({ ...place, filter: text })}
        />
      ) : (
        <RecordList
          key={partition}
          {...listing}
          place={place}
          inView={inView}
          onPause={() => setLive(false)}
        />
      )}
      <ListFooter
        {...{ place, columns, picked, inView }}
        onColumns={setColumns}
        onUnpick={() => setPicked([])}
      />
    </>
  );
  return (
    <>
      <RecordsToolbar {...{ place, partitions, isLive }} onLive={setLive} />
      <Timeline place={place} inView={inView} />
      <Split
        id="records"
        panes={[
          { name: 'records', percent: 68, minWidth: 420, content: list },
          {
            name: 'record',
            percent: 32,
            minWidth: 300,
            isFramed: true,
            content: <RecordPane record={current} />,
          },
        ]}
      />
      <ReplicaStatus topic={topic} partition={partitions.length === 1 ? partitions[0] : partition} />
      <HeldBackStatus topic={topic} partition={partition} />
    </>
  );
}

function Timeline({ place, inView }: { place: RecordsPlace; inView: Store<RecordRow[]> }): ReactNode {
  const { topic, partition, isolation = 'committed' } = place;
  const times = useStore(inView).flatMap(({ timestamp }) => (timestamp < 0n ? [] : timestamp));
  return (
    <Histogram
      {...{ topic, partition, isolation }}
      inView={
        times.length === 0
          ? null
          : [times.reduce((a, b) => lowest(a, b)), times.reduce((a, b) => highest(a, b))]
      }
      // The bars count every record, so a jump leaves a search for the whole list.
      onJump={(timestamp) =>
        go({ ...startingFrom(place, { at: 'time', timestamp }), filter: undefined, latestOnly: undefined })
      }
    />
  );
}
