import './shell.css';
import { Unplug } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useState } from 'react';
import type { ClusterOverview } from '../../shared/api/cluster.ts';
import { isConnected } from '../api/client.ts';
import { useCall } from '../api/queries.ts';
import { BrokerScreen } from '../broker/broker-screen.tsx';
import { BrokersScreen } from '../brokers/brokers-screen.tsx';
import { BrokerConfigScreen } from '../configs/broker-config-screen.tsx';
import { EventsScreen } from '../events/events-screen.tsx';
import { GroupScreen } from '../groups/group-screen.tsx';
import { GroupsScreen } from '../groups/groups-screen.tsx';
import { pathOf, type Place } from '../navigation/place.ts';
import { usePlace } from '../navigation/router.ts';
import { RefusalsScreen } from '../refusals/refusals-screen.tsx';
import { countOf, formatBytes, sum } from '../text/numbers.ts';
import { TopicScreen } from '../topics/topic-screen.tsx';
import { TopicsScreen } from '../topics/topics-screen.tsx';
import { TransactionsScreen } from '../transactions/transactions-screen.tsx';
import { Loaded, Loading, Notice } from '../ui/notice.tsx';
import { themePreference } from '../ui/preferences.ts';
import { StatusSlot } from '../ui/status-text.tsx';
import { useStore } from '../ui/store.ts';
import { ErrorBoundary, ReloadButton } from './error-boundary.tsx';
import { Sidebar } from './sidebar.tsx';
import { StartFailure } from './start-failure.tsx';
import { TopBar } from './top-bar.tsx';

export function App(): ReactNode {
  const theme = useStore(themePreference);
  useLayoutEffect(() => document.documentElement.setAttribute('data-theme', theme), [theme]);

  const place = usePlace();
  const status = useCall('cluster.status', {});
  const state = useStore(isConnected) ? (status.data?.state ?? 'starting') : 'disconnected';
  const overview = useCall('cluster.overview', state === 'running' ? {} : null);
  const cluster = overview.data;
  const [statusSlot, setStatusSlot] = useState<HTMLElement | null>(null);

  return (
    <div className="app">
      <TopBar state={state} cluster={cluster} place={place} />
      {cluster && <Sidebar cluster={cluster} place={place} />}
      <main className="fill">
        <StatusSlot value={statusSlot}>
          {state === 'disconnected' ? (
            <Notice
              icon={Unplug}
              tone="danger"
              title="The connection to Cordwood was lost"
              actions={<ReloadButton />}
            >
              It has probably been stopped. If you start it again, open the address that it prints.
            </Notice>
          ) : (
            <Loaded query={status} what="the cluster's status">
              {(current) => {
                if (current.state === 'failed') return <StartFailure status={current} />;
                if (current.state === 'starting') return <Loading>Starting the cluster…</Loading>;
                return (
                  <ErrorBoundary resetKey={pathOf(place)}>
                    <Loaded query={overview} what="the cluster">
                      {(loaded) => <Screen cluster={loaded} place={place} />}
                    </Loaded>
                  </ErrorBoundary>
                );
              }}
            </Loaded>
          )}
        </StatusSlot>
      </main>
      <footer className="status-bar row">
        <span ref={setStatusSlot} className="status-phrases truncate" />
        {cluster && (
          <span className="status-totals push" title={status.data?.dataFolder}>
            {countOf(sum(cluster.brokers.map((broker) => broker.connections)), 'connection')} ·{' '}
            {formatBytes(sum(cluster.brokers.map((broker) => broker.sizeBytes)))} on disk
          </span>
        )}
      </footer>
    </div>
  );
}

function Screen({ cluster, place }: { cluster: ClusterOverview; place: Place }): ReactNode {
  if ('topic' in place) return <TopicScreen key={place.topic} cluster={cluster} place={place} />;
  if (place.screen === 'broker') {
    return <BrokerScreen key={place.broker} brokers={cluster.brokers} id={place.broker} />;
  }
  if (place.screen === 'broker-config') {
    return <BrokerConfigScreen brokers={cluster.brokers} id={place.broker} />;
  }
  if (place.screen === 'refusals') return <RefusalsScreen cluster={cluster} />;
  if (place.screen === 'group') return <GroupScreen key={place.group} cluster={cluster} place={place} />;
  if (place.screen === 'groups') return <GroupsScreen cluster={cluster} />;
  if (place.screen === 'transactions') return <TransactionsScreen />;
  if (place.screen === 'events') return <EventsScreen />;
  return place.screen === 'topics' ? <TopicsScreen cluster={cluster} /> : <BrokersScreen cluster={cluster} />;
}
