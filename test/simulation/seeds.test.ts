import { expect, test } from 'vitest';
import { addCounts, type Milestone, MILESTONES } from './journal.ts';
import { replayCommand, runSeed } from './scenario.ts';

const SEEDS = 300;
const TIMEOUT_MS = 600_000;

test(
  `${SEEDS} seeds keep every promise, and reach every kind of trouble`,
  { timeout: TIMEOUT_MS },
  async () => {
    const totals = new Map<Milestone, number>();
    const failures: string[] = [];
    for (let seed = 1; seed <= SEEDS; seed++) {
      const journal = await runSeed(seed);
      addCounts(totals, journal);
      if (journal.failure !== null) failures.push(`${journal.failure} Replay: ${replayCommand(seed)}`);
    }
    expect(failures).toEqual([]);
    expect(MILESTONES.filter((milestone) => (totals.get(milestone) ?? 0) < 10)).toEqual([]);
  },
);

test('a seed tells the same story each time, and another seed another', async () => {
  const traces = [];
  for (const seed of [1, 2, 3, 1, 2, 3]) traces.push((await runSeed(seed)).trace.slice(1));
  expect(traces.slice(3)).toEqual(traces.slice(0, 3));
  expect(traces[0]).not.toEqual(traces[1]);
});
