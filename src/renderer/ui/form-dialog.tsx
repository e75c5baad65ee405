import { type ReactNode, useEffect, useId, useLayoutEffect, useRef, useState } from 'react';

interface Props {
  title: string;
  /** Null while there is nothing to submit. */
  submitLabel: string | null;
  closeLabel?: string;
  isDestructive?: boolean;
  /** For one that holds a table. */
  isWide?: boolean;
  isBusy: boolean;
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
  const { title, submitLabel, closeLabel = 'Cancel', isDestructive, isBusy, problem } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    if (!dialog.current?.open) dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>('input, .input')?.focus();
  }, []);
  // The submit button may go while it has the focus.
  useEffect(() => {
    if (!submitLabel && document.activeElement === document.body) {
      dialog.current?.querySelector<HTMLElement>('footer button')?.focus();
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
          if (submitLabel && !isBusy) props.onSubmit();
        }}
      >
        <header>
          <h2 id={titleId} className="truncate">
            {title}
          </h2>
        </header>
        <div className="dialog-body stack">{props.children}</div>
        <footer className="row">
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
            >
              {submitLabel}
            </button>
          )}
        </footer>
      </form>
    </dialog>
  );
}
