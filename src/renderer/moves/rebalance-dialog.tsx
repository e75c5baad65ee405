import type { ReactNode } from 'react';
import type { BrokerSummary } from '../../shared/api/cluster.ts';
import { useAction, useCall } from '../api/queries.ts';
import { brokerModulo } from '../text/placement.ts';
import { FormDialog } from '../ui/form-dialog.tsx';
import { Loaded } from '../ui/notice.tsx';
import { StallCautions } from './cautions.tsx';
import { MovePreview } from './move-preview.tsx';
import { requestFor } from './plan.ts';

export function RebalanceDialog({
  brokers,
  onClose,
}: {
  brokers: BrokerSummary[];
  onClose: () => void;
}): ReactNode {
  const plan = useCall('partitions.planMoves', {});
  const move = useAction('partitions.move', onClose);
  const moves = plan.data ?? [];
  return (
    <FormDialog
      title="Rebalance"
      submitLabel={moves.length > 0 ? 'Start the moves' : null}
      closeLabel={moves.length > 0 ? 'Cancel' : 'Close'}
      isBusy={move.isPending}
      problem={move.error?.message}
      onSubmit={() => move.mutate(requestFor(moves))}
      onClose={onClose}
    >
      <p className="muted">
        Puts replica j of partition i on {brokerModulo('(i + j)', brokers)}, while traffic flows.
      </p>
      <Loaded query={plan} what="the plan">
        {() =>
          moves.length > 0 ? (
            <MovePreview moves={moves} />
          ) : (
            <p>Nothing to move: every replica is there, or on its way.</p>
          )
        }
      </Loaded>
      <StallCautions brokers={brokers} moves={moves} />
    </FormDialog>
  );
}
