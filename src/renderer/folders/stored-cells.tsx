import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FolderBroker, FolderTopic, StoredReplica } from '../../shared/api/sources.ts';
import { filesOf, type FilesPlace, hrefOf } from '../navigation/place.ts';
import { PartitionName } from '../replicas/partition-name.tsx';
import { formatBytes, formatSpan } from '../text/numbers.ts';
import { useOffsets } from './use-offsets.ts';
import { useStoredPartition } from './use-stored-partition.ts';

interface Props {
  topic: FolderTopic;
  /** In the topic's list of partitions. */
  place: number;
  brokers: FolderBroker[];
  tabIndex: number;
}

/** A partition's row of the placement grid. */
export function StoredCells({ topic, place, brokers, tabIndex }: Props): ReactNode {
  const partition = topic.partitions[place] ?? 0;
  const replicas = useStoredPartition(topic, place)?.replicas;
  return (
    <>
      <div role="rowheader" className="placement-name row">
        <PartitionName topic={topic.name} partition={partition} />
      </div>
      {brokers.map(({ id, name }) => {
        const replica = replicas?.find(({ broker }) => broker === id);
        const to = { ...filesOf(topic.name, partition), broker: id };
        return (
          <div key={id} role="cell" className="placement-cell">
            {replica && <StoredCell {...{ to, replica, tabIndex }} brokerName={name} />}
          </div>
        );
      })}
      <div role="cell" />
    </>
  );
}

interface CellProps {
  to: FilesPlace;
  replica: StoredReplica;
  brokerName: string;
  tabIndex: number;
}

function StoredCell({ to, replica, brokerName, tabIndex }: CellProps): ReactNode {
  const { data, error } = useOffsets(replica.folder);
  const isEmpty = data && data.logEndOffset <= data.logStartOffset;
  const span = data && (isEmpty ? 'empty' : formatSpan(data.logStartOffset, data.logEndOffset - 1n));
  const size = formatBytes(replica.sizeBytes);
  const isPartial = replica.unreadableCount > 0;
  const facts = [
    error?.message ?? (span && !isEmpty ? `offsets ${span}` : span),
    size,
    isPartial && 'partly unreadable',
  ];
  const label = `${to.topic}-${to.partition} on ${brokerName}: ${facts.filter(Boolean).join(', ')}`;
  return (
    <a
      className="replica"
      data-role={error || isPartial ? 'out of sync' : 'follower'}
      href={hrefOf(to)}
      tabIndex={tabIndex}
      aria-label={label}
      title={label}
    >
      {isPartial && <TriangleAlert />}
      <span className="stored-figures">
        <span className="truncate">{error ? 'unreadable' : span}</span> <span className="push">{size}</span>
      </span>
    </a>
  );
}
