/** The three jobs that Cordwood is for, each from start to finish with the keyboard alone, in the smallest window. */
import fs from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import {
  batchAt,
  flip,
  KRAFT_PROPERTIES,
  named,
  PARTITION_METADATA,
  writeFiles,
} from '../inspect/stored-logs.ts';
import { card, cell, clusterState } from './broker-steps.ts';
import { test } from './client-steps.ts';
import { expect } from './fixtures.ts';
import { enter, expectFocusOnScreen, pick, tabTo, use } from './keyboard.ts';
import {
  batchList,
  button,
  diskBytes,
  fieldTree,
  goTo,
  produce,
  rowsOf,
  seekStep,
  selectedBytes,
  selectedField,
  selectedRow,
} from './steps.ts';
import { audit, SMALLEST } from './tour/audit.ts';

const link = (page: Page, name: string | RegExp) => page.getByRole('link', { name, exact: true });
const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });

test.describe.configure({ mode: 'parallel', timeout: 240_000 });
test.use({ viewport: SMALLEST });

test('a developer finds a missing record, rewinds the group, crashes the leader and restores a snapshot', async ({
  page,
  clients,
}) => {
  const dialog = page.getByRole('dialog');
  await use(button(page, 'New topic'), 'ControlOrMeta+k', 'Escape');
  await expect(button(page, 'New topic')).toBeFocused();
  await page.keyboard.press('Enter');
  await enter(field(page, 'Name'), 'orders');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('orders');
  await expectFocusOnScreen(page);

  await produce(page, 'orders', [[{ key: 'order-1', value: 'paid' }]]);
  await (await clients.begin('checkout', 'orders', [{ key: 'order-2', value: 'missing' }])).abort();
  await produce(page, 'orders', [[{ key: 'order-3', value: 'shipped' }]]);
  const service = await clients.consume('orders', { groupId: 'billing' });
  await expect.poll(() => service.values).toEqual(['paid', 'shipped']);

  await test.step('the record was aborted', async () => {
    await goTo(page, 'Search');
    await enter(page.getByPlaceholder(/^Filter: text/), 'key:order-2');
    await expect(rowsOf(page, 'Matches')).toHaveText([/missing.*aborted/]);
    await use(page.getByRole('grid', { name: 'Matches' }), 'ArrowDown');
    await expect(page.getByRole('region', { name: 'Record' })).toContainText(
      /transaction was aborted.*Passed by billing/,
    );
  });

  await test.step('a snapshot is saved', async () => {
    await expect.poll(() => clients.committed('billing', 'orders')).toEqual([4]);
    await service.consumer.disconnect();
    await goTo(page, 'Snapshots');
    await use(button(page, 'Save snapshot'));
    await enter(field(page, 'Name'), 'bug');
    await expect(page.getByText('Saved bug.')).toBeVisible();
  });

  await test.step('the group is rewound', async () => {
    await goTo(page, 'billing');
    await use(button(page, 'Reset offsets'));
    await expect(dialog).toContainText('reads 4 offsets again');
    await use(button(dialog, 'Reset offsets'));
    await expect(dialog).toBeHidden();
    await expectFocusOnScreen(page);
    await goTo(page, 'Events');
    await expect(
      page.getByText('Group "billing" had its offsets reset in 1 partition.').first(),
    ).toBeVisible();
  });

  await test.step('the service reads everything again, from a new leader', async () => {
    await goTo(page, 'Brokers');
    await expect(cell(page, 'orders-0', 0)).toHaveAccessibleName(/: leader/);
    await pick(button(card(page, 0), 'Faults'), 'Crash');
    await expect(cell(page, 'orders-0', 1)).toHaveAccessibleName(/: leader/);
    await produce(page, 'orders', [[{ key: 'order-4', value: 'late' }]]);
    const { consumer, values } = await clients.consume('orders', { groupId: 'billing' });
    await expect.poll(() => values).toEqual(['paid', 'shipped', 'late']);
    await consumer.disconnect();
    await use(button(card(page, 0), 'Start'));
    await expect(clusterState(page)).toHaveText('Running');
  });

  await test.step('the snapshot takes it all back', async () => {
    await goTo(page, 'Snapshots');
    await use(button(page, 'Restore bug'));
    await use(button(dialog, 'Restore'));
    await expect(page.getByText('Restored bug.')).toBeVisible();
    await goTo(page, 'orders');
    await expect(rowsOf(page, 'Records')).toHaveText([/paid/, /shipped/]);
  });
});

