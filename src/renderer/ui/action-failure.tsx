import type { UseMutationResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { FormDialog } from './form-dialog.tsx';

interface Props<Result, Input> {
  action: UseMutationResult<Result, Error, Input>;
  /** Completes "Could not …". */
  what: string;
}

/** Gives the cause when an action fails that has no form to show it in. */
export function ActionFailure<Result, Input>({ action, what }: Props<Result, Input>): ReactNode {
  if (!action.isError) return null;
  return (
    <FormDialog
      title={`Could not ${what}`}
      submitLabel="Try again"
      closeLabel="Close"
      isBusy={false}
      onSubmit={() => action.mutate(action.variables)}
      onClose={action.reset}
    >
      <p role="alert">{action.error.message}</p>
    </FormDialog>
  );
}
