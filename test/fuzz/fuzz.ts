/** `npm run fuzz -- --minutes N [--target T] [--seed S]` runs rounds from that seed on; without minutes, only one. */
import { type ChildProcess, fork } from 'node:child_process';
import { parseArgs } from 'node:util';
import type { Order, Report } from './fuzzed-process.ts';
import { replayCommand, type Tally } from './target.ts';
import { TARGETS } from './targets/index.ts';

const MAX_CASE_MS = 60_000;
const MAX_HEAP_MIB = 512;

const { values } = parseArgs({
  options: {
    minutes: { type: 'string', default: '0' },
    target: { type: 'string' },
    seed: { type: 'string', default: '1' },
  },
});
const chosen = TARGETS.filter(({ name }) => name === (values.target ?? name));
if (chosen.length === 0 || !/^\d+(\.\d+)?$/.test(values.minutes) || !/^\d{1,9}$/.test(values.seed)) {
  const names = TARGETS.map(({ name }) => name).join(', ');
  console.error(`--minutes takes a number, --seed a whole number, and --target one of ${names}.`);
  process.exit(2);
}

let child: ChildProcess | undefined;

/** With the server that it may have started, which is in its group. */
function endChild() {
  try {
    if (child) process.kill(process.platform === 'win32' ? child.pid! : -child.pid!, 'SIGKILL');
  } catch {
    // It has ended by itself.
  }
  child = undefined;
}

function run(order: Order) {
  const env = { ...process.env, NODE_OPTIONS: `--max-old-space-size=${MAX_HEAP_MIB}` };
  const running = (child ??= fork(new URL('fuzzed-process.ts', import.meta.url), { env, detached: true }));
  return new Promise<Tally | string>((resolve) => {
    let input = 'none yet';
    const end = (outcome: Tally | string) => {
      clearTimeout(timer);
      running.removeAllListeners('message').removeAllListeners('exit');
      resolve(typeof outcome === 'string' ? `${outcome}\nThe last input: ${input}` : outcome);
    };
    const timer = setTimeout(() => end(`A case took more than ${MAX_CASE_MS} ms.`), MAX_CASE_MS);
    running.on('exit', (code, signal) => end(`The process ended with ${signal ?? code}.`));
    running.on('message', (report: Report) => {
      if (!('input' in report)) return end('tally' in report ? report.tally : report.finding);
      input = report.input;
      timer.refresh();
    });
    running.send(order);
  });
}

process.on('exit', endChild);
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const endMs = performance.now() + Number(values.minutes) * 60_000;
const rows = chosen.map(({ name }) => ({ name, rounds: 0, taken: 0, refused: 0, findings: 0, spentMs: 0 }));
while (performance.now() < endMs || rows.some(({ rounds }) => rounds === 0)) {
  // Every target gets the same time.
  const row = rows.reduce((least, each) => (each.spentMs < least.spentMs ? each : least));
  const seed = Number(values.seed) + row.rounds++;
  const startMs = performance.now();
  const outcome = await run({ name: row.name, seed });
  row.spentMs += performance.now() - startMs;
  if (typeof outcome === 'string') {
    console.log(`Finding in ${row.name}: ${outcome}\nReplay it with: ${replayCommand(row, seed)}\n`);
    row.findings++;
    process.exitCode = 1;
    endChild();
  } else {
    row.taken += outcome.taken;
    row.refused += outcome.refused;
  }
}
endChild();
console.table(rows.map(({ spentMs, ...row }) => ({ ...row, seconds: Math.round(spentMs / 1000) })));
