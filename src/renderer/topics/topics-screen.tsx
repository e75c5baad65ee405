import './topics.css';
import { Inbox, SearchX } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { ClusterOverview } from '../../shared/api/cluster.ts';
import { isFolder, type Overview, type TopicOutline } from '../../shared/api/sources.ts';
import { countOf } from '../../shared/text.ts';
import { useSource } from '../api/source.ts';
import { CopyTopicsButtons } from '../copy/copy-buttons.tsx';
import { topicNamed } from '../navigation/place.ts';
import { go } from '../navigation/router.ts';
import { formatCount } from '../text/numbers.ts';
import { ListFilter } from '../ui/list-filter.tsx';
import { Notice } from '../ui/notice.tsx';
import { StatusText } from '../ui/status-text.tsx';
import type { Columns } from '../ui/table/columns.ts';
import { SortableTable } from '../ui/table/sortable-table.tsx';
import { ownTopics } from './internal-topics.ts';
import { NewTopicButton } from './new-topic-dialog.tsx';
import { NoTopics } from './no-topics.tsx';
import { clusterColumns, folderColumns } from './topic-columns.tsx';

interface Props<Topic extends TopicOutline> {
  all: Topic[];
  columns: Columns<Topic>;
  /** Shown while there is no topic. */
  empty: ReactNode;
  action?: ReactNode;
}

export function TopicsScreen({ cluster }: { cluster: Overview }): ReactNode {
  if (isFolder(cluster)) {
    const empty = (
      <Notice icon={Inbox} title="No topics here">
        No folder here holds a partition that a broker would serve.
      </Notice>
    );
    return <TopicList all={cluster.topics} columns={folderColumns} empty={empty} />;
  }
  return <ClusterTopics cluster={cluster} />;
}

function ClusterTopics({ cluster }: { cluster: ClusterOverview }): ReactNode {
  const hasOffsets = cluster.topics.some(({ offsetCount }) => offsetCount !== null);
  const hasSizes = cluster.topics.some(({ sizeBytes }) => sizeBytes !== null);
  const told = useMemo(
    () => clusterColumns.filter(({ id }) => (hasOffsets || id !== 'offsets') && (hasSizes || id !== 'size')),
    [hasOffsets, hasSizes],
  );
  return (
    <TopicList
      all={cluster.topics}
      columns={told}
      empty={<NoTopics cluster={cluster} />}
      action={<NewTopicButton cluster={cluster} className="button solid" />}
    />
  );
}

function matching<Topic extends TopicOutline>(topics: Topic[], filter: string): Topic[] {
  return topics.filter(({ name }) => name.toLowerCase().includes(filter.trim().toLowerCase()));
}

function TopicList<Topic extends TopicOutline>({ all, columns, empty, action }: Props<Topic>): ReactNode {
  // A folder that holds nothing else was opened for them.
  const [showsInternal, setShowsInternal] = useState(
    useSource().folder !== null && ownTopics(all).length === 0,
  );
  const topics = useMemo(() => (showsInternal ? all : ownTopics(all)), [all, showsInternal]);
  const [filter, setFilter] = useState('');
  const shown = useMemo(() => matching(topics, filter), [topics, filter]);

  return (
    <div className="screen fill">
      <div className="screen-title row">
        <h1>Topics</h1>
        {all.some(({ isInternal }) => isInternal) && (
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
          <ListFilter
            label="Filter topics"
            placeholder="Filter by name"
            value={filter}
            onChange={setFilter}
          />
        )}
        <CopyTopicsButtons />
        {topics.length > 0 && action}
      </div>
      <div className="pane">
        {topics.length === 0 && empty}
        {topics.length > 0 && (
          <SortableTable
            label="Topics"
            columns={columns}
            items={shown}
            onOpen={({ name }) => go(topicNamed(name))}
          >
            <Notice icon={SearchX} title="No topic matches">
              {matching(all, filter).length > 0
                ? `Only internal topics have “${filter.trim()}” in their name, and those are hidden.`
                : `No name contains “${filter.trim()}”.`}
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
