import './placement.css';
import { ChevronDown, ChevronRight, ChevronsDownUp, ChevronsUpDown } from 'lucide-react';
import { type CSSProperties, type ReactNode, useMemo, useState } from 'react';
import type { ClusterOverview } from '../../shared/api/cluster.ts';
import { useAction } from '../api/queries.ts';
import { HealthBadge } from '../replicas/health-badge.tsx';
import { topicHealth } from '../replicas/health.ts';
import { countOf, formatBytes } from '../text/numbers.ts';
import { InternalBadge } from '../topics/internal-badge.tsx';
import { INTERNAL_TOPICS } from '../topics/internal-topics.ts';
import { ActionFailure } from '../ui/action-failure.tsx';
import { VirtualList } from '../ui/scroll/virtual-list.tsx';
import { PartitionCells } from './partition-cells.tsx';
import { PartitionDialog, type PartitionTask } from './partition-dialog.tsx';
import { placementRows } from './placement-rows.ts';

const INTERNAL = new Set(Object.keys(INTERNAL_TOPICS));

export function PlacementGrid({ cluster: { brokers, topics } }: { cluster: ClusterOverview }): ReactNode {
  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(INTERNAL);
  const [task, setTask] = useState<PartitionTask | null>(null);
  const cancel = useAction('partitions.move');
  const rows = useMemo(() => placementRows(topics, collapsed), [topics, collapsed]);
  const isAllCollapsed = rows.count === topics.length;
  const toggleAll = isAllCollapsed ? 'Expand all topics' : 'Collapse all topics';

  function toggle(name: string): void {
    const next = new Set(collapsed);
    if (!next.delete(name)) next.add(name);
    setCollapsed(next);
  }

  return (
    <>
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
              onClick={() =>
                setCollapsed(new Set(isAllCollapsed ? INTERNAL : topics.map((topic) => topic.name)))
              }
            >
              {isAllCollapsed ? <ChevronsUpDown /> : <ChevronsDownUp />}
            </button>
          </div>
          {brokers.map(({ id }) => (
            <div key={id} role="columnheader" className="truncate">
              Broker {id}
            </div>
          ))}
          <div role="columnheader" aria-label="Actions" />
        </div>
        <VirtualList role="rowgroup" count={rows.count} rowHeight={36}>
          {(index, tabIndex) => {
            const row = rows.at(index);
            if (!row) return null;
            const { partition, listIndex } = row;
            const { name, partitionCount, replicationFactor, sizeBytes } = row.topic;
            if (partition !== null) {
              return (
                <PartitionCells
                  {...{ partition, listIndex, brokers, tabIndex }}
                  topic={name}
                  onTask={setTask}
                  onCancelMove={() => cancel.mutate({ moves: [{ topic: name, partition, to: null }] })}
                />
              );
            }
            const health = topicHealth(row.topic);
            const isOpen = !collapsed.has(name);
            return (
              <div className="placement-topic" role="cell" aria-colspan={brokers.length + 2}>
                <button
                  type="button"
                  className="row"
                  aria-expanded={isOpen}
                  tabIndex={tabIndex}
                  onClick={() => toggle(name)}
                >
                  {isOpen ? <ChevronDown /> : <ChevronRight />}
                  <strong className="truncate">{name}</strong>
                  <InternalBadge topic={name} />
                  <span className="muted">
                    {countOf(partitionCount, 'partition')} × {countOf(replicationFactor, 'replica')}
                  </span>
                  {!isOpen && health.level !== 'healthy' && <HealthBadge health={health} />}
                  <span className="muted push">{formatBytes(sizeBytes)}</span>
                </button>
              </div>
            );
          }}
        </VirtualList>
      </div>
      {task && <PartitionDialog task={task} brokers={brokers} onClose={() => setTask(null)} />}
      <ActionFailure action={cancel} what="cancel the move" />
    </>
  );
}
