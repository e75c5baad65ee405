/** Runs the rounds that `fuzz.ts` asks for, in a process that may hang or die without losing the report. */
import { inspect } from 'node:util';
import { Worker } from 'node:worker_threads';
import { runRound, type Tally } from './target.ts';
import { TARGETS } from './targets/index.ts';

export interface Order {
  name: string;
  seed: number;
}

export type Report = { input: string } | { tally: Tally } | { finding: string };

const MAX_RESIDENT_BYTES = 1536 * 1024 * 1024;

// The heap's cap does not count buffers, and only another thread can look while a case runs away.
new Worker(
  `setInterval(() => {
    if (process.memoryUsage.rss() < ${MAX_RESIDENT_BYTES}) return;
    require('node:fs').writeSync(2, 'The process holds more than ${MAX_RESIDENT_BYTES} bytes.\\n');
    process.kill(process.pid, 'SIGKILL');
  }, 50);`,
  { eval: true, execArgv: [] },
).unref();

const tell = (report: Report) => void process.send!(report);
const show = (input: unknown) =>
  Buffer.isBuffer(input)
    ? input.toString('hex', 0, 1000)
    : inspect(input, { depth: 8, maxStringLength: 600, maxArrayLength: 12, breakLength: Infinity });

process.on('message', ({ name, seed }: Order) => {
  const target = TARGETS.find((each) => each.name === name)!;
  runRound(target, seed, (input) => tell({ input: show(input) })).then(
    (tally) => tell({ tally }),
    (error: unknown) => tell({ finding: inspect(error).replaceAll(/(.{1500}).+/g, '$1…') }),
  );
});
process.on('disconnect', () => process.exit());
