import { type ReactNode, useEffect, useState } from 'react';
import { formatDuration } from '../text/time.ts';

/** Keeps its own time, because an idle cluster sends no notices. */
export function Elapsed({ sinceMs }: { sinceMs: number }): ReactNode {
  const [nowMs, setNowMs] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNowMs(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return formatDuration(nowMs - sinceMs);
}
