import { type ReactNode, useState } from 'react';

interface Props {
  className: string;
  dialog: (close: () => void) => ReactNode;
  children: ReactNode;
}

/** Mounts its dialog afresh at each press, so that a form always starts clean. */
export function DialogButton({ className, dialog, children }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" className={className} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {children}
      </button>
      {isOpen && dialog(() => setOpen(false))}
    </>
  );
}
