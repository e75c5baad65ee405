import '../brokers/brokers.css';
import { Inbox } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import type { FolderBroker, FolderOverview } from '../../shared/api/sources.ts';
import { countOf } from '../../shared/text.ts';
import { PlacementGrid } from '../brokers/placement-grid.tsx';
import { PlaceLink } from '../navigation/place-link.tsx';
import { folderAt } from '../navigation/place.ts';
import { formatBytes } from '../text/numbers.ts';
import { splitPath } from '../text/paths.ts';
import { Badge } from '../ui/badge.tsx';
import { Caution } from '../ui/caution.tsx';
import { Notice } from '../ui/notice.tsx';
import { StatusText } from '../ui/status-text.tsx';
import { StoredCells } from './stored-cells.tsx';

export function FolderBrokersScreen({ folder }: { folder: FolderOverview }): ReactNode {
  const { brokers, topics, unreadableCount } = folder;
  const clusterIds = [...new Set(brokers.flatMap(({ clusterId }) => clusterId ?? []))];
  return (
    <div className="screen fill">
      <div className="screen-title row">
        <h1>Brokers</h1>
        <p className="screen-hint muted truncate">
          What their folders hold. A partition's files do not say which replica leads it.
        </p>
      </div>
      {unreadableCount > 0 && (
        <Caution>
          <PlaceLink to={{ screen: 'set-aside' }}>{countOf(unreadableCount, 'path')}</PlaceLink> could not be
          read. The rest is shown.
        </Caution>
      )}
      {clusterIds.length > 1 && (
        <Caution>
          These folders come from {clusterIds.length} clusters, so partitions of one name may be unrelated.
        </Caution>
      )}
      <div className="folder-brokers">
        {brokers.map((broker) => (
          <BrokerCard key={broker.id} broker={broker} openedName={splitPath(folder.path).name} />
        ))}
      </div>
      <div className="pane folder-placement" style={{ '--brokers': brokers.length } as CSSProperties}>
        {topics.length > 0 ? (
          <PlacementGrid
            brokers={brokers}
            topics={topics}
            cells={({ topic, partition: place, tabIndex }) => (
              <StoredCells {...{ topic, place, brokers, tabIndex }} />
            )}
          />
        ) : (
          <Notice icon={Inbox} title="No partitions here">
            No folder here holds a partition that a broker would serve.
          </Notice>
        )}
      </div>
      {clusterIds.length === 1 && <StatusText>Cluster {clusterIds[0]}</StatusText>}
    </div>
  );
}

function BrokerCard({ broker, openedName }: { broker: FolderBroker; openedName: string }): ReactNode {
  const { name, clusterId, directories, replicaCount, sizeBytes } = broker;
  return (
    <section className="card" aria-label={name}>
      <h2 className="truncate" title={clusterId === null ? name : `${name} of cluster ${clusterId}`}>
        {name}
      </h2>
      <p className="muted truncate">
        {countOf(replicaCount, 'replica')}, {formatBytes(sizeBytes)}
      </p>
      {directories.map(({ path, stoppedCleanly, fileCount }) => {
        const text = path === '.' ? openedName : path;
        return (
          <div key={path} className="row">
            <code className="truncate" title={text}>
              {fileCount > 0 ? <PlaceLink to={folderAt(path)}>{text}</PlaceLink> : text}
            </code>
            <span className="push" />
            {stoppedCleanly && <Badge tone="ok">stopped cleanly</Badge>}
            {stoppedCleanly === false && (
              <Badge tone="neutral" title="It has no .kafka_cleanshutdown, which only a clean stop leaves">
                running or crashed
              </Badge>
            )}
          </div>
        );
      })}
    </section>
  );
}
