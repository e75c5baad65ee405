import { useEffect } from 'react';

export function focusScreen(): void {
  document.querySelector('main')?.focus();
}

/**
 * Hands the focus to the screen when the place changes, unless something there has it. Otherwise Tab would start
 * from a link that has gone, or pass the rest of the top bar and the sidebar.
 */
export function useScreenFocus(path: string): void {
  useEffect(() => {
    if (!document.activeElement?.closest('main, dialog, .popover, input')) focusScreen();
  }, [path]);
}
