/** One page that is never reloaded, and goes round the screens. */
import type { Page } from '@playwright/test';
import type { Random } from '../../test/simulation/random.ts';
import type { Readings } from './levels.ts';
import type { Ledger } from './producers.ts';
import { BROKERS } from './product.ts';
import { PATIENCE_MS, type Soak, type Workload } from './soak.ts';
import { TOPICS } from './topics.ts';

const DWELL_MS = 2000;
const TAIL_MS = 6000;
const MIB = 1024 ** 2;

export function startPageWalk(soak: Soak, page: Page, ledger: Ledger, readings: Readings): Workload {
  const random = soak.newRandom();
  const counts = { screens: 0, tails: 0, searches: 0, found: 0 };
  page.setDefaultTimeout(PATIENCE_MS);
  page.on('pageerror', (error) => soak.report('The page had an error', error.stack ?? error.message));
  page.on('crash', () => soak.report('The page had an error', 'It crashed'));
  // React reports here what an error boundary has caught, and Chromium what the security policy has blocked.
  page.on('console', (message) => {
    if (message.type() === 'error') soak.report('The page had an error', `${page.url()}: ${message.text()}`);
  });

  async function show(path: string): Promise<void> {
    await page.evaluate(`location.hash = ${JSON.stringify(path)}`);
    await soak.pause(DWELL_MS);
    counts.screens++;
  }

  async function tail(): Promise<void> {
    await show('/topics/orders/records');
    const live = page.getByRole('button', { name: 'Live' });
    await live.click();
    const newest = page.getByRole('grid', { name: 'Records' }).getByRole('row').last();
    const before = await newest.textContent();
    await soak.pause(TAIL_MS);
    await soak.settle('The live tail stood still', async () =>
      soak.isRunning && (await newest.textContent()) === before ? `at ${before}` : undefined,
    );
    await live.click();
    counts.tails++;
  }

  /** A search may meet a partition that is offline, and then says so. It must end, and never find a key twice. */
  async function search(): Promise<void> {
    const order = ledger.records.findLast(({ topic, offset }) => topic === 'orders' && offset !== undefined);
    if (!order) return;
    await show('/topics/orders/records');
    const box = page.getByRole('search', { name: 'Records' }).getByRole('textbox');
    await box.fill(`key:${order.key}`);
    await box.press('Enter');
    const status = page.getByRole('status', { name: 'Search' }).and(page.locator('[aria-busy=false]'));
    const text = await status.or(page.getByRole('alert')).first().innerText();
    const matches = Number(/(\d+) match/.exec(text)?.[1] ?? 0);
    if (matches > 1) soak.report('A search found a record twice', `${order.key}: ${text}`);
    counts.searches++;
    counts.found += matches;
  }

  async function walk(): Promise<void> {
    await page.goto(soak.product.ui);
    const devTools = await page.context().newCDPSession(page);
    while (soak.isRunning) {
      try {
        await tail();
        await search();
        const { topics } = await soak.product.app['cluster.overview']({});
        const brief = topics.findLast(({ name }) => name.startsWith('visit'))?.name ?? 'visit';
        for (const path of pathsOfRound(random, brief)) if (soak.isRunning) await show(path);
      } catch (error) {
        soak.report('The page did not answer', `${page.url()}: ${String(error)}`);
      }
      // Always on the same screen, so that rounds can be compared.
      await show('/settings');
      await devTools.send('HeapProfiler.collectGarbage');
      readings.add('Page heap, MiB', (await devTools.send('Runtime.getHeapUsage')).usedSize / MIB);
      readings.add('DOM nodes', (await devTools.send('Memory.getDOMCounters')).nodes);
    }
  }

  return {
    done: walk(),
    async audit() {
      const summary = `The page showed ${counts.screens} screens and ${counts.tails} live tails; ${counts.found} of ${counts.searches} searches for a key found it.`;
      if (counts.found === 0) soak.report('No search found its record', summary);
      return summary;
    },
  };
}

/** `brief` names a topic and a group that are about to be deleted. */
function pathsOfRound(random: Random, brief: string): string[] {
  const topic = (): string => `/topics/${random.pick(Object.keys(TOPICS))}`;
  const group = (): string => `/groups/${random.pick(['classic-readers', 'consumer-readers', 'pipeline'])}`;
  return [
    `/topics/${brief}/records`,
    `/groups/${brief}/offsets`,
    '/brokers',
    `/brokers/${random.pick(BROKERS)}`,
    '/topics',
    `${topic()}/records`,
    `${topic()}/files`,
    `${topic()}/files/partition/1/offset/${random.between(0, 5000)}`,
    `${topic()}/retention`,
    `${topic()}/${random.pick(['partitions', 'consumers', 'config'])}`,
    `/topics/${random.pick(['__consumer_offsets', '__transaction_state'])}/records`,
    '/groups',
    `${group()}/offsets`,
    `${group()}/${random.pick(['members', 'rebalances', 'config'])}`,
    '/transactions',
    '/events',
    random.pick(['/refusals', '/snapshots', '/broker-config']),
    `/search/topics/by-size,by-age,compacted/filter/${random.pick(['tombstone', 'java'])}`,
  ];
}
