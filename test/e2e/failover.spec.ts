import type { Page } from '@playwright/test';
import kafkajs from 'kafkajs';
import {
  card,
  cause,
  cell,
  clusterState,
  open,
  pickAction,
  pickFault,
  rejoin,
  rowHeader,
  start,
  timeline,
} from './broker-steps.ts';
import { expect, test } from './fixtures.ts';
import {
  addSampleData,
  batchList,
  button,
  choose,
  clientOf,
  createTopic,
  diskBytes,
  goTo,
  produce,
  seek,
} from './steps.ts';

const records = (count: number) => [
  Array.from({ length: count }, (_, index) => ({ value: `record-${index}` })),
];

async function produceFromWindow(page: Page, topic: string, value: string) {
  await goTo(page, topic);
  await button(page, 'Produce').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Value', { exact: true }).fill(value);
  await button(dialog, 'Produce').click();
  await expect(dialog.getByRole('link', { name: /^Seek offset/ })).toBeVisible();
  await page.keyboard.press('Escape');
  await open(page, 'Brokers');
}

/** Sends one record after another with acks=all. The function that it returns ends that, and counts them. */
async function keepProducing(page: Page, topic: string, clientId: string) {
  await button(page, 'Connect a client').click();
  const brokers = (await page.getByText('All brokers:').getByRole('code').innerText()).split(',');
  await page.keyboard.press('Escape');
  const producer = new kafkajs.Kafka({ clientId, brokers, logLevel: kafkajs.logLevel.NOTHING }).producer({
    createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
    idempotent: true,
  });
  await producer.connect();
  const stopping = new AbortController();
  const sending = (async () => {
    let count = 0;
    while (!stopping.signal.aborted) await producer.send({ topic, messages: [{ value: `${count++}` }] });
    return count;
  })().finally(() => producer.disconnect());
  return () => {
    stopping.abort();
    return sending;
  };
}

test('a leader crashes under a client: a follower takes over, lag grows, and it catches up', async ({
  page,
}) => {
  await createTopic(page, 'orders');
  await open(page, 'Brokers');
  const stopProducing = await keepProducing(page, 'orders', '<b>till</b>\n');
  const old = cell(page, 'orders-0', 0);
  await expect(old).toHaveAccessibleName(/: leader, [1-9][\d,]* \(log end offset\)/);

  await cause(page, 0, 'Crash');
  await expect(clusterState(page)).toHaveText('2 of 3 brokers up');
  await expect(card(page, 0)).toContainText(/down for \d+ s/);
  await expect(cell(page, 'orders-0', 1)).toHaveAccessibleName(/: leader/);
  await expect(rowHeader(page, 'orders-0')).toContainText('1 out of sync');
  await expect(page.getByRole('region', { name: 'Latest events' })).toContainText(
    'Broker 1 took over orders-0 from broker 0 because broker 0 crashed.',
  );

  await expect(old).toHaveAccessibleName(/: offline, \d+ behind/);
  const lag = async () => Number(/(\d+) behind/.exec((await old.getAttribute('aria-label')) ?? '')?.[1]);
  await expect.poll(lag).toBeGreaterThan(await lag());

  await test.step("the new leader's page shows the client, whose id is only ever text", async () => {
    await card(page, 1).getByRole('link').click();
    await expect(page.getByRole('grid', { name: 'Partitions' })).toContainText('leader');
    await expect(page.getByRole('grid', { name: 'Clients' })).toContainText('<b>till</b>\\n');
    await expect(timeline(page)).toContainText('Broker 1 took over orders-0');
    await page.goBack();
  });

  await expect(button(page, 'Restore preferred leaders')).toBeHidden();
  await start(page, 0);
  await expect(button(card(page, 0), 'Faults')).toBeFocused();
  await expect(old).toHaveAccessibleName(/: follower/);
  await expect(clusterState(page)).toHaveText('Running');
  const count = await stopProducing();
  await expect(old).toHaveAccessibleName(
    `orders-0 on broker 0: follower, ${count.toLocaleString('en-US')} (log end offset)`,
  );

  await button(page, 'Restore preferred leaders').click();
  await expect(old).toHaveAccessibleName(/: leader/);
  await expect(button(page, 'Restore preferred leaders')).toBeHidden();
});

