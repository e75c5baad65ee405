import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'vite';
import { beforeAll, describe, expect, test } from 'vitest';
import { addCounts, type Milestone } from './journal.ts';
import { replayCommand, SCENARIOS } from './scenarios.ts';

const TIMEOUT_MS = 600_000;

let bundled: typeof SCENARIOS;

// Vitest reaches every import through a getter, which about doubles the time that a seed takes.
beforeAll(async () => {
  const outDir = join(import.meta.dirname, '../../.cache/simulation');
  const ssr = join(import.meta.dirname, 'scenarios.ts');
  await build({ configFile: false, logLevel: 'warn', build: { ssr, outDir, target: 'node20.19' } });
  ({ SCENARIOS: bundled } = await import(pathToFileURL(join(outDir, 'scenarios.js')).href));
});

describe.each(SCENARIOS)('$name', { timeout: TIMEOUT_MS }, (scenario) => {
  const { name, milestones, testSeeds } = scenario;
  const run = (seed: number) => bundled.find((other) => other.name === name)!.run(seed);

  test(`${testSeeds} seeds keep every promise, reach every kind of trouble, and can be replayed`, async () => {
    const totals = new Map<Milestone, number>();
    const failures: string[] = [];
    const traces: string[][] = [];
    for (let seed = 1; seed <= testSeeds; seed++) {
      const journal = await run(seed);
      addCounts(totals, journal);
      if (seed <= 3) traces.push(journal.trace.slice(1));
      if (journal.failure !== null) {
        failures.push(`${journal.failure} Replay: ${replayCommand(scenario, seed)}`);
      }
    }
    expect(failures).toEqual([]);
    const enough = Math.min(10, testSeeds / 4);
    expect(milestones.filter((milestone) => (totals.get(milestone) ?? 0) < enough)).toEqual([]);

    // A seed tells the same story each time, and another seed another.
    const seeds = [1, 2, 3].slice(0, Math.ceil(testSeeds / 14));
    const again = [];
    for (const seed of seeds) again.push((await run(seed)).trace.slice(1));
    expect(again).toEqual(seeds.map((seed) => traces[seed - 1]));
    expect(traces[0]).not.toEqual(traces[1]);
  });
});
