import { SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isFolder, type Overview, type TopicOutline } from '../../shared/api/sources.ts';
import { countOf } from '../../shared/text.ts';
import { OFFSETS_TOPIC } from '../../shared/topic-name.ts';
import { useCall } from '../api/queries.ts';
import { useSource } from '../api/source.ts';
import { UnavailableCoordinators } from '../replicas/unavailable-coordinators.tsx';
import { nameText } from '../text/client-name.ts';
import { formatCount } from '../text/numbers.ts';
import { ownTopics } from '../topics/internal-topics.ts';
import { ListFilter } from '../ui/list-filter.tsx';
import { Loaded, Notice } from '../ui/notice.tsx';
import { StatusText } from '../ui/status-text.tsx';
import { groupPages, GroupTable } from './group-table.tsx';
import { ESTIMATE_REASON } from './lag-figure.tsx';
import { LagOrder } from './lag-order.tsx';
import { NoGroups } from './no-groups.tsx';
import { useGroupCount } from './use-group-count.ts';

export function GroupsScreen({ cluster }: { cluster: Overview }): ReactNode {
  const [filter, setFilter] = useState('');
  const [byLag, setByLag] = useState(false);
  const [selected, setSelected] = useState(-1);
  const { connection } = useSource();
  const search = filter.trim();
  const list = useCall('groups.list', { search, start: 0, limit: 0 }, { keepPrevious: true });
  const groupCount = useGroupCount(cluster) ?? 0;
  const unavailable = list.data?.unavailablePartitions;

  function content(total: number): ReactNode {
    if (total > 0) {
      const selection = { selected: Math.min(selected, total - 1), onSelect: setSelected };
      return <GroupTable key={search} source={groupPages({ search, byLag }, total)} {...selection} />;
    }
    if (groupCount > 0 && search !== '') {
      return (
        <Notice icon={SearchX} title="No group matches">
          No id contains “{nameText(search)}”.
        </Notice>
      );
    }
    return (
      <NoGroups
        title={unavailable?.length ? 'No groups in reach' : 'No consumer groups yet'}
        cluster={cluster}
        topic={ownTopics<TopicOutline>(cluster.topics)[0]?.name}
      />
    );
  }

  return (
    <div className="screen fill">
      <div className="screen-title row">
        <h1>Consumer groups</h1>
        {isFolder(cluster) && (
          <p className="muted truncate">As last written. Lag counts only the partitions that are here.</p>
        )}
        {connection && groupCount > 0 && (
          <p className="muted truncate" title={ESTIMATE_REASON}>
            ≈ marks lag that is estimated from offsets.
          </p>
        )}
        {groupCount > 0 && (
          <>
            <ListFilter
              label="Filter groups"
              placeholder="Filter by id"
              value={filter}
              onChange={(text) => {
                setFilter(text);
                setSelected(-1);
              }}
            />
            <LagOrder byLag={byLag} onChange={setByLag} />
          </>
        )}
      </div>
      <UnavailableCoordinators topic={OFFSETS_TOPIC} partitions={unavailable} what="groups" />
      <div className="pane">
        <Loaded query={list} what="the groups">
          {({ total }) => content(total)}
        </Loaded>
      </div>
      <StatusText>
        {search !== '' && list.data && `${formatCount(list.data.total)} of `}
        {list.data && countOf(groupCount, 'group')}
      </StatusText>
    </div>
  );
}
