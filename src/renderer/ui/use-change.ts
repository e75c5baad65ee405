import { useState } from 'react';

/**
 * Calls `adjust` while rendering, at first and whenever `key` changes. It may set only the calling
 * component's own state; unlike in an effect, no frame is drawn with the old state.
 */
export function useChange(key: string | number | null, adjust: () => void): void {
  const [seen, setSeen] = useState<typeof key>();
  if (key === seen) return;
  setSeen(key);
  adjust();
}
