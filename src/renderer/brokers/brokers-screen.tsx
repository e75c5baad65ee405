import './brokers.css';
import type { ReactNode } from 'react';
import type { ClusterOverview } from '../../shared/api/cluster.ts';
import { NewTopicButton } from '../topics/new-topic-dialog.tsx';
import { NoTopics } from '../topics/no-topics.tsx';
import { StatusText } from '../ui/status-text.tsx';
import { BrokerCards } from './broker-cards.tsx';
import { PlacementGrid } from './placement-grid.tsx';

export function BrokersScreen({ cluster }: { cluster: ClusterOverview }): ReactNode {
  const hasTopics = cluster.topics.length > 0;
  return (
    <div className="screen fill">
      <div className="screen-title row">
        <h1>Brokers</h1>
        <p className="muted truncate">
          Partition i starts on broker i mod {cluster.brokers.length}.
          {hasTopics && ' A cell opens its files.'}
        </p>
        {hasTopics && <NewTopicButton cluster={cluster} className="button solid push" />}
      </div>
      <BrokerCards cluster={cluster} />
      <div className="pane">
        {hasTopics ? <PlacementGrid cluster={cluster} /> : <NoTopics cluster={cluster} />}
      </div>
      <StatusText>Cluster {cluster.clusterId}</StatusText>
    </div>
  );
}
