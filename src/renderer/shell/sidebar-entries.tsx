import type { ReactNode } from 'react';
import type { TopicOutline } from '../../shared/api/sources.ts';
import { filesOf, hrefOf, type Place } from '../navigation/place.ts';
import { formatCount } from '../text/numbers.ts';
import { VirtualList } from '../ui/scroll/virtual-list.tsx';

export function TopicEntries({
  topics,
  count,
  place,
}: {
  topics: TopicOutline[];
  count: number;
  place: Place;
}): ReactNode {
  const current = 'topic' in place ? topics.findIndex((topic) => topic.name === place.topic) : -1;
  return (
    <>
      <Entry to={{ screen: 'topics' }} name="Topics" count={count} isCurrent={place.screen === 'topics'} />
      <VirtualList role="list" label="Topics" count={topics.length} rowHeight={27} current={current}>
        {(index, tabIndex) => {
          const topic = topics[index];
          return (
            topic && (
              <Entry
                to={filesOf(topic.name)}
                name={topic.name}
                count={topic.partitionCount}
                isCurrent={index === current}
                tabIndex={tabIndex}
              />
            )
          );
        }}
      </VirtualList>
    </>
  );
}

interface EntryProps {
  to: Place;
  name: string;
  count?: number;
  /** A count that asks for attention, and is not shown while it is 0. */
  alarms?: number;
  isCurrent: boolean;
  tabIndex?: number;
}

export function Entry({ to, name, count, alarms = 0, isCurrent, tabIndex }: EntryProps): ReactNode {
  return (
    <a className="row" href={hrefOf(to)} title={name} aria-current={isCurrent && 'page'} tabIndex={tabIndex}>
      <span className="truncate">{name}</span>
      {count !== undefined && <span className="sidebar-count push">{formatCount(count)}</span>}
      {alarms > 0 && (
        <span className="badge push" data-tone="danger">
          {formatCount(alarms)}
        </span>
      )}
    </a>
  );
}
