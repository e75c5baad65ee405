import { copyFileSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SEGMENT, UNIQUE_ID, writeLogDirectory } from '../support/log-folders.ts';
import { cordwoodOpen } from '../support/open.ts';
import { numbered, test } from './client-steps.ts';
import { expect } from './fixtures.ts';
import { drop, entry, expectShown, openLink, openPath, sidebar, typePath } from './folder-steps.ts';
import {
  addSampleData,
  batchList,
  button,
  goToFiles,
  openTab,
  produce,
  rowsOf,
  seek,
  selectedField,
  selectedRow,
} from './steps.ts';

const CHANGES = /Produce|Delete|New topic|Add |Reset|Skip|Abort|Move|Stop|Crash|Rebalance/;

test("a running cluster's folder shows its brokers, files, groups and transactions", async ({
  page,
  cordwood,
  clients,
}) => {
  const expectNoChanges = () => expect(page.getByRole('button', { name: CHANGES })).toHaveCount(0);
  await addSampleData(page);
  await clients.begin('till-7', 'payments', numbered('p', 2));
  await openPath(page, cordwood.dataFolder);

  await expect(page.getByRole('region', { name: 'Broker 2' })).toContainText('running or crashed');
  await expectNoChanges();
  await page.getByRole('link', { name: /^first-1 on Broker 2: offsets 0–999,/ }).click();
  await seek(page, '640');
  await expect(selectedField(page)).toContainText('offset 640');
  await expect(button(page, 'Replica: Broker 2')).toBeVisible();
  await expectNoChanges();
  await openTab(page, 'Partitions');
  await expect(rowsOf(page, 'Partitions').nth(2)).toContainText(/first-2.*Broker 0.*2000/);

  await entry(page, 'Consumer groups').click();
  await page.getByRole('link', { name: 'shipping' }).click();
  await expect(rowsOf(page, 'Offsets')).toHaveCount(6);
  await expectNoChanges();
  await rowsOf(page, 'Offsets').nth(2).getByRole('link', { name: '36', exact: true }).click();
  await expect(page.getByText('Partition 2')).toBeVisible();
  await expect(selectedRow(page.getByRole('grid', { name: 'Records' }))).toHaveAccessibleName(/\b2 621 /);

  await entry(page, 'Transactions').click();
  await expect(rowsOf(page, 'Open transactions')).toContainText(['till-7']);
  await expectNoChanges();

  await sidebar(page).getByRole('link', { name: 'Local cluster' }).click();
  await expect(button(page, 'Add broker')).toBeVisible();
});

test('Refresh shows what a running broker has written since', async ({ page, cordwood, clients }) => {
  await clients.createTopic('orders');
  await produce(page, 'orders', [numbered('a', 3)]);
  const viewer = await cordwoodOpen(join(cordwood.dataFolder, 'broker-0'), cordwood.home);
  try {
    const other = await page.context().newPage();
    await other.goto(viewer.ui);
    const replica = other.getByRole('link', { name: /^orders-0 on Broker 0/ });
    await expect(replica).toContainText('0–2');
    await expect(other.getByText('Local cluster')).toHaveCount(0);

    await produce(page, 'orders', [numbered('b', 4)]);
    await clients.createTopic('later');
    await button(other, 'Refresh').click();

    await expect(replica).toContainText('0–6');
    await expect(entry(other, 'later')).toBeVisible();
  } finally {
    await viewer.stop();
  }
});

test('a partition, a lone file and a log directory each open on their files', async ({ page, home }) => {
  const root = writeLogDirectory(join(home, 'копия 副本 #1'), 'node.id=5\n', ['first-3', 'first-12']);

  await openPath(page, join(root, 'first-12'));
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('first');
  await goToFiles(page, 'first-12@2490');
  await expect(selectedField(page)).toContainText('offset 2490');

  await openPath(page, join(root, 'first-3', SEGMENT));
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(SEGMENT);
  await seek(page, '2490');
  await expect(selectedField(page)).toContainText('offset 2490');

  await openPath(page, root);
  await entry(page, 'first').click();
  await openTab(page, 'Files');
  await expect(page.getByText('Partition 3')).toBeVisible();
  await page.reload();
  await expect(batchList(page)).toBeVisible();
  await entry(page, 'Brokers').click();
  await page.getByRole('region', { name: 'Broker 5' }).getByRole('link').click();
  await expect(page.getByText('node.id=5').first()).toBeVisible();
});

