import './brokers.css';
import { type ReactNode, useState } from 'react';
import type { BrokerSummary, ClusterOverview } from '../../shared/api/cluster.ts';
import { countOf } from '../../shared/text.ts';
import { useSource } from '../api/source.ts';
import type { BrokersPlace } from '../navigation/place.ts';
import { brokerModulo } from '../text/placement.ts';
import { ownTopics } from '../topics/internal-topics.ts';
import { NoTopics } from '../topics/no-topics.tsx';
import { ChoiceMenu } from '../ui/choice-menu.tsx';
import { StatusText } from '../ui/status-text.tsx';
import { paneHeightFor } from '../ui/table/preview-table.tsx';
import { BrokerCards } from './broker-cards.tsx';
import { BrokerTable } from './broker-table.tsx';
import { BrokerTiles } from './broker-tiles.tsx';
import { ClusterActions } from './cluster-actions.tsx';
import { ClusterPlacement } from './cluster-placement.tsx';
import { Gaps } from './gaps.tsx';

/** With more remote brokers, their table would leave the placement no room, and each gets the screen in turn. */
const FEW_BROKERS = 5;
const VIEWS = { placement: 'Placement', table: 'Table of brokers' };

export function BrokersScreen({
  cluster,
  place,
}: {
  cluster: ClusterOverview;
  place: BrokersPlace;
}): ReactNode {
  const { brokers, topics } = cluster;
  const isRemote = useSource().connection !== null;
  const isCrowded = isRemote && brokers.length > FEW_BROKERS;
  const [view, setView] = useState<keyof typeof VIEWS>('placement');
  return (
    <div className="screen fill">
      <div className="screen-title row">
        <h1>Brokers</h1>
        <p className="screen-hint muted truncate">{isRemote ? census(brokers) : placementRule(brokers)}</p>
        {isCrowded && <ChoiceMenu label="View" choices={VIEWS} value={view} onChange={setView} />}
        <ClusterActions cluster={cluster} />
      </div>
      <Gaps cluster={cluster} />
      {isCrowded && view === 'table' ? (
        <div className="pane">
          <BrokerTable brokers={brokers} />
        </div>
      ) : (
        <>
          {!isRemote && <BrokerCards brokers={brokers} />}
          {isCrowded && <BrokerTiles brokers={brokers} />}
          {isRemote && !isCrowded && (
            <div className="pane broker-table" style={{ height: paneHeightFor(brokers.length) }}>
              <BrokerTable brokers={brokers} />
            </div>
          )}
          {ownTopics(topics).length > 0 ? (
            <ClusterPlacement cluster={cluster} place={place} />
          ) : (
            <div className="pane">
              <NoTopics cluster={cluster} />
            </div>
          )}
        </>
      )}
      <StatusText>Cluster {cluster.clusterId}</StatusText>
    </div>
  );
}

function placementRule(brokers: BrokerSummary[]): string {
  return brokers.length > 1
    ? `Partition i starts on ${brokerModulo('i', brokers)}; its followers sit on the next brokers.`
    : 'One broker holds everything. Add another to replicate.';
}

function census(brokers: BrokerSummary[]): string {
  const racks = new Set(brokers.flatMap(({ rack }) => rack ?? []));
  return countOf(brokers.length, 'broker') + (racks.size > 0 ? ` in ${countOf(racks.size, 'rack')}` : '');
}
