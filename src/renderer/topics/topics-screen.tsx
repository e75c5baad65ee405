import './topics.css';
import { SearchX } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { ClusterOverview, TopicSummary } from '../../shared/api/cluster.ts';
import { MAX_PARTITIONS } from '../../shared/limits.ts';
import { filesOf, hrefOf } from '../navigation/place.ts';
import { go } from '../navigation/router.ts';
import { HealthBadge } from '../replicas/health-badge.tsx';
import { topicHealth } from '../replicas/health.ts';
import { countOf, formatBytes, formatCount } from '../text/numbers.ts';
import { Notice } from '../ui/notice.tsx';
import { StatusText } from '../ui/status-text.tsx';
import { columnHelper } from '../ui/table/columns.ts';
import { SortableTable } from '../ui/table/sortable-table.tsx';
import { InternalBadge } from './internal-badge.tsx';
import { ownTopics } from './internal-topics.ts';
import { NewTopicButton } from './new-topic-dialog.tsx';
import { NoTopics } from './no-topics.tsx';

const column = columnHelper<TopicSummary>();
const figure = { width: '1fr', kind: 'number' } as const;
const columns = column.columns([
  column.accessor('name', {
    header: 'Name',
    meta: { width: '3fr' },
    cell: ({ getValue }) => (
      <span className="row">
        <a className="link truncate" href={hrefOf(filesOf(getValue()))} title={getValue()} tabIndex={-1}>
          {getValue()}
        </a>
        <InternalBadge topic={getValue()} />
      </span>
    ),
  }),
  // Any offline partition sorts above any number of under-replicated ones.
  column.accessor((topic) => topic.offlinePartitions * MAX_PARTITIONS + topic.underReplicatedPartitions, {
    header: 'Health',
    meta: { width: '160px' },
    cell: ({ row }) => <HealthBadge health={topicHealth(row.original)} />,
  }),
  column.accessor('partitionCount', {
    header: 'Partitions',
    meta: figure,
    cell: (cell) => formatCount(cell.getValue()),
  }),
  column.accessor('replicationFactor', { header: 'Replicas', meta: figure }),
  column.accessor('offsetCount', {
    header: 'Records',
    meta: figure,
    cell: (cell) => formatCount(cell.getValue()),
  }),
  column.accessor('sizeBytes', {
    header: 'On disk',
    meta: figure,
    cell: (cell) => formatBytes(cell.getValue()),
  }),
]);

export function TopicsScreen({ cluster }: { cluster: ClusterOverview }): ReactNode {
  const [showsInternal, setShowsInternal] = useState(false);
  const topics = useMemo(
    () => (showsInternal ? cluster.topics : ownTopics(cluster.topics)),
    [cluster.topics, showsInternal],
  );
  const [filter, setFilter] = useState('');
  const shown = useMemo(
    () => topics.filter(({ name }) => name.toLowerCase().includes(filter.trim().toLowerCase())),
    [topics, filter],
  );

  return (
    <div className="screen fill">
      <div className="screen-title row">
        <h1>Topics</h1>
        {cluster.topics.some(({ isInternal }) => isInternal) && (
          <label className="internal-toggle row muted">
            <input
              type="checkbox"
              checked={showsInternal}
              onChange={(event) => setShowsInternal(event.target.checked)}
            />
            Show internal topics
          </label>
        )}
        {topics.length > 0 && (
          <>
            <input
              type="search"
              className="input list-filter push"
              aria-label="Filter topics"
              placeholder="Filter by name"
              value={filter}
              onChange={(event) => setFilter(event.target.value)}
            />
            <NewTopicButton cluster={cluster} className="button solid" />
          </>
        )}
      </div>
      <div className="pane">
        {topics.length === 0 && <NoTopics cluster={cluster} />}
        {topics.length > 0 && (
          <SortableTable
            label="Topics"
            columns={columns}
            items={shown}
            onOpen={({ name }) => go(filesOf(name))}
          >
            <Notice icon={SearchX} title="No topic matches">
              No name contains “{filter.trim()}”.
            </Notice>
          </SortableTable>
        )}
      </div>
      <StatusText>
        {shown.length < topics.length && `${formatCount(shown.length)} of `}
        {countOf(topics.length, 'topic')}
      </StatusText>
    </div>
  );
}
