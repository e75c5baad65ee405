import type { ReactNode } from 'react';
import type { ClusterOverview } from '../../shared/api/cluster.ts';
import { MAX_BROKERS } from '../../shared/limits.ts';
import { countOf } from '../../shared/text.ts';
import { useAction } from '../api/queries.ts';
import { useCan } from '../api/source.ts';
import { RebalanceDialog } from '../moves/rebalance-dialog.tsx';
import { NewTopicButton } from '../topics/new-topic-dialog.tsx';
import { ActionFailure } from '../ui/action-failure.tsx';
import { DialogButton } from '../ui/dialog-button.tsx';

export function ClusterActions({ cluster }: { cluster: ClusterOverview }): ReactNode {
  const { brokers, topics, misledPartitions } = cluster;
  const restore = useAction('partitions.electPreferred');
  const add = useAction('brokers.add');
  const canMove = useCan('partitions.move');
  const canElect = useCan('partitions.electPreferred');
  const canAdd = useCan('brokers.add');
  return (
    <>
      {canElect && misledPartitions > 0 && (
        <button
          type="button"
          className="button"
          title={`Hands ${countOf(misledPartitions, 'partition')} back to the first replica`}
          onClick={() => restore.mutate({})}
        >
          Restore preferred leaders
        </button>
      )}
      {canMove && topics.length > 0 && brokers.length > 1 && (
        <DialogButton
          className="button"
          dialog={(close) => <RebalanceDialog brokers={brokers} onClose={close} />}
        >
          Rebalance
        </DialogButton>
      )}
      {canAdd && brokers.length < MAX_BROKERS && (
        <button
          type="button"
          className="button"
          aria-busy={add.isPending}
          onClick={() => {
            if (!add.isPending) add.mutate({});
          }}
        >
          Add broker
        </button>
      )}
      {topics.length > 0 && <NewTopicButton cluster={cluster} className="button solid" />}
      <ActionFailure action={restore} what="restore the preferred leaders" />
      <ActionFailure action={add} what="add a broker" />
    </>
  );
}
