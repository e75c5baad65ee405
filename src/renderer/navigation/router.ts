import { useMemo } from 'react';
import { navigate, useHashLocation } from 'wouter/use-hash-location';
import { hrefOf, pathOf, type Place, placeOf } from './place.ts';

export function usePlace(): Place {
  const [path] = useHashLocation();
  return useMemo(() => placeOf(path), [path]);
}

/** `replace` is for steps too small to deserve a press of Back. */
export function go(place: Place, { replace = false } = {}): void {
  if (hrefOf(place) !== location.hash) navigate(pathOf(place), { replace });
}
