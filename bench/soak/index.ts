/** Runs the built product under clients, faults and an open page, and then audits it: see docs/soak.md. */
import { randomInt } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, constants, cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { launchChromium } from '../../test/support/launch/chromium.ts';
import { startFaults } from './faults.ts';
import { startGauges } from './gauges.ts';
import { startGroup } from './groups.ts';
import { PERIODS, Readings } from './levels.ts';
import { startLitter } from './litter.ts';
import { watchLogs } from './logs.ts';
import { startPageWalk } from './page-walk.ts';
import { startPipeline } from './pipeline.ts';
import { startProducers } from './producers.ts';
import { startProduct } from './product.ts';
import { checkRemains } from './remains.ts';
import { Soak } from './soak.ts';
import { createTopics } from './topics.ts';
import { startVisitors } from './visitors.ts';

const { values } = parseArgs({ options: { minutes: { type: 'string' }, seed: { type: 'string' } } });
const minutes = Number(values.minutes ?? 30);
const seed = Number(values.seed ?? randomInt(2 ** 31));
if (!(minutes >= 1 && minutes < Infinity) || !Number.isSafeInteger(seed)) {
  console.error(
    'Usage: npm run soak -- [--minutes 30] [--seed N], with at least one minute and a whole seed.',
  );
  process.exit(2);
}

// The product and the clients are ended at exit, which a signal would skip.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

const home = mkdtempSync(join(tmpdir(), 'cordwood-soak-'));
console.log(
  `Soaking for ${minutes} minutes with seed ${seed}. Unless it passes, the files stay in ${home}.\n`,
);
const lengthMs = minutes * 60_000;
const product = await startProduct(home, lengthMs / PERIODS);
await createTopics(product);
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1024, height: 680 } });

console.log(Readings.heading());
const soak = new Soak(product, lengthMs, seed);
const readings = new Readings(soak);
const ledger = startProducers(soak);
const workloads = [
  watchLogs(soak, ledger),
  startGroup(soak, 'classic', ledger),
  startGroup(soak, 'consumer', ledger),
  startPipeline(soak, ledger),
  startVisitors(soak),
  startLitter(soak),
  startFaults(soak),
  startPageWalk(soak, page, ledger, readings),
  startGauges(soak, readings),
];
await Promise.all(workloads.map(({ done }) => done));
await browser.close();
const summaries = await Promise.all(workloads.map((workload) => workload.audit()));
summaries.push(await checkRemains(soak));

console.log(`
${summaries.map((summary) => `- ${summary}`).join('\n')}

Run on ${availableParallelism()} cores (${cpus()[0]?.model}) with Node ${process.versions.node}. The load average was ${loadavg()[2]?.toFixed(1)}.
`);
for (const [kind, count] of soak.problems) console.log(`FAILED: ${kind} (${count})`);
if (soak.problems.size > 0) process.exit(1);
console.log('Passed.');
rmSync(home, { recursive: true });
