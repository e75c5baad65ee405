import { Bookmark } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { TopicOutline } from '../../shared/api/sources.ts';
import type { GroupPartition, GroupSummary } from '../../shared/api/groups.ts';
import { countOf } from '../../shared/text.ts';
import { type PagedSource, question, useCall } from '../api/queries.ts';
import { useCan, useSource } from '../api/source.ts';
import { go } from '../navigation/router.ts';
import { Notice } from '../ui/notice.tsx';
import { PagedTable } from '../ui/table/paged-table.tsx';
import { usePickedRow } from '../ui/table/use-picked-row.ts';
import { LagOrder } from './lag-order.tsx';
import { NextRecordBar } from './next-record-bar.tsx';
import { nextRecordOf, offsetColumns, remoteOffsetColumns, storedOffsetColumns } from './offset-columns.tsx';

interface Props {
  /** As listed for `topic`, if there is one. */
  group: GroupSummary;
  topic?: string;
  topics: TopicOutline[];
  /** The heading. */
  children: ReactNode;
}

/** Where a group is in each partition, and the record that it reads next in the selected one. */
export function OffsetsPane({ group, topic, topics, children }: Props): ReactNode {
  const count = group.partitionCount;
  const { folder, connection } = useSource();
  const hasFiles = useCan('files.seek');
  const [byLag, setByLag] = useState(false);
  const source: PagedSource<GroupPartition> = {
    count,
    pageSize: 100,
    page: (start, limit) => question('groups.partitions', { group: group.id, topic, byLag, start, limit }),
  };
  const { item, selection } = usePickedRow(source, (place) => `${place.topic}-${place.partition}`);
  const row = useCall(
    'groups.partitions',
    item ? { group: group.id, topic: item.topic, partition: item.partition, start: 0, limit: 1 } : null,
    { keepPrevious: true },
  ).data?.[0];

  if (count === 0) {
    return (
      <div className="pane">
        <Notice icon={Bookmark} title="No offsets yet">
          A partition appears here once a member is assigned it, or an offset is committed for it.
        </Notice>
      </div>
    );
  }
  return (
    <div className="pane offsets-pane">
      <div className="pane-header">
        <h2 className="truncate">{children}</h2>
        <span className="offsets-count muted">{countOf(count, 'partition')}</span>
        <LagOrder
          byLag={byLag}
          onChange={(order) => {
            setByLag(order);
            selection.onSelect(0);
          }}
        />
      </div>
      <PagedTable<GroupPartition>
        label="Offsets"
        columns={folder ? storedOffsetColumns : connection ? remoteOffsetColumns : offsetColumns}
        source={source}
        {...selection}
        onOpen={(place) => go(nextRecordOf(place, { hasFiles }))}
      />
      {row && !folder && <NextRecordBar group={group} topics={topics} row={row} />}
    </div>
  );
}
