import './brokers.css';
import type { ReactNode } from 'react';
import type { ClusterOverview } from '../../shared/api/cluster.ts';
import { brokerModulo } from '../text/placement.ts';
import { ownTopics } from '../topics/internal-topics.ts';
import { NoTopics } from '../topics/no-topics.tsx';
import { StatusText } from '../ui/status-text.tsx';
import { BrokerCards } from './broker-cards.tsx';
import { ClusterActions } from './cluster-actions.tsx';
import { ClusterPlacement } from './cluster-placement.tsx';

export function BrokersScreen({ cluster }: { cluster: ClusterOverview }): ReactNode {
  const { brokers, topics } = cluster;
  return (
    <div className="screen fill">
      <div className="screen-title row">
        <h1>Brokers</h1>
        <p className="screen-hint muted truncate">
          {brokers.length > 1
            ? `Partition i starts on ${brokerModulo('i', brokers)}; its followers sit on the next brokers.`
            : 'One broker holds everything. Add another to replicate.'}
        </p>
        <ClusterActions cluster={cluster} />
      </div>
      <BrokerCards brokers={brokers} />
      <div className="pane">
        {ownTopics(topics).length > 0 ? (
          <ClusterPlacement cluster={cluster} />
        ) : (
          <NoTopics cluster={cluster} />
        )}
      </div>
      <StatusText>Cluster {cluster.clusterId}</StatusText>
    </div>
  );
}
