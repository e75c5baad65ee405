import type { ReactNode } from 'react';
import type { ClusterOverview } from '../../shared/api/cluster.ts';
import type { SnapshotSummary } from '../../shared/api/snapshots.ts';
import { countOf } from '../../shared/text.ts';
import { useAction } from '../api/queries.ts';
import { Caution } from '../ui/caution.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';

interface RestoreProps {
  snapshot: SnapshotSummary;
  cluster: ClusterOverview;
  onRestored: () => void;
  onClose: () => void;
}

export function RestoreDialog({ snapshot, cluster, onRestored, onClose }: RestoreProps): ReactNode {
  const { name, topicCount, brokerCount } = snapshot;
  const restore = useAction('snapshots.restore', () => {
    onRestored();
    onClose();
  });
  return (
    <FormDialog
      title={`Restore ${name}?`}
      submitLabel="Restore"
      isDestructive
      isBusy={restore.isPending}
      problem={restore.error?.message}
      onSubmit={() => restore.mutate({ name })}
      onClose={onClose}
    >
      <p>
        All that the cluster holds now gives way to this snapshot:{' '}
        <strong>{countOf(topicCount, 'topic')}</strong>, with records and group offsets. To keep the present
        state too, save it first.
      </p>
      {brokerCount > cluster.brokers.length && (
        <Caution>
          It had {brokerCount} brokers, and the cluster has {cluster.brokers.length}. Partitions are placed on
          those, with as many replicas as fit.
        </Caution>
      )}
      <p className="muted">
        The brokers restart, and clients reconnect. For an exact replay, stop consumers first: a group&apos;s
        member may get records twice, and a consumer with assigned partitions may commit over the restored
        offset.
      </p>
    </FormDialog>
  );
}

export function DeleteDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const remove = useAction('snapshots.delete', onClose);
  return (
    <FormDialog
      title={`Delete ${name}?`}
      submitLabel="Delete snapshot"
      isDestructive
      isBusy={remove.isPending}
      problem={remove.error?.message}
      onSubmit={() => remove.mutate({ name })}
      onClose={onClose}
    >
      <p>It cannot be undone. The cluster and the other snapshots stay as they are.</p>
    </FormDialog>
  );
}
