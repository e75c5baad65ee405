import { formatSpan } from '../text/numbers.ts';

/** `0–3, 7, 9–10`, so that a member with thousands of partitions still fits a line. */
export function partitionRuns(partitions: readonly number[]): string {
  const runs: [first: number, last: number][] = [];
  for (const partition of partitions.toSorted((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run && partition <= run[1] + 1) run[1] = partition;
    else runs.push([partition, partition]);
  }
  return runs.map(([first, last]) => formatSpan(first, last)).join(', ');
}
