export const MAX_INT64 = 2n ** 63n - 1n;

/** `Math.min` and `Math.max` refuse a bigint. */
export function lowest(first: bigint, ...others: bigint[]): bigint {
  return others.reduce((low, next) => (next < low ? next : low), first);
}

export function highest(first: bigint, ...others: bigint[]): bigint {
  return others.reduce((high, next) => (next > high ? next : high), first);
}
