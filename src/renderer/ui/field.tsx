import { type ReactNode, useId } from 'react';
import { CordwoodError } from '../../shared/errors.ts';

interface ControlProps {
  id: string;
  className: string;
  spellCheck: false;
  autoComplete: 'off';
  'aria-invalid': boolean;
  'aria-describedby': string;
}

interface Props {
  label: string;
  hint?: ReactNode;
  problem?: string | null;
  /** Shown at the far end of the label's line. */
  aside?: ReactNode;
  children: (control: ControlProps) => ReactNode;
}

/** A labelled control, with its hint or its problem beneath. */
export function Field({ label, hint, problem, aside, children }: Props): ReactNode {
  const id = useId();
  const noteId = `${id}-note`;
  return (
    <div className="field">
      <div className="row">
        <label className="field-name" htmlFor={id}>
          {label}
        </label>
        {aside}
      </div>
      {children({
        id,
        className: 'input mono',
        spellCheck: false,
        autoComplete: 'off',
        'aria-invalid': Boolean(problem),
        'aria-describedby': noteId,
      })}
      {(problem ?? hint) && (
        <p id={noteId} className="field-note" role={problem ? 'alert' : undefined}>
          {problem ?? hint}
        </p>
      )}
    </div>
  );
}

/** The field that main blames for an error, if it names one. */
export function fieldOf(error: Error | null): string | undefined {
  return error instanceof CordwoodError ? error.field : undefined;
}
