import type { ReactNode } from 'react';
import type { Overview } from '../../shared/api/sources.ts';
import { countOf } from '../../shared/text.ts';
import { OFFSETS_TOPIC } from '../../shared/topic-name.ts';
import { useCall } from '../api/queries.ts';
import { UnavailableCoordinators } from '../replicas/unavailable-coordinators.tsx';
import { ClientName } from '../ui/client-name.tsx';
import { Loaded } from '../ui/notice.tsx';
import { StatusText } from '../ui/status-text.tsx';
import { paneHeightFor } from '../ui/table/preview-table.tsx';
import { usePickedRow } from '../ui/table/use-picked-row.ts';
import { groupPages, GroupTable } from './group-table.tsx';
import { NoGroups } from './no-groups.tsx';
import { OffsetsPane } from './offsets-pane.tsx';

/** The groups that read a topic and, beneath them, where the selected one is in it. */
export function ConsumersTab({ cluster, topic }: { cluster: Overview; topic: string }): ReactNode {
  const list = useCall('groups.list', { topic, start: 0, limit: 0 });
  const source = groupPages({ topic }, list.data?.total ?? 0);
  const { item, selection } = usePickedRow(source, ({ id }) => id);
  const query = item ? { topic, group: item.id, start: 0, limit: 1 } : null;
  const live = useCall('groups.list', query, { keepPrevious: true });
  const group = item && live.data?.groups[0];
  return (
    <Loaded query={list} what="the topic's groups">
      {({ total, unavailablePartitions }) => (
        <>
          <UnavailableCoordinators topic={OFFSETS_TOPIC} partitions={unavailablePartitions} what="groups" />
          {total === 0 ? (
            <div className="pane">
              <NoGroups
                title={unavailablePartitions.length > 0 ? 'No groups in reach' : 'No group reads this topic'}
                cluster={cluster}
                topic={topic}
              />
            </div>
          ) : (
            <div className="pane topic-groups" style={{ height: paneHeightFor(total) }}>
              <GroupTable source={source} {...selection} />
            </div>
          )}
          {group && (
            <OffsetsPane key={group.id} group={group} topic={topic} topics={cluster.topics}>
              <ClientName name={group.id} />
            </OffsetsPane>
          )}
          <StatusText>{countOf(total, 'group')} · lag counts this topic only</StatusText>
        </>
      )}
    </Loaded>
  );
}
