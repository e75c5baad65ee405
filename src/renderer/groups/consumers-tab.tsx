import { type ReactNode, useState } from 'react';
import type { Overview } from '../../shared/api/sources.ts';
import { OFFSETS_TOPIC } from '../../shared/topic-name.ts';
import { useCall } from '../api/queries.ts';
import { UnavailableCoordinators } from '../replicas/unavailable-coordinators.tsx';
import { countOf } from '../text/numbers.ts';
import { ClientName } from '../ui/client-name.tsx';
import { Loaded } from '../ui/notice.tsx';
import { StatusText } from '../ui/status-text.tsx';
import { paneHeightFor } from '../ui/table/preview-table.tsx';
import { GroupTable } from './group-table.tsx';
import { NoGroups } from './no-groups.tsx';
import { OffsetsPane } from './offsets-pane.tsx';

/** The groups that read a topic and, beneath them, where the selected one is in it. */
export function ConsumersTab({ cluster, topic }: { cluster: Overview; topic: string }): ReactNode {
  const [selected, setSelected] = useState(0);
  const list = useCall('groups.list', { topic, start: selected, limit: 1 }, { keepPrevious: true });
  if (list.data && selected > 0 && selected >= list.data.total) setSelected(Math.max(0, list.data.total - 1));
  return (
    <Loaded query={list} what="the topic's groups">
      {({ total, groups: [group], unavailablePartitions }) => (
        <>
          <UnavailableCoordinators topic={OFFSETS_TOPIC} partitions={unavailablePartitions} what="groups" />
          {total === 0 ? (
            <div className="pane">
              <NoGroups title="No group reads this topic" cluster={cluster} topic={topic} />
            </div>
          ) : (
            <div className="pane topic-groups" style={{ height: paneHeightFor(total) }}>
              <GroupTable query={{ topic }} count={total} selected={selected} onSelect={setSelected} />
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
