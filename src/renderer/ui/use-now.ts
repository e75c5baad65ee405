import { useEffect, useState } from 'react';

/** The time, once a second. What ages keeps its own time, because an idle cluster sends no notices. */
export function useNow(): number {
  const [nowMs, setNowMs] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNowMs(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return nowMs;
}
