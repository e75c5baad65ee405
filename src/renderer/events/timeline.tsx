import { useVirtualizer } from '@tanstack/react-virtual';
import { History } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import type { ClusterEvent } from '../../shared/api/cluster.ts';
import { MAX_PAGE_ROWS } from '../../shared/limits.ts';
import { useCall } from '../api/queries.ts';
import { PlaceLink } from '../navigation/place-link.tsx';
import { groupNamed } from '../navigation/place.ts';
import { Loaded, Notice } from '../ui/notice.tsx';
import { EventLine } from './event-line.tsx';

const LINE_HEIGHT = 31;

const HINTS: Partial<Record<ClusterEvent['kind'], string>> = {
  group: 'Start or stop a consumer, and the rebalance appears here with its cause.',
  transaction: 'A transaction that times out, or that an admin aborts, appears here.',
  cleanup: 'What retention and compaction remove appears here.',
};

interface Props {
  broker?: number;
  group?: string;
  kind?: ClusterEvent['kind'];
}

/** Every event, or only those of one broker, one group or one kind. */
export function Timeline({
  broker,
  group,
  kind = group === undefined ? undefined : 'group',
}: Props): ReactNode {
  const query = useCall('events.list', { broker, group, limit: MAX_PAGE_ROWS });
  return (
    <Loaded query={query} what="the events">
      {(all) => {
        const events = all.filter((event) => kind === undefined || event.kind === kind);
        if (events.length > 0) return <EventList events={events} linksGroups={group === undefined} />;
        const title =
          group === undefined
            ? kind
              ? 'No such events yet'
              : 'No events yet'
            : 'No rebalances since the cluster started';
        return (
          <Notice icon={History} title={title}>
            {(kind && HINTS[kind]) ??
              'Stop, crash or isolate a broker, and what follows from it appears here.'}
          </Notice>
        );
      }}
    </Loaded>
  );
}

/** Sentences wrap, so each row is measured. */
function EventList({ events, linksGroups }: { events: ClusterEvent[]; linksGroups: boolean }): ReactNode {
  const list = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: events.length,
    getScrollElement: () => list.current,
    getItemKey: (index) => events[index]?.id ?? -1,
    estimateSize: () => LINE_HEIGHT,
    overscan: 8,
  });
  return (
    <div
      ref={list}
      className="timeline virtual-list keyboard-list"
      role="list"
      aria-label="Timeline"
      tabIndex={0}
    >
      <div className="virtual-space" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, key, start }) => {
          const event = events[index];
          return (
            <div
              key={key}
              ref={virtualizer.measureElement}
              className="event"
              role="listitem"
              data-index={index}
              data-kind={event?.kind}
              style={{ top: start }}
            >
              {event && <EventLine event={event} />}
              {linksGroups && event?.group !== undefined && (
                <PlaceLink to={groupNamed(event.group, 'rebalances')}>Show group</PlaceLink>
              )}
            </div>
          );
        })}
      </div>
    </div>
  );
}
