import type { ReactNode } from 'react';
import { countOf } from '../../shared/text.ts';
import { isConnected } from '../api/client.ts';
import { useCall } from '../api/queries.ts';
import { SourceContext } from '../api/source.ts';
import { ConnectionsScreen } from '../connections/connections-screen.tsx';
import { SettingsScreen } from '../settings/settings-screen.tsx';
import type { Place } from '../navigation/place.ts';
import { OpenScreen } from '../open/open-screen.tsx';
import { formatBytes, sum } from '../text/numbers.ts';
import { Loaded, Loading } from '../ui/notice.tsx';
import { useStore } from '../ui/store.ts';
import { ClusterBar } from './cluster-bar.tsx';
import { ClusterScreen } from './cluster-screen.tsx';
import { Frame } from './frame.tsx';
import { Sidebar } from './sidebar.tsx';
import { StartFailure } from './start-failure.tsx';
import { StorageBanner } from './storage-banner.tsx';

export function ClusterApp({ place }: { place: Place }): ReactNode {
  const calls = useCall('sources.capabilities', {}).data;
  const status = useCall('cluster.status', {});
  const state = useStore(isConnected) ? (status.data?.state ?? 'starting') : 'disconnected';
  const overview = useCall('cluster.overview', state === 'running' ? {} : null);
  const cluster = overview.data;
  // Under `cordwood open` there is no cluster.
  const isAbsent = calls?.length === 0;

  function content(): ReactNode {
    if (place.screen === 'connections') return <ConnectionsScreen connection={place.connection} />;
    if (place.screen === 'open' || isAbsent) return <OpenScreen />;
    if (!calls) return <Loading />;
    // It stays while the cluster is down, which it may be the way out of.
    if (place.screen === 'settings') return <SettingsScreen cluster={cluster} />;
    return (
      <Loaded query={status} what="the cluster's status">
        {(current) => {
          if (current.state === 'failed') return <StartFailure status={current} />;
          if (current.state === 'starting') return <Loading>Starting the cluster…</Loading>;
          return (
            <Loaded query={overview} what="the cluster">
              {(loaded) => <ClusterScreen cluster={loaded} place={place} />}
            </Loaded>
          );
        }}
      </Loaded>
    );
  }

  const totals = cluster && (
    <span className="status-totals push" title={status.data?.dataFolder}>
      {countOf(sum(cluster.brokers.map((broker) => broker.connections ?? 0)), 'connection')} ·{' '}
      {formatBytes(sum(cluster.brokers.map((broker) => broker.sizeBytes ?? 0)))} on disk
    </span>
  );
  return (
    <SourceContext value={{ folder: null, connection: null, calls: calls ?? [] }}>
      <Frame
        overview={cluster}
        place={place}
        bar={!isAbsent && <ClusterBar state={state} cluster={cluster} place={place} />}
        sidebar={cluster && <Sidebar cluster={cluster} place={place} />}
        totals={totals}
      >
        <StorageBanner trouble={state === 'running' ? cluster?.storageTrouble : undefined} />
        {content()}
      </Frame>
    </SourceContext>
  );
}
