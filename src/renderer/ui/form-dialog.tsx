import { type ReactNode, useEffect, useId, useLayoutEffect, useRef, useState } from 'react';
import { Loading } from './notice.tsx';

interface Props {
  title: string;
  /** Null while there is nothing to submit. */
  submitLabel: string | null;
  closeLabel?: string;
  isDestructive?: boolean;
  /** For one that holds a table. */
  isWide?: boolean;
  isBusy: boolean;
  /** While how the fields start is not known, there are none to type in or submit. */
  isLoading?: boolean;
  /** A problem that belongs to no field. */
  problem?: string | null;
  /** Shown beside the buttons. */
  outcome?: ReactNode;
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** Open while it is mounted. The platform's dialog traps the focus and handles Escape. */
export function FormDialog(props: Props): ReactNode {
  const { title, submitLabel, closeLabel = 'Cancel', isDestructive, isBusy, isLoading, problem } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    if (!dialog.current?.open) dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>('input, .input')?.focus();
  }, [isLoading]);
  // The submit button may go while it has the focus.
  useEffect(() => {
    if (!submitLabel && document.activeElement === document.body) {
      dialog.current?.querySelector<HTMLElement>('.dialog-actions button')?.focus();
    }
  }, [submitLabel]);
  // The platform restores the focus when the dialog is closed, but not when it is unmounted.
  const [opener] = useState(document.activeElement);
  useEffect(
    () => () => {
      if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
    },
    [opener],
  );

  return (
    <dialog
      ref={dialog}
      className="dialog"
      data-wide={props.isWide}
      aria-labelledby={titleId}
      onClose={props.onClose}
    >
      <form
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          if (submitLabel && !isBusy && !isLoading) props.onSubmit();
        }}
      >
        <h2 id={titleId} className="dialog-title truncate">
          {title}
        </h2>
        <div className="dialog-body stack">{isLoading ? <Loading /> : props.children}</div>
        <div className="dialog-actions row">
          {problem ? (
            <p className="field-note" role="alert">
              {problem}
            </p>
          ) : (
            <p role="status" className="truncate">
              {isBusy ? 'Working…' : props.outcome}
            </p>
          )}
          <button type="button" className="button push" onClick={() => dialog.current?.close()}>
            {closeLabel}
          </button>
          {submitLabel && (
            <button
              className="button solid"
              data-tone={isDestructive ? 'danger' : 'accent'}
              aria-busy={isBusy}
              disabled={isLoading}
            >
              {submitLabel}
            </button>
          )}
        </div>
      </form>
    </dialog>
  );
}
