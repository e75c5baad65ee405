import { useEffect } from 'react';
import type { Place } from './place.ts';
import { go } from './router.ts';

/** Stands in for a place that another says better, and leaves no step for Back. */
export function Redirect({ to }: { to: Place }): null {
  useEffect(() => go(to, { replace: true }), [to]);
  return null;
}
