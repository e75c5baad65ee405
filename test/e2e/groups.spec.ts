import { ConsumerGroupHeartbeatApi } from '../../src/main/protocol/generated/consumer-group-heartbeat.ts';
import { cause, open, start, timeline } from './broker-steps.ts';
import { numbered, test } from './client-steps.ts';
import { expect } from './fixtures.ts';
import { commitOverWire, coordinatorOf, fact, nextRecord, offsets, openGroup } from './group-steps.ts';
import { button, choose, goTo, openTab, produce, rowsOf, selectedRow } from './steps.ts';

test('a group shows its members, their partitions, and why it rebalanced', async ({ page, clients }) => {
  await clients.createTopic('orders', 2);
  await open(page, 'Consumer groups');
  await expect(page.getByRole('button', { name: 'Copy the command' })).toContainText(
    /-G my-group .* orders$/,
  );

  await produce(page, 'orders', [numbered('a', 3), numbered('b', 2, 1)]);
  await clients.consume('orders', { groupId: 'billing' }, 'first');
  await expect(rowsOf(page, 'Groups')).toHaveAccessibleName('billing Stable Classic 1 orders 0');
  await goTo(page, 'billing');
  await expect(fact(page, 'Assignor')).toHaveText('RoundRobinAssigner');
  await expect(fact(page, 'Generation')).toHaveText('1');
  await expect(offsets(page).first()).toHaveAccessibleName(/^orders ?-0 first …\w+ 3 3 0 0 s \d+ s ago$/);

  await openTab(page, 'Members');
  await expect(rowsOf(page, 'Members')).toHaveAccessibleName(/^first …\w+ orders 0–1 leader$/);
  await clients.consume('orders', { groupId: 'billing' }, 'second');
  await expect(rowsOf(page, 'Members')).toHaveText([
    /^first …\w+orders [01] leader$/,
    /^second …\w+orders [01] $/,
  ]);
  await rowsOf(page, 'Members').last().click();
  await expect(fact(page, 'Member id')).toHaveText(/^second-/);

  await openTab(page, 'Rebalances');
  await expect(timeline(page)).toContainText(/second.* joined/);
  await open(page, 'Events');
  await choose(page, 'Show', 'Groups and rebalances');
  await timeline(page).getByRole('link', { name: 'Show group' }).first().click();

  await openTab(page, 'Config');
  await expect(page.getByRole('grid', { name: 'Settings' })).toContainText('consumer.session.timeout.ms');
  await expect(page.getByText('This group is classic')).toBeVisible();
  await openTab(page, 'Offsets');
  await fact(page, 'Coordinator').getByRole('link', { name: '__consumer_offsets-' }).click();
  await expect(page.getByRole('grid', { name: 'Batches' })).toBeVisible();
});

test('a KIP-848 rebalance names the member that it waits for', async ({ page, clients }) => {
  await clients.createTopic('orders', 2);
  const wire = await coordinatorOf(await clients.wires(), 'search');
  const join = async (memberId: string) => {
    const request = {
      groupId: 'search',
      memberId,
      memberEpoch: 0,
      rebalanceTimeoutMs: 60_000,
      subscribedTopicNames: ['orders'],
      topicPartitions: [],
    };
    await expect
      .poll(async () => (await wire.request(ConsumerGroupHeartbeatApi, 1, request)).errorCode)
      .toBe(0);
  };
  await join('fast-asleep');
  await openGroup(page, 'search');
  await expect(fact(page, 'Protocol')).toHaveText('KIP-848');
  await expect(page.getByRole('region', { name: 'Lag' })).toContainText('Lag: nothing is committed');
  await expect(nextRecord(page)).toContainText('Nothing is committed for orders-0');

  await join('newcomer');
  await expect(page.getByText('Reconciling', { exact: true })).toBeVisible();
  await page.getByRole('link', { name: 'wire-client …asleep' }).click();
  await expect(rowsOf(page, 'Members').filter({ hasText: 'orders 0–1' })).toContainText('awaited');
});

test('lag is counted in records and in time, and leads to the next record', async ({ page, clients }) => {
  await clients.createTopic('orders', 2);
  const timestamp = `${Date.now() - 3.5 * 3_600_000}`;
  await produce(page, 'orders', [
    numbered('a', 5).map((message) => ({ ...message, timestamp })),
    numbered('b', 9, 1),
  ]);
  await clients.commit('billing', 'orders', [2, 1]);

  await goTo(page, 'orders');
  await openTab(page, 'Consumers');
  await expect(rowsOf(page, 'Groups')).toHaveAccessibleName('billing Empty Classic 0 orders 11');
  await expect(offsets(page).first()).toHaveAccessibleName(/ 2 5 3 3 h /);

  await openGroup(page, 'billing');
  await produce(page, 'orders', [numbered('c', 4, 1)]);
  await expect(page.getByRole('img', { name: /^Lag over the last/ })).toHaveAccessibleName(
    /at most 15 records/,
  );
  await choose(page, 'Order', 'Most lag first');
  await expect(nextRecord(page)).toContainText(/offset 1 of orders-1.*value b1/);
  const listed = selectedRow(page.getByRole('grid', { name: 'Records' }));
  await offsets(page).last().getByRole('link', { name: '3', exact: true }).click();
  await expect(listed).toHaveAccessibleName(/\b2 .* a2$/);

  await page.goBack();
  await page.getByRole('grid', { name: 'Offsets' }).focus();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(listed).toHaveAccessibleName(/\b1 .* b1$/);
});

