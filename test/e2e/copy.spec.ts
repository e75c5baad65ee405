import { buildBatch } from '../../src/main/format/build-batch.ts';
import { consumeAll, produce } from '../support/kafka-calls.ts';
import { runCli } from '../support/run-cli.ts';
import { serve } from '../support/serve.ts';
import { WireClient } from '../support/wire-client.ts';
import { expect, test } from './fixtures.ts';
import { appOf, button, rowsOf } from './steps.ts';

const VALUES = Array.from({ length: 200 }, (_, at) => `${at}`);

test('a topic is pulled, and pushed back through a lock, a cancel and a resume', async ({ page }) => {
  // The smallest window.
  await page.setViewportSize({ width: 1024, height: 680 });
  const staging = await serve({
    args: ['--brokers', '1', '--topic', 'orders:2', '--set', 'log.retention.ms=-1'],
  });
  const client = await WireClient.connect(staging.brokers[0]!.port);
  const setLatency = (ms: number) => runCli('broker', 'latency', '0', `${ms}`, '--data', staging.data);
  const dialog = page.getByRole('dialog');
  try {
    // A change of codec starts a batch, so that with latency a copy lasts until it is cancelled.
    for (const [at, value] of VALUES.entries()) {
      const record = {
        timestamp: BigInt(Date.UTC(2020, 0)),
        key: null,
        value: Buffer.from(value),
        headers: [],
      };
      await produce(client, 'orders', buildBatch([record], { compression: at % 2 ? 'lz4' : 'none' }).bytes);
    }
    const app = await appOf(page);
    const login = { settings: { bootstrap: staging.bootstrap, tls: null, sasl: null }, secrets: {} };
    await app['connections.save']({ name: 'staging', login });
    await button(page, 'Clusters').click();
    await page.getByRole('menuitem', { name: 'staging' }).click();
    await page
      .getByRole('navigation')
      .getByRole('link', { name: /^orders/ })
      .click();
    await button(page, 'Copy to local').click();
    await dialog.getByLabel('Records', { exact: true }).selectOption('last');
    await dialog.getByLabel('How many').fill('many');
    await button(dialog, 'Show the plan').click();
    await expect(dialog.getByRole('alert')).toHaveText('Use a whole number from 1.');
    await dialog.getByLabel('How many').fill('150');
    await button(dialog, 'Show the plan').click();
    await expect(dialog).toContainText('retention.ms is set to -1');
    await button(dialog, 'Copy 150 records').click();
    await expect(dialog).toContainText('Copied 150 records, and verified');
    await expect(rowsOf(page, 'Verified counts')).toHaveText(['orders-0150150150', 'orders-1000']);
    await dialog.getByRole('link', { name: 'Open the copy' }).click();
    await expect(button(page, 'Copy out')).toBeVisible();

    await page
      .getByRole('navigation')
      .getByRole('link', { name: /^Topics/ })
      .click();
    await button(page, 'Copy topics').click();
    await dialog.getByLabel('Direction').selectOption('push');
    await dialog.getByRole('checkbox', { name: 'orders' }).check();
    await dialog.getByLabel('Records', { exact: true }).selectOption('times');
    await dialog.getByLabel('From (UTC)').fill('2019-01-01');
    await button(dialog, 'Show the plan').click();
    await expect(dialog.getByRole('alert')).toContainText('The target has orders already');
    await expect(dialog.getByRole('alert')).toBeInViewport();
    await dialog.getByLabel('Name of the copy').fill('returned');
    await button(dialog, 'Show the plan').click();
    await expect(dialog).toContainText('staging is read-only');
    await expect(button(dialog, 'Copy 150 records')).toHaveCount(0);
    await button(dialog, 'Unlock staging').click();
    await setLatency(100);
    await button(dialog, 'Copy 150 records').click();
    await expect(dialog.getByRole('progressbar', { name: 'Copying' })).toHaveAttribute('value', /^0\.\d/);
    await button(dialog, 'Cancel').click();
    await expect(dialog).toContainText(/It stopped after [1-9]\d* of 150 records/);
    await button(dialog, 'Close').click();

    await setLatency(0);
    await page.reload();
    await button(page, '1 unfinished copy').click();
    await expect(rowsOf(page, 'Where it stopped').first()).toContainText('returned-0');
    await button(dialog, 'Resume').click();
    await expect(dialog).toContainText('Copied 150 records, and verified');
    await button(dialog, 'Close').click();
    await expect(button(page, '1 unfinished copy')).toHaveCount(0);
    expect(await consumeAll(client, 'returned')).toEqual(VALUES.slice(-150));
  } finally {
    client.close();
    await staging.stop();
  }
});
