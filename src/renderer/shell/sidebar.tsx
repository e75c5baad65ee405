import type { ReactNode } from 'react';
import type { ClusterOverview } from '../../shared/api/cluster.ts';
import { filesOf, hrefOf, type Place } from '../navigation/place.ts';
import { formatCount } from '../text/numbers.ts';
import { ownTopics } from '../topics/internal-topics.ts';
import { VirtualList } from '../ui/scroll/virtual-list.tsx';

export function Sidebar({ cluster, place }: { cluster: ClusterOverview; place: Place }): ReactNode {
  const { brokers } = cluster;
  const own = ownTopics(cluster.topics);
  // An internal topic is listed only while it is open.
  const topics = own.concat(
    cluster.topics.filter(({ isInternal, name }) => isInternal && 'topic' in place && name === place.topic),
  );
  const current = 'topic' in place ? topics.findIndex((topic) => topic.name === place.topic) : -1;
  return (
    <nav className="sidebar fill" aria-label="Cluster">
      <h2>Local cluster</h2>
      <Entry
        to={{ screen: 'brokers' }}
        name="Brokers"
        count={brokers.length}
        isCurrent={place.screen === 'brokers' || place.screen === 'broker'}
      />
      <Entry
        to={{ screen: 'broker-config' }}
        name="Broker config"
        isCurrent={place.screen === 'broker-config'}
      />
      <Entry to={{ screen: 'events' }} name="Events" isCurrent={place.screen === 'events'} />
      <Entry
        to={{ screen: 'refusals' }}
        name="Refusals"
        alarms={cluster.refusalCount}
        isCurrent={place.screen === 'refusals'}
      />
      <Entry
        to={{ screen: 'groups' }}
        name="Consumer groups"
        count={cluster.groupCount}
        isCurrent={place.screen === 'groups' || place.screen === 'group'}
      />
      <Entry
        to={{ screen: 'transactions' }}
        name="Transactions"
        count={cluster.openTransactionCount}
        isCurrent={place.screen === 'transactions'}
      />
      <Entry
        to={{ screen: 'topics' }}
        name="Topics"
        count={own.length}
        isCurrent={place.screen === 'topics'}
      />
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
    </nav>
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

function Entry({ to, name, count, alarms = 0, isCurrent, tabIndex }: EntryProps): ReactNode {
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