test('a returning leader truncates what only it had, and its open files follow', async ({ page }) => {
  await createTopic(page, 'notes');
  await produce(page, 'notes', records(1));
  await open(page, 'Brokers');

  const files = await page.context().newPage();
  await files.goto(new URL((await cell(page, 'notes-0', 0).getAttribute('href')) ?? '', page.url()).href);

  // A tab in the background draws one frame a second, and each click waits for two.
  await page.bringToFront();
  await cause(page, 0, 'Isolate');
  await produceFromWindow(page, 'notes', 'lost');
  await produceFromWindow(page, 'notes', 'lost too');

  await files.bringToFront();
  const pending = batchList(files).getByRole('row', { name: 'pending' });
  await expect(files.getByText('2 not yet replicated')).toBeVisible();
  await expect(pending).toHaveCount(2);
  await seek(files, '9');
  await expect(files.getByRole('alert')).toContainText('The last offset is 2.');
  await expect(files.getByRole('link', { name: 'Seek the last record, 2' })).toBeVisible();
  await files.goBack();
  await pending.last().click();
  await files.getByRole('treeitem', { name: /^offset 2/ }).click();
  await expect(files.getByRole('region', { name: 'Selection' })).toContainText('lost too');

  await page.bringToFront();
  await cause(page, 0, 'Crash');
  await expect(files.getByText('Broker 0 is down.')).toBeVisible();
  await produceFromWindow(page, 'notes', 'kept');

  await test.step('nothing is claimed about the replication of a log that nobody serves', async () => {
    await files.bringToFront();
    await expect(files.getByRole('contentinfo')).toContainText('log end 3');
    await expect(files.getByRole('contentinfo')).not.toContainText('high watermark');
    await expect(batchList(files).getByRole('row')).toHaveCount(4);
    await expect(pending).toHaveCount(0);
    await expect(files.getByText('not yet replicated')).toBeHidden();
    await page.bringToFront();
  });

  await rejoin(page, 0);
  await start(page, 0);

  await page.getByRole('link', { name: 'Timeline' }).click();
  await choose(page, 'Show', 'Truncations');
  await expect(timeline(page).getByRole('listitem')).toHaveText([
    /Broker 0 truncated notes-0 to offset 1, removing 2 records/,
  ]);

  await files.bringToFront();
  await expect(button(files, 'Replica: Broker 0, follower')).toBeVisible();
  await expect(batchList(files).getByRole('row')).toHaveCount(3);
  await expect(pending).toHaveCount(0);
  await expect(files.getByRole('main')).not.toContainText('lost');
  // The two batches that are left have 76 and 72 bytes.
  await expect(diskBytes(files).locator('[role=gridcell][data-byte]')).toHaveCount(148);
  await batchList(files).getByRole('row').last().click();
  await expect(files.getByRole('treeitem', { name: /^offset 1/ })).toContainText('kept');
});

test('with every broker down, placement and files still show, and an election can be forced', async ({
  page,
}) => {
  await createTopic(page, 'orders');
  await produce(page, 'orders', records(2));
  await open(page, 'Brokers');
  await cause(page, 0, 'Stop');
  // This client is given the address that the window shows now.
  await produce(page, 'orders', records(3));
  await cause(page, 2, 'Crash');
  await cause(page, 1, 'Crash');
  await expect(clusterState(page)).toHaveText('All brokers down');
  await expect(rowHeader(page, 'orders-0')).toContainText('offline');

  await cell(page, 'orders-0', 1).click();
  await expect(batchList(page)).toContainText('2–4');
  await expect(batchList(page)).not.toContainText('pending');
  await choose(page, 'Replica', 'Broker 0, offline');
  await expect(page.getByText('These are its files as it left them, 3 records behind.')).toBeVisible();
  await expect(batchList(page).getByRole('row')).toHaveCount(2);
  await open(page, 'Topics');
  await expect(page.getByRole('row', { name: /^orders/ })).toContainText('1 offline');

  await open(page, 'Brokers');
  await start(page, 0);
  await expect(cell(page, 'orders-0', 0)).toHaveAccessibleName(/: out of sync, 3 behind/);
  await pickAction(page, 'orders-0', 'Force an election');
  await expect(page.getByRole('dialog')).toContainText(
    '3 records will be lost, acknowledged or not (offsets 2–4)',
  );
  await expect(page.getByRole('dialog')).toContainText('To lose nothing, start broker 1 instead.');
  await button(page, 'Force the election').click();
  await expect(cell(page, 'orders-0', 0)).toHaveAccessibleName(/: leader, 2 \(log end offset\)$/);
});

test('sample data is offered only while a broker can take it', async ({ page }) => {
  for (const broker of [0, 1, 2]) await cause(page, broker, 'Stop');
  await expect(page.getByText('Every broker is down.')).toBeVisible();
  await expect(button(page, 'Add sample data')).toBeHidden();
  await start(page, 1);
  await addSampleData(page);
});

