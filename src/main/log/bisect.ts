/**
 * The last place in `[0, count)` where `isAtOrBelow` holds, or -1. It must hold for some first
 * stretch of places and for none after.
 */
export function bisect(count: number, isAtOrBelow: (place: number) => boolean): number {
  let low = -1;
  let high = count - 1;
  while (low < high) {
    const middle = low + Math.ceil((high - low) / 2);
    if (isAtOrBelow(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
