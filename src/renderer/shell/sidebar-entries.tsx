import { type ReactNode, useState } from 'react';
import type { TopicOutline } from '../../shared/api/sources.ts';
import { useSource } from '../api/source.ts';
import { hrefOf, type Place, topicNamed } from '../navigation/place.ts';
import { formatCount } from '../text/numbers.ts';
import { ownTopics } from '../topics/internal-topics.ts';
import { ListFilter } from '../ui/list-filter.tsx';
import { VirtualList } from '../ui/scroll/virtual-list.tsx';

/** A longer list gets a filter. */
const FEW_TOPICS = 12;

/** An internal topic is listed only while it is open or asked for, or where a folder holds no other. */
export function TopicEntries({ topics: all, place }: { topics: TopicOutline[]; place: Place }): ReactNode {
  const [filter, setFilter] = useState('');
  const { folder } = useSource();
  const own = ownTopics(all);
  const usual = folder && own.length === 0 ? all : own;
  const hasFilter = usual.length > FEW_TOPICS;
  const wanted = hasFilter ? filter.trim().toLowerCase() : '';
  const open = 'topic' in place ? place.topic : null;
  const internal =
    usual === all ? [] : all.filter(({ isInternal, name }) => isInternal && (wanted || name === open));
  const topics = [...usual, ...internal].filter(({ name }) => name.toLowerCase().includes(wanted));
  const current = topics.findIndex(({ name }) => name === open);
  return (
    <>
      <Entry
        to={{ screen: 'topics' }}
        name="Topics"
        count={usual.length}
        isCurrent={place.screen === 'topics'}
      />
      {hasFilter && (
        <ListFilter
          className="sidebar-filter"
          label="Narrow the list"
          placeholder="Filter"
          value={filter}
          onChange={setFilter}
        />
      )}
      {wanted && topics.length === 0 && <p className="sidebar-filter muted">No topic matches.</p>}
      <VirtualList role="list" label="Topics" count={topics.length} rowHeight={27} current={current}>
        {(index, tabIndex) => {
          const topic = topics[index];
          return (
            topic && (
              <Entry
                to={topicNamed(topic.name)}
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
  count?: number | null;
  /** A count that asks for attention, and is not shown while it is 0. */
  alarms?: number;
  isCurrent: boolean;
  tabIndex?: number;
}

export function Entry({ to, name, count = null, alarms = 0, isCurrent, tabIndex }: EntryProps): ReactNode {
  return (
    <a className="row" href={hrefOf(to)} title={name} aria-current={isCurrent && 'page'} tabIndex={tabIndex}>
      <span className="truncate">{name}</span>
      {count !== null && <span className="sidebar-count push">{formatCount(count)}</span>}
      {alarms > 0 && (
        <span className="badge push" data-tone="danger">
          {formatCount(alarms)}
        </span>
      )}
    </a>
  );
}
