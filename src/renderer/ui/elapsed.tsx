import type { ReactNode } from 'react';
import { formatDuration } from '../text/time.ts';
import { useNow } from './use-now.ts';

export function Elapsed({ sinceMs }: { sinceMs: number }): ReactNode {
  return formatDuration(useNow() - sinceMs);
}
