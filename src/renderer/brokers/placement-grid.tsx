import { ChevronDown, ChevronRight, ChevronsDownUp, ChevronsUpDown, TriangleAlert } from 'lucide-react';
import { type CSSProperties, type ReactNode, useMemo, useState } from 'react';
import type {
  BrokerSummary,
  ClusterOverview,
  PartitionSummary,
  TopicSummary,
} from '../../shared/api/cluster.ts';
import { useCall } from '../api/queries.ts';
import { filesOf, hrefOf } from '../navigation/place.ts';
import { countOf, formatBytes, formatCount } from '../text/numbers.ts';
import { Badge } from '../ui/badge.tsx';
import { VirtualList } from '../ui/scroll/virtual-list.tsx';
import { type PlacementRow, placementRows } from './placement-rows.ts';
import { replicaRole } from './replica-role.ts';

const PAGE_ROWS = 100;

export function PlacementGrid({ cluster: { brokers, topics } }: { cluster: ClusterOverview }): ReactNode {
  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => placementRows(topics, collapsed), [topics, collapsed]);
  const isAllCollapsed = rows.count === topics.length;
  const toggleAll = isAllCollapsed ? 'Expand all topics' : 'Collapse all topics';

  function toggle(name: string): void {
    const next = new Set(collapsed);
    if (!next.delete(name)) next.add(name);
    setCollapsed(next);
  }

  return (
    <div
      className="placement fill"
      role="table"
      aria-label="Placement"
      aria-rowcount={rows.count + 1}
      style={{ '--brokers': brokers.length } as CSSProperties}
    >
      <div className="placement-head" role="row">
        <div role="columnheader" className="row">
          Partition
          <button
            type="button"
            className="button quiet"
            aria-label={toggleAll}
            title={toggleAll}
            onClick={() => setCollapsed(new Set(isAllCollapsed ? [] : topics.map((topic) => topic.name)))}
          >
            {isAllCollapsed ? <ChevronsUpDown /> : <ChevronsDownUp />}
          </button>
        </div>
        {brokers.map(({ id }) => (
          <div key={id} role="columnheader" className="truncate">
            Broker {id}
          </div>
        ))}
      </div>
      <VirtualList role="rowgroup" count={rows.count} rowHeight={36}>
        {(index, tabIndex) => {
          const row = rows.at(index);
          if (!row) return null;
          if (row.partition !== null)
            return <PartitionCells row={row} brokers={brokers} tabIndex={tabIndex} />;
          const { name, partitionCount, replicationFactor, sizeBytes } = row.topic;
          const isOpen = !collapsed.has(name);
          return (
            <div className="placement-topic" role="cell" aria-colspan={brokers.length + 1}>
              <button
                type="button"
                className="row"
                aria-expanded={isOpen}
                tabIndex={tabIndex}
                onClick={() => toggle(name)}
              >
                {isOpen ? <ChevronDown /> : <ChevronRight />}
                <strong className="truncate">{name}</strong>
                <span className="muted">
                  {countOf(partitionCount, 'partition')} × {countOf(replicationFactor, 'replica')}
                </span>
                <span className="muted push">{formatBytes(sizeBytes)}</span>
              </button>
            </div>
          );
        }}
      </VirtualList>
    </div>
  );
}

interface PartitionCellsProps {
  row: PlacementRow<TopicSummary>;
  brokers: BrokerSummary[];
  tabIndex: number;
}

function PartitionCells({ row, brokers, tabIndex }: PartitionCellsProps): ReactNode {
  const start = row.listIndex - (row.listIndex % PAGE_ROWS);
  const page = useCall('partitions.list', { start, limit: PAGE_ROWS });
  // Found by name, since the page and the topic list may be from either side of a change.
  const summary = page.data?.find(
    ({ topic, partition }) => topic === row.topic.name && partition === row.partition,
  );
  const outOfSync = summary?.replicas.filter((replica) => !replica.inSync).length ?? 0;
  const name = `${row.topic.name}-${row.partition}`;
  return (
    <>
      <div role="rowheader" className="row" aria-label={name}>
        <code className="partition-name" title={name}>
          <span className="truncate">{row.topic.name}</span>-{row.partition}
        </code>
        {outOfSync > 0 && (
          <Badge tone="warning" icon={TriangleAlert}>
            {outOfSync} out of sync
          </Badge>
        )}
      </div>
      {page.error ? (
        <div role="cell" className="placement-problem truncate">
          {page.error.message}
        </div>
      ) : (
        brokers.map(({ id }) => (
          <div key={id} role="cell" className="placement-cell">
            {summary && <ReplicaCell summary={summary} broker={id} tabIndex={tabIndex} />}
          </div>
        ))
      )}
    </>
  );
}

function ReplicaCell(props: { summary: PartitionSummary; broker: number; tabIndex: number }): ReactNode {
  const { summary, broker, tabIndex } = props;
  const { topic, partition, replicas, highWatermark } = summary;
  const replica = replicas.find((candidate) => candidate.broker === broker);
  if (!replica) return null;
  const role = replicaRole(summary, replica);
  const behind = highWatermark - replica.logEndOffset;
  const label = `${topic}-${partition} on broker ${broker}: ${role}, log end offset ${replica.logEndOffset}`;
  return (
    <a
      className="replica"
      data-role={role}
      href={hrefOf({ ...filesOf(topic, partition), broker })}
      aria-label={label}
      title={label}
      tabIndex={tabIndex}
    >
      <span className="replica-role">{role}</span>
      <span className="replica-figure truncate">
        {behind > 0n ? `${formatCount(behind)} behind` : formatCount(replica.logEndOffset)}
      </span>
    </a>
  );
}
