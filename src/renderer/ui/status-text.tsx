import { createContext, type ReactNode, use } from 'react';
import { createPortal } from 'react-dom';

export const StatusSlot = createContext<HTMLElement | null>(null);

/** Adds a phrase to the status bar for as long as it is mounted. */
export function StatusText({ children }: { children: ReactNode }): ReactNode {
  const slot = use(StatusSlot);
  return slot && createPortal(<span>{children}</span>, slot);
}
