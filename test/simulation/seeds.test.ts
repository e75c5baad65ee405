import { describe, expect, test } from 'vitest';
import { addCounts, type Milestone } from './journal.ts';
import { replayCommand, SCENARIOS } from './scenarios.ts';

const TIMEOUT_MS = 600_000;

describe.each(SCENARIOS)('$name', { timeout: TIMEOUT_MS }, (scenario) => {
  const { run, milestones, testSeeds } = scenario;

  test(`${testSeeds} seeds keep every promise, and reach every kind of trouble`, async () => {
    const totals = new Map<Milestone, number>();
    const failures: string[] = [];
    for (let seed = 1; seed <= testSeeds; seed++) {
      const journal = await run(seed);
      addCounts(totals, journal);
      if (journal.failure !== null) {
        failures.push(`${journal.failure} Replay: ${replayCommand(scenario, seed)}`);
      }
    }
    expect(failures).toEqual([]);
    expect(milestones.filter((milestone) => (totals.get(milestone) ?? 0) < 10)).toEqual([]);
  });

  test('a seed tells the same story each time, and another seed another', async () => {
    const traces = [];
    for (const seed of [1, 2, 3, 1, 2, 3]) traces.push((await run(seed)).trace.slice(1));
    expect(traces.slice(3)).toEqual(traces.slice(0, 3));
    expect(traces[0]).not.toEqual(traces[1]);
  });
});
