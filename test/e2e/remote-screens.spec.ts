import type { Page } from '@playwright/test';
import kafkajs, { type Message } from 'kafkajs';
import { connectToApp } from '../support/app-socket.ts';
import { startLargeCluster } from '../support/large-cluster.ts';
import { serve } from '../support/serve.ts';
import { cell, clusterState, open, rowHeader } from './broker-steps.ts';
import { numbered } from './client-steps.ts';
import { expect, test as base } from './fixtures.ts';
import { nextRecord, offsets, openGroup } from './group-steps.ts';
import { connect } from './remote-steps.ts';
import { button, choose, createTopic, goTo, openTab, rowsOf } from './steps.ts';
import { audit } from './tour/audit.ts';

const link = (page: Page, name: string | RegExp) => page.getByRole('link', { name, exact: true });
const dialog = (page: Page) => page.getByRole('dialog');
const linksOf = (page: Page, name: string) => page.getByRole('navigation', { name }).getByRole('link');

interface Staging {
  produce(topic: string, messages: Message[]): Promise<unknown>;
  /** The cluster's own calls, past the connection. */
  app: Awaited<ReturnType<typeof connectToApp>>;
}

/** A second Cordwood cluster, which the window is connected to. */
const test = base.extend<{ staging: Staging }>({
  async staging({ page }, provide) {
    const remote = await serve({ args: ['--ui', '--topic', 'orders:1:3', '--topic', 'audit:3:1'] });
    const producer = new kafkajs.Kafka({
      brokers: remote.bootstrap.split(','),
      logLevel: kafkajs.logLevel.NOTHING,
    }).producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
    const app = await connectToApp(remote.ui!);
    await Promise.all([producer.connect(), connect(page, 'staging', remote.bootstrap)]);
    await provide({
      app,
      produce: (topic, messages) => producer.send({ topic, messages }),
    });
    await producer.disconnect();
    await remote.stop();
  },
});

test('thirty brokers fit the smallest window, and the screen outlasts their going away', async ({ page }) => {
  await using cluster = await startLargeCluster({ topicCount: 500, partitionsEach: 10 });
  await page.setViewportSize({ width: 1024, height: 680 });
  await connect(page, 'production', cluster.bootstrap);
  await expect(clusterState(page)).toHaveText('27 of 30 brokers up');
  const tiles = page.getByRole('region', { name: 'Brokers' }).getByRole('link');
  await expect(tiles).toHaveCount(30);
  await expect(tiles.last()).toBeInViewport({ ratio: 1 });
  await expect(link(page, /^Broker 1061: unreachable/)).toBeVisible();
  await expect(cell(page, 'topic-0000-0', 1001)).toHaveAccessibleName(/: 64 MiB, .*leader$/);
  await expect(cell(page, 'topic-0000-7', 1025)).toBeInViewport({ ratio: 1 });

  await link(page, 'Under-replicated 666').click();
  await page.getByLabel('Filter the placement').fill('0498');
  await page.reload();
  await expect(page.getByRole('rowheader')).toHaveText(
    [2, 3, 4, 5].map((at) => new RegExp(`^topic-0498-${at}`)),
  );
  await goTo(page, 'Offline partitions');
  await expect(page.getByRole('rowheader')).toHaveText([/^topic-0000-4/]);

  cluster.setAway(true);
  await expect(page.getByRole('alert')).toContainText('Cordwood keeps trying');
  await expect(clusterState(page)).toHaveText('Not connected');
  await expect(cell(page, 'topic-0000-4', 1013)).toBeVisible();
  expect(await audit(page, 'outage')).toEqual([]);
  cluster.setAway(false);
  await expect(page.getByRole('alert')).toHaveCount(0);

  await choose(page, 'View', 'Table of brokers');
  await expect(rowsOf(page, 'Brokers').first()).toContainText(`${cluster.bootstrap}eu-west-1a`);
  await link(page, 'Broker 1001').click();
  await link(page, 'Config').click();
  await expect(rowsOf(page, 'Settings').filter({ hasText: 'ssl.key.password' })).toContainText('hidden');
});

test('a missing permission is told where it bites, and the rest works', async ({ page }) => {
  await using cluster = await startLargeCluster({ topicCount: 2, partitionsEach: 3, isRestricted: true });
  await connect(page, 'production', cluster.bootstrap);
  await expect(page.getByRole('note')).toContainText('You lack the Describe permission on the cluster');
  await expect(cell(page, 'topic-0000-0', 1001)).toHaveText(/48,000,000$/);
  await expect(page.getByRole('main')).not.toContainText('0 B');
  await goTo(page, 'topic-0000');
  await openTab(page, 'Config');
  await expect(page.getByRole('heading', { name: 'No permission to read the settings' })).toBeVisible();
  await openTab(page, 'Partitions');
  await expect(rowsOf(page, 'Partitions').first()).toContainText('48000000');
});

