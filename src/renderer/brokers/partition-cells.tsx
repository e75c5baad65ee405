import { ArrowRightLeft, Ellipsis, Gavel, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BrokerSummary, PartitionSummary } from '../../shared/api/cluster.ts';
import { useCall } from '../api/queries.ts';
import { HealthBadge } from '../replicas/health-badge.tsx';
import { partitionHealth } from '../replicas/health.ts';
import { PartitionName } from '../replicas/partition-name.tsx';
import { ReplicaCell } from '../replicas/replica-link.tsx';
import { replicaOn } from '../replicas/replica-role.ts';
import { ActionMenu } from '../ui/action-menu.tsx';
import type { PartitionTask } from './partition-dialog.tsx';

const PAGE_ROWS = 100;

interface Props {
  topic: string;
  partition: number;
  /** Its place in the list of all partitions. */
  listIndex: number;
  brokers: BrokerSummary[];
  tabIndex: number;
  onTask: (task: PartitionTask) => void;
  onCancelMove: () => void;
}

export function PartitionCells(props: Props): ReactNode {
  const { topic, partition, listIndex, brokers, tabIndex, onTask } = props;
  const page = useCall('partitions.list', { start: listIndex - (listIndex % PAGE_ROWS), limit: PAGE_ROWS });
  // Found by name, since the page and the topic list may be from either side of a change.
  const summary = page.data?.find((listed) => listed.topic === topic && listed.partition === partition);
  const health = summary && partitionHealth(summary);

  function cellOf(broker: number): ReactNode {
    if (!summary) return null;
    const replica = replicaOn(summary, broker);
    if (replica) return <ReplicaCell summary={summary} replica={replica} tabIndex={tabIndex} />;
    return (
      <button
        type="button"
        className="vacancy"
        aria-label={`Move a replica of ${topic}-${partition} to broker ${broker}`}
        tabIndex={tabIndex}
        onClick={() => onTask({ kind: 'move', summary, target: broker })}
      >
        <ArrowRightLeft />
        <span className="vacancy-word">Move here</span>
      </button>
    );
  }

  return (
    <>
      <div role="rowheader" className="placement-name row">
        <PartitionName topic={topic} partition={partition} />
        {health && health.level !== 'healthy' && <HealthBadge health={health} />}
      </div>
      {page.error ? (
        <div role="cell" className="placement-problem truncate">
          {page.error.message}
        </div>
      ) : (
        <>
          {brokers.map(({ id }) => (
            <div key={id} role="cell" className="placement-cell">
              {cellOf(id)}
            </div>
          ))}
          <div role="cell" className="row">
            {summary && brokers.length > 1 && <PartitionMenu {...props} summary={summary} />}
          </div>
        </>
      )}
    </>
  );
}

function PartitionMenu({
  summary,
  tabIndex,
  onTask,
  onCancelMove,
}: Props & { summary: PartitionSummary }): ReactNode {
  const { topic, partition, leader, replicas } = summary;
  return (
    <ActionMenu
      label={`Actions for ${topic}-${partition}`}
      className="button quiet"
      tabIndex={tabIndex}
      actions={[
        {
          name: 'Move replicas…',
          effect: 'Picks the brokers that hold it',
          icon: ArrowRightLeft,
          run: () => onTask({ kind: 'move', summary }),
        },
        replicas.some(({ moving }) => moving !== null) && {
          name: 'Cancel the move',
          effect: 'Keeps the old replicas, and deletes the new',
          icon: Undo2,
          run: onCancelMove,
        },
        leader === null &&
          replicas.some(({ online }) => online) && {
            name: 'Force an election…',
            effect: 'Brings it online, and may lose records',
            icon: Gavel,
            run: () => onTask({ kind: 'election', summary }),
          },
      ]}
    >
      <Ellipsis />
    </ActionMenu>
  );
}
