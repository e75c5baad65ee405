import type { ReactNode } from 'react';
import type { BrokerSummary } from '../../shared/api/cluster.ts';
import { countOf } from '../../shared/text.ts';
import { useAction, useCall } from '../api/queries.ts';
import { go } from '../navigation/router.ts';
import { FormDialog } from '../ui/form-dialog.tsx';
import { Loaded } from '../ui/notice.tsx';
import { FewerReplicasCaution, StallCautions } from './cautions.tsx';
import { MovePreview } from './move-preview.tsx';
import { requestFor } from './plan.ts';

interface Props {
  brokers: BrokerSummary[];
  broker: BrokerSummary;
  onClose: () => void;
}

/** Stays open while the broker is drained, and then offers to remove it. */
export function RemoveBrokerDialog({ brokers, broker, onClose }: Props): ReactNode {
  const { id, replicaCount, connections } = broker;
  const isEmpty = replicaCount === 0;
  const plan = useCall('partitions.planMoves', isEmpty ? null : { without: id });
  const drain = useAction('partitions.move');
  const remove = useAction('brokers.remove', () => go({ screen: 'brokers' }, { replace: true }));
  const moves = plan.data ?? [];
  const isDraining = !isEmpty && plan.data?.length === 0;

  return (
    <FormDialog
      title={`Remove broker ${id}?`}
      submitLabel={isEmpty ? 'Remove broker' : 'Move its replicas off'}
      closeLabel={isDraining ? 'Close' : 'Cancel'}
      isDestructive={isEmpty}
      isBusy={remove.isPending || drain.isPending || (!isEmpty && moves.length === 0)}
      problem={(remove.error ?? drain.error)?.message}
      onSubmit={() => (isEmpty ? remove.mutate({ broker: id }) : drain.mutate(requestFor(moves)))}
      onClose={onClose}
    >
      {isEmpty ? (
        <p>
          It holds no replicas, so no records are lost. Its port closes
          {connections !== null && connections > 0 && `, with ${countOf(connections, 'connection')},`} and its
          empty log directory is deleted.
        </p>
      ) : (
        <>
          <p>
            It cannot be removed yet, because it holds <strong>{countOf(replicaCount, 'replica')}</strong>.
          </p>
          <Loaded query={plan} what="the plan">
            {() =>
              isDraining ? (
                <p className="muted">
                  Each goes once its successor is in sync. That carries on if you close this, and the grid can
                  cancel a move.
                </p>
              ) : (
                <MovePreview moves={moves} />
              )
            }
          </Loaded>
          <FewerReplicasCaution moves={moves} />
          <StallCautions brokers={brokers} moves={moves} />
        </>
      )}
    </FormDialog>
  );
}
