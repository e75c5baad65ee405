import './placement.css';
import { ChevronDown, ChevronRight, ChevronsDownUp, ChevronsUpDown } from 'lucide-react';
import { type CSSProperties, type ReactNode, useMemo, useState } from 'react';
import type { TopicOutline } from '../../shared/api/sources.ts';
import { countOf, formatBytes } from '../text/numbers.ts';
import { InternalBadge } from '../topics/internal-badge.tsx';
import { INTERNAL_TOPICS } from '../topics/internal-topics.ts';
import { VirtualList } from '../ui/scroll/virtual-list.tsx';
import { placementRows } from './placement-rows.ts';

const INTERNAL = new Set(Object.keys(INTERNAL_TOPICS));

interface Props<Topic> {
  brokers: { id: number; name?: string }[];
  topics: Topic[];
  /** `partition` counts from 0 within the topic, and `listIndex` through all topics. */
  cells: (row: { topic: Topic; partition: number; listIndex: number; tabIndex: number }) => ReactNode;
  /** What a collapsed topic says of its partitions. */
  summary?: (topic: Topic) => ReactNode;
}

export function PlacementGrid<Topic extends TopicOutline>(props: Props<Topic>): ReactNode {
  const { brokers, topics, cells, summary } = props;
  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(INTERNAL);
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
            onClick={() =>
              setCollapsed(new Set(isAllCollapsed ? INTERNAL : topics.map((topic) => topic.name)))
            }
          >
            {isAllCollapsed ? <ChevronsUpDown /> : <ChevronsDownUp />}
          </button>
        </div>
        {brokers.map(({ id, name }) => (
          <div key={id} role="columnheader" className="truncate" title={name}>
            {name ?? `Broker ${id}`}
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
          if (partition !== null) return cells({ topic: row.topic, partition, listIndex, tabIndex });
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
                {!isOpen && summary?.(row.topic)}
                <span className="muted push">{formatBytes(sizeBytes)}</span>
              </button>
            </div>
          );
        }}
      </VirtualList>
    </div>
  );
}
