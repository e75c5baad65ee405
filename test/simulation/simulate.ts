/** `npm run simulate -- [--scenario NAME] [--seeds N --from S]` runs many seeds; `--seed S` tells one's story. */
import { parseArgs } from 'node:util';
import { addCounts, type Milestone } from './journal.ts';
import { replayCommand, type Scenario, SCENARIOS } from './scenarios.ts';

const PROGRESS_EVERY = 500;

const { values } = parseArgs({
  options: {
    scenario: { type: 'string' },
    seed: { type: 'string' },
    seeds: { type: 'string', default: '10000' },
    from: { type: 'string', default: '1' },
  },
});

function wholeNumber(option: string, text: string) {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  console.error(`--${option} takes a whole number of up to nine digits, not "${text}".`);
  return process.exit(2);
}

async function replay({ run }: Scenario, seed: number) {
  const { trace, failure } = await run(seed);
  console.log(trace.join('\n'));
  console.log(`Seed ${seed} ${failure === null ? 'passed' : 'failed'}.`);
  return failure === null;
}

async function runMany(scenario: Scenario, from: number, count: number) {
  const startMs = performance.now();
  const totals = new Map<Milestone, number>();
  let failures = 0;
  for (let done = 1; done <= count; done++) {
    const seed = from + done - 1;
    const journal = await scenario.run(seed);
    addCounts(totals, journal);
    if (journal.failure !== null) {
      failures++;
      console.log(`Seed ${seed}: ${journal.failure}\n  ${replayCommand(scenario, seed)}`);
    }
    if (done % PROGRESS_EVERY === 0 || done === count) {
      console.log(
        `${scenario.name}: ${done} seeds, ${failures} failed, ${Math.round((performance.now() - startMs) / 1000)} s`,
      );
    }
  }
  const rarities = totals.has('forced elections') ? (['forced elections'] as const) : [];
  for (const name of [...scenario.milestones, ...rarities]) {
    console.log(`${String(totals.get(name) ?? 0).padStart(10)} ${name}`);
  }
  return failures === 0;
}

const chosen = SCENARIOS.filter(({ name }) => name === (values.scenario ?? name));
if (chosen.length === 0) {
  console.error(
    `--scenario takes ${SCENARIOS.map(({ name }) => name).join(' or ')}, not "${values.scenario}".`,
  );
  process.exit(2);
}
for (const scenario of chosen) {
  const passed = await (values.seed === undefined
    ? runMany(scenario, wholeNumber('from', values.from), wholeNumber('seeds', values.seeds))
    : replay(scenario, wholeNumber('seed', values.seed)));
  if (!passed) process.exitCode = 1;
}
