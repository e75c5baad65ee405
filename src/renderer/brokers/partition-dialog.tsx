import type { ReactNode } from 'react';
import type { BrokerSummary, PartitionSummary } from '../../shared/api/cluster.ts';
import { ForceElectionDialog } from '../faults/force-election-dialog.tsx';
import { MoveDialog } from '../moves/move-dialog.tsx';
import { usePartition } from '../replicas/use-partition.ts';
import { FormDialog } from '../ui/form-dialog.tsx';

export interface PartitionTask {
  kind: 'move' | 'election';
  /** As it was when the task began. */
  summary: PartitionSummary;
  /** The broker to move a replica to. */
  target?: number;
}

interface Props {
  task: PartitionTask;
  brokers: BrokerSummary[];
  onClose: () => void;
}

/** Follows the partition by itself, because the row that opened it may be scrolled away. */
export function PartitionDialog({ task, brokers, onClose }: Props): ReactNode {
  const page = usePartition(task.summary.topic, task.summary.partition);
  const summary = (page.isFetchedAfterMount && page.data?.[0]) || task.summary;
  if (page.isFetchedAfterMount && page.error) {
    return (
      <FormDialog
        title={`Could not read ${summary.topic}-${summary.partition}`}
        submitLabel={null}
        closeLabel="Close"
        isBusy={false}
        onSubmit={onClose}
        onClose={onClose}
      >
        <p role="alert">{page.error.message}</p>
      </FormDialog>
    );
  }
  if (task.kind === 'election') return <ForceElectionDialog summary={summary} onClose={onClose} />;
  return <MoveDialog brokers={brokers} summary={summary} target={task.target} onClose={onClose} />;
}
