import { type ReactNode, useState } from 'react';
import type { PartitionSummary, TopicSummary } from '../../shared/api/cluster.ts';
import { question } from '../api/queries.ts';
import { replicaRole } from '../brokers/replica-role.ts';
import { filesOf, hrefOf } from '../navigation/place.ts';
import { go } from '../navigation/router.ts';
import { formatBytes, formatCount } from '../text/numbers.ts';
import { StatusText } from '../ui/status-text.tsx';
import { columnHelper } from '../ui/table/columns.ts';
import { PagedTable, type Slotted } from '../ui/table/paged-table.tsx';

const ROLE_TONES = { leader: 'blue', follower: 'neutral', 'out of sync': 'warning' };

const column = columnHelper<Slotted<PartitionSummary>>();
const figure = { width: '1fr', kind: 'number' } as const;
const columns = column.columns([
  column.display({
    header: 'Partition',
    meta: { width: '1.4fr', kind: 'mono' },
    cell: ({ row: { original } }) => (
      <a
        className="link partition-name"
        href={hrefOf(filesOf(original.topic, original.partition))}
        tabIndex={-1}
      >
        <span className="truncate">{original.topic}</span>-{original.partition}
      </a>
    ),
  }),
  column.display({
    header: 'Replicas',
    meta: { width: '2fr' },
    cell: ({ row }) => <Replicas summary={row.original} />,
  }),
  column.accessor('leaderEpoch', { header: 'Leader epoch', meta: figure }),
  column.accessor((row) => `${row.logStartOffset}`, { header: 'Log start', meta: figure }),
  column.accessor((row) => `${row.highWatermark}`, {
    header: 'High watermark',
    meta: { ...figure, width: '1.2fr' },
  }),
  column.accessor((row) => formatCount(row.replicas[0]?.segmentCount ?? 0), {
    header: 'Segments',
    meta: figure,
  }),
  column.accessor((row) => formatBytes(row.replicas[0]?.sizeBytes ?? 0), { header: 'Size', meta: figure }),
]);

function Replicas({ summary }: { summary: PartitionSummary }): ReactNode {
  return (
    <span className="row">
      {summary.replicas.map((replica) => (
        <a
          key={replica.broker}
          className="badge"
          data-tone={ROLE_TONES[replicaRole(summary, replica)]}
          href={hrefOf({ ...filesOf(summary.topic, summary.partition), broker: replica.broker })}
          tabIndex={-1}
        >
          Broker {replica.broker}, {replicaRole(summary, replica)}
        </a>
      ))}
    </span>
  );
}

export function PartitionsTab({ topic }: { topic: TopicSummary }): ReactNode {
  const [selected, setSelected] = useState(-1);
  return (
    <div className="pane">
      <PagedTable<PartitionSummary>
        label="Partitions"
        columns={columns}
        source={{
          count: topic.partitionCount,
          pageSize: 100,
          page: (start, limit) => question('partitions.list', { topic: topic.name, start, limit }),
        }}
        selected={selected}
        onSelect={setSelected}
        onOpen={({ partition }) => go(filesOf(topic.name, partition))}
      />
      <StatusText>Topic id {topic.id}</StatusText>
    </div>
  );
}