test('an operator finds damage and divergence in two brokers, and rescues the records', async ({
  page,
  home,
}) => {
  const root = join(home, 'copied brokers');
  const log = [0, 2, 4, 6, 8].map((offset) => batchAt(offset, 2));
  for (const [broker, batches] of [log, [...log.slice(0, 4), batchAt(8, 2, { epoch: 1 })]].entries()) {
    writeFiles(join(root, `broker-${broker}`), {
      'meta.properties': KRAFT_PROPERTIES.replace('id=1', `id=${broker}`),
      '.DS_Store': '',
      'orders-0/partition.metadata': PARTITION_METADATA,
      [`orders-0/${named(0)}`]:
        broker === 0 ? batches : [...batches, batchAt(10, 1, { epoch: 1 }).subarray(0, 80)],
      [`orders-0/${named(0, 'index')}`]: '',
      [`orders-0/${named(0, 'timeindex')}`]: '',
    });
  }
  const [file, position] = [`broker-0/orders-0/${named(0)}`, log[0]!.length];
  flip(join(root, file), position + 100);

  await expect(page.getByRole('heading', { name: 'No topics yet' })).toBeVisible();
  await goTo(page, 'Open Kafka files');
  await enter(field(page, 'Path'), root);
  await use(link(page, 'Health'));
  await expect(page.getByText('1 error, 1 warning and 2 notes')).toBeVisible();
  const finding = page.getByRole('group', { name: 'Bad checksum' });
  await expect(finding).toContainText('Offsets 2 to 3 cannot be read');
  await use(finding.getByRole('link', { name: `${file} at byte ${position}` }));
  await expect(selectedBytes(diskBytes(page)).first()).toHaveAttribute('data-byte', `${position}`);
  await expectFocusOnScreen(page);
  expect(await audit(page, 'damaged batch')).toEqual([]);

  await use(link(page, 'Files'), 'ArrowLeft', 'Enter');
  await expect(page.getByText('Read from broker-1/orders-0, the replica with the newest')).toBeVisible();

  await goTo(page, 'Health');
  await use(link(page, 'Findings'), 'ArrowRight', 'Enter');
  await use(button(page, 'Compare'));
  await expect(page.getByRole('group', { name: 'orders-0 at offset 8' })).toContainText('leader epoch 1');
  await expect(button(page, 'Compare')).toBeFocused();
  expect(await audit(page, 'divergence')).toEqual([]);

  await use(link(page, 'Compare replicas'), 'ArrowRight', 'Enter');
  await expect(page.getByLabel('Partition folder')).toHaveValue('broker-0/orders-0');
  await enter(field(page, 'New folder'), join(root, 'inside'));
  await expect(page.getByRole('alert')).toContainText('which is only read');
  await enter(field(page, 'New folder'), join(home, 'rescued'));
  await expect(page.getByRole('group', { name: 'orders-0' })).toContainText(
    `${file} at byte ${position}Lost offsets 2 to 3`,
  );
  expect(fs.readFileSync(join(home, 'rescued/orders-0', named(0)))).toEqual(
    Buffer.concat(log.toSpliced(1, 1)),
  );
  expect(await audit(page, 'rescued')).toEqual([]);

  await use(button(page, 'Open it'));
  await expect(page.getByRole('heading', { level: 1 })).not.toHaveText('Health');
  await goTo(page, 'Health');
  await expect(page.getByRole('heading', { name: 'Nothing is wrong' })).toBeVisible();
});

test('a learner sees segments, the sparse index, partitions and replicas in the sample data', async ({
  page,
}) => {
  await use(button(page, 'Add sample data'));
  await expect(selectedField(page)).toContainText('offset 2490', { timeout: 60_000 });
  await expectFocusOnScreen(page);

  await test.step('offset 2490 is in segment 0, after the entry [2487, 49111]', async () => {
    await expect(seekStep(page, 1)).toContainText('00000000000000000000.log');
    await expect(seekStep(page, 2)).toContainText('offset 2487 → position 49111');
    await expect(seekStep(page, 3)).toContainText('Skipped 232 bytes to reach batch 3');
    await expect(seekStep(page, 3)).toContainText('2490 msg-2490');
    await expect(batchList(page).getByRole('row', { name: /^49111 / })).toContainText('indexed');
    await expect(batchList(page).getByRole('row', { name: /^49251 / })).toContainText('scanned');
    await expect(selectedRow(batchList(page))).toHaveAccessibleName('49343 2490–2494 found');
    await expect(page.getByRole('contentinfo')).toContainText('selected bytes 49404–49418');
    await use(button(page, 'How step 2 works'));
    await expect(page.getByRole('dialog')).toContainText('offset 2487 is below');
    await page.keyboard.press('Escape');
    await expect(button(page, 'How step 2 works')).toBeFocused();
  });

  await test.step('the index leads to a batch, and that to its fields and bytes', async () => {
    await use(link(page, '.index 24 entries'));
    const entries = page.getByRole('grid', { name: /^Entries/ });
    await expect(selectedRow(entries)).toContainText('49111');
    await use(entries);
    await expect(selectedRow(batchList(page))).toContainText('2483–2487');
    await page.keyboard.press('F6');
    await expect(batchList(page)).toBeFocused();
    await use(fieldTree(page), 'Home');
    await expect(selectedField(page)).toHaveAccessibleName('baseOffset 2483');
    await tabTo(diskBytes(page));
    await expect(selectedBytes(diskBytes(page))).toHaveCount(8);
  });

  await test.step('a later offset is in another segment, and has a route of its own', async () => {
    for (let pane = 0; pane < 3; pane++) await page.keyboard.press('Shift+F6');
    await enter(field(page, 'Offset to seek'), '5377');
    await expect(seekStep(page, 1)).toContainText('00000000000000005377.log');
    await page.reload();
    await expect(selectedField(page)).toContainText('offset 5377');
    await page.goBack();
    await expect(field(page, 'Offset to seek')).toHaveValue('2490');
  });

  await test.step("each partition has its own leader, and a follower's files hold the same", async () => {
    await goTo(page, 'Brokers');
    await use(page.getByRole('button', { name: /^first 3 partitions/ }), 'ArrowDown', 'ArrowDown');
    await expect(cell(page, 'first-1', 1)).toHaveAccessibleName(/: leader, 1,000/);
    await use(cell(page, 'first-1', 2));
    await expect(page.getByRole('contentinfo')).toContainText(/broker-2.first-1.*1000/);
  });
});
