import { Inbox } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { BrokerSummary, PartitionSummary, ReplicaSummary } from '../../shared/api/cluster.ts';
import { question } from '../api/queries.ts';
import { useSource } from '../api/source.ts';
import { go } from '../navigation/router.ts';
import { PartitionLink, usePartitionPlace } from '../replicas/partition-link.tsx';
import { replicaOn, replicaRole } from '../replicas/replica-role.ts';
import { formatBytes, formatCount, orUntold } from '../text/numbers.ts';
import { Badge } from '../ui/badge.tsx';
import { Notice } from '../ui/notice.tsx';
import { columnHelper, type Columns } from '../ui/table/columns.ts';
import { PagedTable, type Slotted } from '../ui/table/paged-table.tsx';

const ROLE_TONES = {
  leader: 'blue',
  follower: 'neutral',
  'out of sync': 'warning',
  offline: 'danger',
  adding: 'violet',
} as const;

const column = columnHelper<Slotted<PartitionSummary>>();

function columnsFor(broker: number): Columns<Slotted<PartitionSummary>> {
  const show =
    (content: (replica: ReplicaSummary, summary: PartitionSummary) => ReactNode) =>
    ({ row }: { row: { original: PartitionSummary } }): ReactNode => {
      const replica = replicaOn(row.original, broker);
      return replica && content(replica, row.original);
    };
  const figure = { width: 'minmax(46px, 1fr)', kind: 'number' } as const;
  return column.columns([
    column.display({
      header: 'Partition',
      meta: { width: '3fr' },
      cell: ({ row: { original } }) => (
        <PartitionLink topic={original.topic} partition={original.partition} broker={broker} />
      ),
    }),
    column.display({
      header: 'Role',
      meta: { width: '70px' },
      cell: show((replica, summary) => {
        const role = replicaRole(summary, replica);
        return <Badge tone={ROLE_TONES[role]}>{role}</Badge>;
      }),
    }),
    column.display({
      header: 'Log end',
      meta: figure,
      cell: show(({ logEndOffset }) => orUntold(logEndOffset)),
    }),
    column.display({ header: 'Lag', meta: figure, cell: show(({ lag }) => orUntold(lag, formatCount)) }),
    column.display({
      header: 'Size',
      meta: { ...figure, width: '66px' },
      cell: show(({ sizeBytes }) => orUntold(sizeBytes, formatBytes)),
    }),
  ]);
}

export function BrokerPartitions({
  broker: { id, replicaCount, sizeBytes },
}: {
  broker: BrokerSummary;
}): ReactNode {
  const [selected, setSelected] = useState(-1);
  const hasSizes = sizeBytes !== null;
  const columns = useMemo(
    () => columnsFor(id).filter(({ header }) => hasSizes || header !== 'Size'),
    [id, hasSizes],
  );
  const { connection } = useSource();
  const placeOf = usePartitionPlace();
  if (replicaCount === 0) {
    return (
      <Notice icon={Inbox} title="It holds no replicas">
        {!connection && 'Create a topic, or move replicas to it with Rebalance on the Brokers screen.'}
      </Notice>
    );
  }
  return (
    <PagedTable<PartitionSummary>
      label="Partitions"
      columns={columns}
      source={{
        count: replicaCount,
        pageSize: 100,
        page: (start, limit) => question('partitions.list', { broker: id, start, limit }),
      }}
      selected={selected}
      onSelect={setSelected}
      onOpen={({ topic, partition }) => go(placeOf({ topic, partition, broker: id }))}
    />
  );
}