test('a locked connection is read, searched and followed, and shows a broker that stops', async ({
  page,
  staging,
}) => {
  await staging.produce('orders', numbered('order-', 30));
  await staging.produce('audit', numbered('entry-', 5, 1));
  await expect(linksOf(page, 'Cluster')).toHaveText([
    /^Brokers/,
    'Broker config',
    /^Consumer groups/,
    'Search',
    /^Topics/,
    /^audit/,
    /^orders/,
  ]);
  await expect(button(page, 'New topic')).toBeDisabled();

  await test.step('records, without what needs files', async () => {
    await goTo(page, 'orders');
    await expect(linksOf(page, 'Topic')).toHaveText(['Records', 'Partitions', 'Consumers', 'Config']);
    await expect(page.getByRole('group', { name: 'Counts' })).toHaveText('about 30 records');
    await rowsOf(page, 'Records').last().click();
    await expect(page.getByRole('group', { name: 'Value text' })).toHaveText('order-29');
    await expect(link(page, 'Show in file')).toHaveCount(0);
    for (const name of ['Produce', 'Edit and resend', 'Delete']) {
      await expect(button(page, name)).toBeDisabled();
    }

    await button(page, 'Live').click();
    await staging.produce('orders', [{ value: 'late-7' }]);
    await expect(rowsOf(page, 'Records').last()).toContainText('late-7');
    await page.getByPlaceholder(/^Filter: /).fill('/-7$/');
    await page.keyboard.press('Enter');
    await expect(rowsOf(page, 'Matches')).toHaveText([/order-7$/, /late-7$/]);
  });

  await test.step('an offline partition is not taken for an empty one', async () => {
    await staging.app['brokers.fault']({ broker: 1, fault: 'stop' });
    await open(page, 'Brokers');
    await expect(clusterState(page)).toHaveText('2 of 3 brokers up');
    await expect(page.getByRole('note')).toHaveText('Sizes leave out what lies on offline brokers.');
    await page.getByRole('link', { name: /^Under-replicated/ }).click();
    await expect(page.getByRole('rowheader')).toHaveText([/^orders-0/]);
    await link(page, 'Offline 1').click();
    await rowHeader(page, 'audit-1').getByRole('link').click();
    await expect(page.getByRole('heading', { name: 'No records in reach' })).toBeVisible();
    await expect(page.getByRole('group', { name: 'Counts' })).toHaveText('no records in reach');

    await staging.app['brokers.fault']({ broker: 1, fault: 'start' });
    await expect(rowsOf(page, 'Records')).toHaveCount(5);
    await expect(page.getByRole('note')).toHaveCount(0);
  });
});

test('an unlocked connection names itself before a change, and shows the change at once', async ({
  page,
  staging,
}) => {
  // More than is ever fetched to count a lag.
  await staging.produce('orders', numbered('order-', 1200));
  await staging.app['groups.setOffsets']({
    group: 'billing',
    offsets: [{ topic: 'orders', partition: 0, offset: 2n }],
  });
  await openGroup(page, 'billing');
  await expect(offsets(page).first()).toContainText('≈ 1,198');
  await expect(page.getByRole('region', { name: 'Lag' })).toContainText('estimated from offsets');
  await expect(nextRecord(page)).toContainText('value order-2');
  await expect(button(page, 'Skip this record')).toBeDisabled();

  await button(page, 'Read-only').click();
  await button(page, 'Unlock').click();
  // A hidden window does not poll, so whatever it shows from here on follows from the change itself.
  await page.evaluate(() => void Object.defineProperty(document, 'hidden', { value: true }));

  async function confirm(label: string) {
    await expect(dialog(page)).toContainText('This changes the cluster staging');
    await button(dialog(page), label).click();
  }

  await test.step('offsets', async () => {
    await button(page, 'Skip this record').click();
    await expect(nextRecord(page)).toContainText('value order-3');
    await button(page, 'Reset offsets').click();
    await confirm('Reset offsets');
    await expect(offsets(page).first()).toContainText('≈ 1,200');
  });

  await test.step('a topic, from its creation to its deletion', async () => {
    await open(page, 'Topics');
    await createTopic(page, 'refunds', 2);
    await button(page, 'Add partitions').click();
    await confirm('Add partitions');
    await expect(rowsOf(page, 'Partitions')).toHaveCount(3);

    await openTab(page, 'Config');
    await page.getByLabel('Filter settings').fill('segment.ms');
    const setting = rowsOf(page, 'Settings').filter({ hasText: /^segment\.ms/ });
    await setting.click();
    await page.getByRole('region', { name: 'Setting' }).getByLabel('Value').fill('2 hours');
    await button(page, 'Save').click();
    await expect(setting).toContainText('7200000');

    await openTab(page, 'Records');
    await button(page, 'Produce').click();
    await dialog(page).getByLabel('Value', { exact: true }).fill('refund-1');
    await confirm('Produce');
    await dialog(page)
      .getByRole('link', { name: /^refunds-\d@0$/ })
      .click();
    await expect(rowsOf(page, 'Records')).toHaveText([/refund-1$/]);

    await button(page, 'Delete').click();
    await confirm('Delete topic');
    await expect(rowsOf(page, 'Topics')).toHaveText([/^audit/, /^orders/]);
  });

  await button(page, 'Clusters: staging').click();
  await page.getByRole('menuitem', { name: 'Local cluster' }).click();
  await expect(page.getByRole('heading', { name: 'No topics yet' })).toBeVisible();
});