test('a replica is moved by keyboard, and a move that waits is cancelled', async ({ page }) => {
  await createTopic(page, 'orders', 1, 2);
  await produce(page, 'orders', records(3));
  await open(page, 'Brokers');
  await cause(page, 2, 'Isolate');
  const dialog = page.getByRole('dialog');

  await cell(page, 'orders-0', 1).focus();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('row').last()).toHaveAccessibleName(/0 1 0 2 \d+ B$/);
  await expect(dialog).toContainText('Broker 2 is isolated');
  await button(dialog, 'Move').press('Enter');
  await expect(cell(page, 'orders-0', 2)).toHaveAccessibleName(/: adding, 3 behind/);
  await expect(cell(page, 'orders-0', 1)).toHaveAccessibleName(/: follower, removing/);

  await pickAction(page, 'orders-0', 'Cancel the move');
  await expect(cell(page, 'orders-0', 2)).toBeHidden();
  await rejoin(page, 2);

  await button(page, 'Actions for orders-0').press('Enter');
  await expect(page.getByRole('menuitem', { name: /^Move replicas/ })).toBeFocused();
  await page.keyboard.press('Enter');
  await dialog.getByRole('checkbox', { name: 'Broker 0' }).press('Space');
  await expect(dialog).toContainText('1 partition will have fewer replicas');
  await dialog.getByRole('checkbox', { name: 'Broker 2' }).press('Space');
  await button(dialog, 'Move').press('Enter');
  await expect(cell(page, 'orders-0', 2)).toHaveAccessibleName(/: follower, 3 \(log end offset\)$/);
  await expect(cell(page, 'orders-0', 1)).toHaveAccessibleName(/: leader/);
  await expect(cell(page, 'orders-0', 0)).toBeHidden();
  await expect(button(page, 'Actions for orders-0')).toBeFocused();
});

test('an open move follows the removal of its broker, and the deletion of its topic', async ({ page }) => {
  await createTopic(page, 'other', 1, 1);
  await open(page, 'Brokers');
  await createTopic(page, 'orders', 1, 1);
  await open(page, 'Brokers');
  const dialog = page.getByRole('dialog');
  await pickAction(page, 'orders-0', 'Move replicas');
  await dialog.getByRole('checkbox', { name: 'Broker 1' }).check();
  await dialog.getByRole('checkbox', { name: 'Broker 2' }).check();
  await expect(dialog).toContainText('2 new replicas');

  const second = await page.context().newPage();
  await second.goto(page.url());
  await pickFault(second, 2, 'Remove');
  await button(second, 'Remove broker').click();
  await expect(card(second, 2)).toBeHidden();
  await second.close();
  await expect(dialog).toContainText('1 new replica,');
  await expect(dialog).not.toContainText('Broker 2');

  const admin = (await clientOf(page)).admin();
  await admin.connect();
  await admin.deleteTopics({ topics: ['orders'] }).finally(() => admin.disconnect());
  await expect(dialog.getByRole('alert')).toContainText('orders');
  await expect(button(dialog, 'Move')).toBeHidden();
  await button(dialog, 'Close').click();
  await expect(dialog).toBeHidden();
});

test('a broker is added, given replicas, and another drained and removed', async ({ page }) => {
  await createTopic(page, 'orders', 3);
  await open(page, 'Brokers');
  const dialog = page.getByRole('dialog');
  await pickFault(page, 1, 'Remove');
  await expect(dialog).toContainText('3 partitions will have fewer replicas');
  await button(dialog, 'Cancel').click();

  await button(page, 'Add broker').click();
  await expect(card(page, 3)).toBeVisible();
  await button(page, 'Rebalance').click();
  await expect(dialog).toContainText('2 partitions, 2 new replicas, 0 B to copy');
  await button(dialog, 'Start the moves').click();
  await expect(cell(page, 'orders-1', 3)).toHaveAccessibleName(/: follower/);
  await expect(cell(page, 'orders-2', 1)).toBeHidden();

  await pickFault(page, 1, 'Remove');
  await expect(dialog).toContainText('It cannot be removed yet, because it holds 2 replicas.');
  await button(dialog, 'Move its replicas off').click();
  await button(dialog, 'Remove broker').click();
  await expect(page.getByRole('columnheader', { name: /^Broker/ })).toHaveText([
    'Broker 0',
    'Broker 2',
    'Broker 3',
  ]);

  await pickFault(page, 3, 'Add latency');
  const latency = dialog.getByLabel('Latency in milliseconds');
  await latency.fill('soon');
  await expect(latency).toHaveAccessibleDescription(/whole number from 0 to 60,000/);
  await latency.fill('20');
  await page.keyboard.press('Enter');
  await expect(card(page, 3)).toContainText('+20 ms');
  await card(page, 3).getByRole('link').click();
  await expect(page.getByRole('grid', { name: 'Partitions' }).getByRole('link')).toHaveCount(3);
});
