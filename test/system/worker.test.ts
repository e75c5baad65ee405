/** Threads that are ended while they still load, as those of searches are when the user types on. */
import { readdirSync, readlinkSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { connectToApp } from '../support/app-socket.ts';
import { serve } from '../support/serve.ts';

function openModules(processId: number) {
  return readdirSync(`/proc/${processId}/fd`).flatMap((descriptor) => {
    try {
      return readlinkSync(`/proc/${processId}/fd/${descriptor}`).match(/.*\.m?js$/) ?? [];
    } catch {
      // It has been closed since the listing.
      return [];
    }
  });
}

test('searches that end at once neither abort the process nor leave module files open', async () => {
  const served = await serve({ args: ['--brokers', '1', '--topic', 't:1', '--ui'] });
  onTestFinished(async () => {
    await served.stop();
  });
  const app = await connectToApp(served.ui!);
  const selection = { topics: ['t'], isolation: 'committed' as const, filter: 'text' };

  for (let search = 0; search < 12; search++) {
    const id = await app['search.start']({ selection, columns: [], isLive: true });
    await app['jobs.cancel']({ id });
    await expect
      .poll(async () => (await app['jobs.state']({ id })).state, { timeout: 20_000 })
      .toBe('cancelled');
    await app['search.end']({ id });
  }

  if (process.platform === 'linux') await expect.poll(() => openModules(served.processId)).toEqual([]);
  expect(await served.stop()).toBe(0);
});
