import type { ReactNode } from 'react';
import type { OpenTransaction } from '../../shared/api/transactions.ts';
import { countOf } from '../../shared/text.ts';
import { useAction } from '../api/queries.ts';
import { nameText } from '../text/client-name.ts';
import { Caution } from '../ui/caution.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { heldBackBy } from './transaction-state.tsx';

interface Props {
  transaction: OpenTransaction;
  /** It has ended since the dialog opened. Its producer's next one must not be aborted in its place. */
  isOver: boolean;
  onClose: () => void;
}

export function AbortDialog({ transaction, isOver, onClose }: Props): ReactNode {
  const { transactionalId, producerId, partitions, state } = transaction;
  const abort = useAction('transactions.abort', onClose);
  const isTooLate = isOver && !abort.isPending;
  return (
    <FormDialog
      title={`Abort the transaction of ${transactionalId === null ? `producer ${producerId}` : nameText(transactionalId)}?`}
      submitLabel={isTooLate ? null : 'Abort transaction'}
      closeLabel={isTooLate ? 'Close' : 'Cancel'}
      isDestructive
      isBusy={abort.isPending}
      problem={abort.error?.message}
      onSubmit={() => abort.mutate({ producerId, hanging: state === 'Hanging' })}
      onClose={onClose}
    >
      <p>
        This writes an abort marker to <strong>{countOf(partitions.length, 'partition')}</strong>. No{' '}
        <code>read_committed</code> consumer will ever get its records
        {heldBackBy(transaction) > 0n && ', and those that wait for it go on'}. It cannot be undone.
      </p>
      {state === 'Ongoing' && (
        <p className="muted">
          Its producer is fenced for good: its commit fails, and any offsets that it sent are dropped.
        </p>
      )}
      {isTooLate && <Caution>This transaction has ended meanwhile.</Caution>}
    </FormDialog>
  );
}
