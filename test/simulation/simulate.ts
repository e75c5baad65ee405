/** `npm run simulate [-- --seeds N --from S]` runs many seeds; `npm run simulate -- --seed S` tells one's story. */
import { parseArgs } from 'node:util';
import { addCounts, type Milestone, MILESTONES } from './journal.ts';
import { replayCommand, runSeed } from './scenario.ts';

const PROGRESS_EVERY = 500;

const { values } = parseArgs({
  options: {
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

async function replay(seed: number) {
  const { trace, failure } = await runSeed(seed);
  console.log(trace.join('\n'));
  console.log(`Seed ${seed} ${failure === null ? 'passed' : 'failed'}.`);
  return failure === null;
}

async function runMany(from: number, count: number) {
  const startMs = performance.now();
  const totals = new Map<Milestone, number>();
  let failures = 0;
  for (let done = 1; done <= count; done++) {
    const seed = from + done - 1;
    const journal = await runSeed(seed);
    addCounts(totals, journal);
    if (journal.failure !== null) {
      failures++;
      console.log(`Seed ${seed}: ${journal.failure}\n  ${replayCommand(seed)}`);
    }
    if (done % PROGRESS_EVERY === 0 || done === count) {
      console.log(`${done} seeds, ${failures} failed, ${Math.round((performance.now() - startMs) / 1000)} s`);
    }
  }
  for (const name of MILESTONES) console.log(`${String(totals.get(name) ?? 0).padStart(10)} ${name}`);
  return failures === 0;
}

const passed = await (values.seed === undefined
  ? runMany(wholeNumber('from', values.from), wholeNumber('seeds', values.seeds))
  : replay(wholeNumber('seed', values.seed)));
process.exitCode = passed ? 0 : 1;