test('any id stays text, survives a reload, and fits the window', async ({ page, clients }) => {
  await clients.createTopic('orders');
  const wires = await clients.wires();
  const shownAs = new Map([
    ['', 'empty'],
    ['<img src=x>/#?%2F%🪵\u202e', '<img src=x>/#?%2F%🪵\\u{202e}'],
    ['x'.repeat(32_000), `${'x'.repeat(240)}…`],
  ]);
  for (const id of shownAs.keys()) await commitOverWire(wires, id, 'orders', [0]);

  for (const [index, [id, shown]] of [...shownAs].entries()) {
    await open(page, 'Consumer groups');
    await rowsOf(page, 'Groups')
      .nth(index)
      .getByRole('link')
      .click({ position: { x: 4, y: 4 } });
    await page.reload();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(shown);
    await expect(button(page, 'Copy the group id')).toBeInViewport({ ratio: 1 });
    await button(page, 'Copy the group id').click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(id);
  }
});

test('thousands of groups are paged, filtered and ranked', async ({ page, clients }) => {
  await clients.createTopic('orders');
  await produce(page, 'orders', [numbered('a', 5)]);
  const wires = await clients.wires();
  await commitOverWire(wires, 'group-1234', 'orders', [1]);
  const ids = Array.from({ length: 2000 }, (_, index) => `group-${1000 + index}`);
  await Promise.all(ids.map((id) => commitOverWire(wires, id, 'orders', [id === 'group-1234' ? 1 : 4])));

  await open(page, 'Consumer groups');
  const grid = page.getByRole('grid', { name: 'Groups' });
  await expect(grid).toHaveAttribute('aria-rowcount', '2001');
  await grid.press('End');
  await expect(selectedRow(grid)).toContainText('group-2999');
  await choose(page, 'Order', 'Most lag first');
  await grid.press('Home');
  await expect(selectedRow(grid)).toHaveAccessibleName(/^group-1234 .* 4$/);
  await page.getByLabel('Filter groups').fill('P-250');
  await expect(rowsOf(page, 'Groups')).toHaveCount(10);
  await page.getByLabel('Filter groups').fill('nobody');
  await expect(page.getByRole('heading', { name: 'No group matches' })).toBeVisible();
});

test('groups without a coordinator are said to be missing, and come back', async ({ page, clients }) => {
  await clients.createTopic('orders');
  await commitOverWire(await clients.wires(), 'billing', 'orders', [0]);
  for (const broker of [0, 1, 2]) await cause(page, broker, 'Stop');
  await open(page, 'Consumer groups');
  await expect(page.getByText(/Some groups may be missing here/)).toBeVisible();
  await page.evaluate(() => (location.hash = '/topics/orders/consumers'));
  await expect(page.getByRole('heading', { name: 'orders' })).toBeVisible();
  await expect(page.getByRole('heading', { name: 'No groups in reach' })).toBeVisible();
  await page.evaluate(() => (location.hash = '/groups/billing'));
  await expect(page.getByRole('alert')).toContainText('has no coordinator');

  await open(page, 'Brokers');
  for (const broker of [0, 1, 2]) await start(page, broker);
  await openGroup(page, 'billing');
  await expect(offsets(page)).toHaveCount(1);
});

test('internal topics stay out of the way, and warn before they go', async ({ page, clients }) => {
  await coordinatorOf(await clients.wires(), 'billing');
  await open(page, 'Topics');
  const showInternal = page.getByLabel('Show internal topics');
  await expect(showInternal).toBeVisible();
  await expect(page.getByRole('heading', { name: 'No topics yet' })).toBeVisible();
  await expect(page.getByRole('link', { name: 'Topics 0' })).toBeVisible();

  await clients.createTopic('orders');
  await open(page, 'Brokers');
  await expect(page.getByRole('table', { name: 'Placement' }).getByRole('row')).toHaveText([
    /^Partition/,
    /^orders1 partition/,
    /^orders-0/,
    /^__consumer_offsetsinternal/,
  ]);

  await open(page, 'Topics');
  await showInternal.check();
  await page.getByRole('link', { name: '__consumer_offsets' }).click();
  await button(page, 'Delete').click();
  await expect(page.getByRole('dialog')).toContainText('Every consumer group loses');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('button', { name: /Produce|Add partitions/ })).toHaveCount(0);
});
