import './placement.css';
import { ChevronDown, ChevronRight, ChevronsDownUp, ChevronsUpDown } from 'lucide-react';
import { type CSSProperties, type ReactNode, useMemo, useState } from 'react';
import type { TopicOutline } from '../../shared/api/sources.ts';
import { countOf } from '../../shared/text.ts';
import { useSource } from '../api/source.ts';
import { formatBytes } from '../text/numbers.ts';
import { InternalBadge } from '../topics/internal-badge.tsx';
import { INTERNAL_TOPICS } from '../topics/internal-topics.ts';
import { VirtualList } from '../ui/scroll/virtual-list.tsx';
import { type Narrowing, placementRows } from './placement-rows.ts';

const INTERNAL = new Set(Object.keys(INTERNAL_TOPICS));

interface Props<Topic> {
  brokers: { id: number; name?: string }[];
  topics: Topic[];
  narrowing?: Narrowing<Topic>;
  /** These take the place of a column for each broker, and make the rows lower. */
  denseColumns?: string[];
  /** `partition` counts from 0 within the topic, and `listIndex` through all topics. */
  cells: (row: { topic: Topic; partition: number; listIndex: number; tabIndex: number }) => ReactNode;
  /** What a collapsed topic says of its partitions. */
  summary?: (topic: Topic) => ReactNode;
}

export function PlacementGrid<Topic extends TopicOutline>(props: Props<Topic>): ReactNode {
  const { brokers, topics, narrowing, denseColumns, cells, summary } = props;
  const { connection } = useSource();
  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(INTERNAL);
  const rows = useMemo(() => placementRows(topics, collapsed, narrowing), [topics, collapsed, narrowing]);
  const isAllCollapsed = rows.count === rows.topicCount;
  const columns = denseColumns ?? brokers.map(({ id, name }) => name ?? `Broker ${id}`);
  const toggleAll = isAllCollapsed ? 'Expand all topics' : 'Collapse all topics';

  function toggle(name: string): void {
    const next = new Set(collapsed);
    if (!next.delete(name)) next.add(name);
    setCollapsed(next);
  }

  return (
    <div
      className="placement fill"
      data-dense={denseColumns !== undefined}
      data-actions={!connection}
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
        {columns.map((name, place) => (
          <div key={place} role="columnheader" className="truncate" title={name}>
            {name}
          </div>
        ))}
        {!connection && (
          <div role="columnheader">
            <span className="unseen">Actions</span>
          </div>
        )}
      </div>
      <VirtualList
        key={denseColumns?.length}
        role="rowgroup"
        count={rows.count}
        rowHeight={denseColumns ? 28 : 36}
      >
        {(index, tabIndex) => {
          const row = rows.at(index);
          if (!row) return null;
          const { partition, listIndex } = row;
          const { name, partitionCount, replicationFactor, sizeBytes } = row.topic;
          if (partition !== null) return cells({ topic: row.topic, partition, listIndex, tabIndex });
          const isOpen = !collapsed.has(name);
          return (
            <div className="placement-topic" role="cell" aria-colspan={columns.length + (connection ? 1 : 2)}>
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
                {sizeBytes !== null && <span className="muted push">{formatBytes(sizeBytes)}</span>}
              </button>
            </div>
          );
        }}
      </VirtualList>
    </div>
  );
}