test('leftovers and unreadable files are set aside, and the rest is shown', async ({ page, home }) => {
  const deleted = `first-0.${UNIQUE_ID}-delete`;
  const root = writeLogDirectory(join(home, 'copy'), null, ['first-0', deleted]);
  copyFileSync(join(root, 'first-0', SEGMENT), join(root, 'first-0', `${SEGMENT}.swap`));
  symlinkSync(join(root, 'nowhere'), join(root, 'first-0', '00000000000000009999.log'));
  await openPath(page, root);

  await expect(page.getByRole('region', { name: 'copy' })).toContainText('1 replica,');
  await expect(page.getByRole('link', { name: /^first-0 on copy.*offsets 0–/ })).toBeVisible();
  await page.getByRole('link', { name: '1 path' }).click();
  await expect(rowsOf(page, 'Set aside')).toContainText([/^unreadable/, /^\.swap/, /^-delete/]);

  await page.getByRole('link', { name: deleted }).click();
  await expect(page.getByText('A broker would not serve it')).toBeVisible();
  await seek(page, '2490');
  await expect(selectedField(page)).toContainText('offset 2490');
});

test('offsets are read only for the rows in view', async ({ page, home }) => {
  const root = join(home, 'wide');
  for (let partition = 0; partition < 300; partition++) {
    mkdirSync(join(root, `wide-${partition}`), { recursive: true });
    writeFileSync(join(root, `wide-${partition}`, SEGMENT), '');
  }
  const asked = new Set<string>();
  page.on('websocket', (socket) =>
    socket.on('framesent', ({ payload }) => {
      if (payload.includes('folder.offsets')) asked.add(/wide-\d+/.exec(String(payload))![0]);
    }),
  );
  await page.reload();
  await openPath(page, root);

  await expect(page.getByRole('link', { name: /^wide-10 on/ })).toContainText('empty');
  expect(asked).toContain('wide-10');
  expect(asked.size).toBeLessThan(40);
});

test('a wrong path says what was expected, and a recent one says when it has gone', async ({
  page,
  home,
}) => {
  mkdirSync(join(home, 'empty'));
  await typePath(page, join(home, 'empty'));
  await expect(page.getByRole('alert')).toContainText('Expected a segment such as');

  const root = writeLogDirectory(join(home, 'copy'), null, ['first-0']);
  await typePath(page, ` "${root}" `);
  await expectShown(page, root);
  rmSync(root, { recursive: true });
  await button(page, 'Refresh').click();
  await expect(page.getByRole('alert')).toContainText(`${root} does not exist.`);

  await openLink(page).click();
  await expect(page.getByRole('region', { name: 'Recent' }).getByRole('listitem')).toHaveText([
    /no longer there/,
  ]);
  await button(page, `Forget ${root}`).click();
  await expect(page.getByRole('region', { name: 'Recent' })).toHaveCount(0);
});

test('a browser asks for the path of what is dropped on it', async ({ page }) => {
  await expect(button(page, 'Add sample data')).toBeVisible();

  expect(await drop(page, SEGMENT)).toContain('Type its path instead');

  await expect(page.getByLabel('Path', { exact: true })).toBeFocused();
});

test.describe('when the local cluster cannot start', () => {
  test.use({
    home: async ({ home }, provide) => {
      writeLogDirectory(join(home, 'data'), 'node.id=1', ['first-0']);
      await provide(home);
    },
  });

  test('folders open all the same', async ({ page, cordwood }) => {
    await expect(page.getByRole('alert')).toContainText('looks like a Kafka log directory');

    await openPath(page, cordwood.dataFolder);

    await goToFiles(page, 'first-0@2490');
    await expect(selectedField(page)).toContainText('offset 2490');
  });
});
