import type { Page } from '@playwright/test';
import kafkajs, { type Message } from 'kafkajs';
import { numbered, test } from './client-steps.ts';
import { expect } from './fixtures.ts';
import { entry, openPath } from './folder-steps.ts';
import { button, choose, clientOf, goTo, produce, rowsOf, selectedField, selectedRow } from './steps.ts';

const COUNT = 3000;
const FIRST_TIME = Date.parse('2024-05-06T10:00:00Z');

const list = (page: Page) => page.getByRole('grid', { name: 'Records' });
const rows = (page: Page) => rowsOf(page, 'Records');
const order = (page: Page, id: number) => rows(page).filter({ hasText: new RegExp(`order-${id}\\b`) });
const note = (page: Page, text: string) => page.getByRole('note').filter({ hasText: text });

/** A second apart, dealt to three partitions in turn. */
const orders: Message[] = Array.from({ length: COUNT }, (_, id) => ({
  partition: id % 3,
  timestamp: `${FIRST_TIME + 1000 * id}`,
  key: `order-${id}`,
  value: JSON.stringify({ customer: { city: id % 2 ? 'Lyon' : 'Oslo' } }),
}));

async function startFrom(page: Page, field: RegExp, text: string) {
  await page.getByRole('button', { name: /^From / }).click();
  await page.getByRole('dialog').getByLabel(field).fill(text);
  await page.keyboard.press('Enter');
}

test('records are browsed from any start, in the cluster and in its folder', async ({
  page,
  clients,
  cordwood,
}) => {
  await clients.createTopic('orders', 3, { 'retention.ms': '-1' });
  await produce(page, 'orders', [orders]);
  await clients.commit('billing', 'orders', [500, 501, 900]);
  await goTo(page, 'orders');

  await test.step('partitions are merged by time, and the keys and the scrollbar span them all', async () => {
    await expect(rows(page).last()).toContainText('order-2999');
    await expect(rows(page).nth(-2)).toContainText('order-2998');
    await list(page).press('Home');
    await expect(rows(page).first()).toContainText('order-0');
    await rows(page).first().click();
    await page.keyboard.press('ArrowDown');
    await expect(page.getByRole('region', { name: 'Record', exact: true })).toContainText('orders-1 @ 0');
    await list(page).locator('.scrollbar').click();
    await expect(rows(page).nth(3)).toContainText(/order-1(49|50)\d/);
    await list(page).press('End');
    await expect(rows(page).last()).toContainText('order-2999');
  });

  await test.step("a time, a bar of the histogram and a group's position", async () => {
    await startFrom(page, /^Time/, 'noon');
    await expect(page.getByRole('alert')).toContainText('"noon" is not a time');
    await page.getByRole('dialog').getByLabel(/^Time/).fill('2024-05-06 10:10:00');
    await page.keyboard.press('Enter');
    await expect(rows(page).nth(3)).toContainText('10:10:00.000order-600');
    await page.locator('.histogram').click();
    await expect(rows(page).nth(3)).toContainText(/order-1[45]\d\d/);

    await page.getByRole('button', { name: /^From / }).click();
    await button(page, 'billing').click();
    await expect(order(page, 1500)).toHaveAttribute('data-flag', 'billing is here');
    await expect(list(page).locator('[data-flag]')).toContainText(['order-1500', 'order-1504']);
  });

  await test.step('times are shown and read in the chosen zone', async () => {
    const devTools = await page.context().newCDPSession(page);
    await devTools.send('Emulation.setTimezoneOverride', { timezoneId: 'Asia/Kolkata' });
    await choose(page, 'Time zone', 'Local');
    await startFrom(page, /^Time/, '2024-05-06 15:35');
    await expect(rows(page).nth(3)).toContainText('15:35:00.000order-300');
  });

  await test.step('the palette selects a record, which links to its bytes and back', async () => {
    await goTo(page, 'orders-2@490');
    await expect(selectedRow(list(page))).toContainText('order-1472');
    await page.getByRole('link', { name: 'Show in file' }).click();
    await expect(selectedField(page)).toContainText('offset 490');
    await page.goBack();
    await expect(selectedRow(list(page))).toContainText('order-1472');
  });

  await test.step('a click, Shift and Ctrl pick records', async () => {
    await order(page, 1481).click({ modifiers: ['Shift'] });
    await order(page, 1475).click({ modifiers: ['ControlOrMeta'] });
    await expect(page.getByRole('group', { name: 'Picked records' })).toContainText('3 picked');
    await page.keyboard.press('Escape');
  });

  await test.step('a field becomes a column, and is remembered', async () => {
    await button(page, 'Columns').click();
    await page.getByLabel('value.customer.city').check();
    await page.reload();
    await expect(order(page, 1481).getByRole('gridcell', { name: '"Lyon"', exact: true })).toBeVisible();
    await startFrom(page, /^Offset/, '5,000');
    await expect(note(page, 'Offset 5000')).toContainText(
      'past the end of the log: the next record will get offset 1000',
    );
  });

  await test.step('an opened folder is browsed alike, and only read', async () => {
    const producer = (await clientOf(page)).producer({
      createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
    });
    await producer.connect();
    await openPath(page, cordwood.dataFolder);
    await entry(page, 'orders').click();
    await expect(rows(page).last()).toContainText('order-2999"Lyon"');
    await goTo(page, 'orders-1@7');
    await expect(selectedRow(list(page))).toContainText('order-22');
    await expect(page.getByRole('button', { name: /Produce|Generate|resend|Import/ })).toHaveCount(0);

    await button(page, 'Live').click();
    await expect(rows(page).last()).toContainText('order-2998');
    await producer.send({ topic: 'orders', messages: [{ partition: 1, value: 'appended' }] });
    await expect(rows(page).last()).toContainText('appended');
    await producer.disconnect();
  });
});

test('the list follows new records and the outcomes of transactions', async ({ page, clients }) => {
  await clients.createTopic('payments');
  await goTo(page, 'payments');

  await test.step('an empty topic fills by itself', async () => {
    await expect(page.getByRole('heading', { name: 'No records in payments' })).toBeVisible();
    await produce(page, 'payments', [['old', 'new'].map((value) => ({ key: 'card', value }))]);
    await expect(rows(page)).toContainText(['old', 'new']);
    await page.getByLabel('Latest per key').check();
    await expect(page.getByRole('rowgroup').getByRole('row')).toContainText(['new']);
    await expect(page.getByRole('rowgroup').getByRole('row')).toHaveCount(1);
    await page.goBack();
  });

  await test.step('an open transaction holds readers back until it is aborted', async () => {
    const transaction = await clients.begin('till', 'payments', [{ value: 'doomed' }]);
    await produce(page, 'payments', [[{ value: 'behind' }]]);
    await expect(page.getByRole('contentinfo')).toContainText('read_committed consumers wait at offset 2');
    await expect(rows(page)).toHaveCount(2);
    await choose(page, 'Show', 'Uncommitted too');
    await expect(rows(page)).toHaveText([/old$/, /new$/, /doomedopen$/, /behindheld back$/]);
    await transaction.abort();
    await expect(rows(page)).toHaveText([/old$/, /new$/, /doomedaborted$/, /behind$/, /abort marker/]);

    await goTo(page, 'payments-0@2');
    await expect(note(page, 'Offset 2 was aborted')).toBeVisible();
    await expect(rows(page)).toHaveText([/old$/, /new$/, /behind$/]);
  });

  await test.step('the live tail says what it skips, and scrolling up pauses it', async () => {
    await button(page, 'Live').click();
    await produce(page, 'payments', [numbered('first', 1)]);
    await expect(rows(page).last()).toContainText('first0');
    await produce(page, 'payments', [numbered('burst', 2000)]);
    await expect(rows(page).last()).toContainText('burst1999');
    await expect(note(page, 'Skipped 1,500 offsets')).toBeVisible();

    await list(page).hover();
    await page.mouse.wheel(0, -280);
    await expect(button(page, 'Live')).toHaveAttribute('aria-pressed', 'false');
    await produce(page, 'payments', [numbered('late', 1)]);
    await button(page, 'New records').click();
    await expect(rows(page).last()).toContainText('late0');
  });

  await test.step('a topic that is made anew starts empty', async () => {
    await (await clients.admin()).deleteTopics({ topics: ['payments'] });
    await clients.createTopic('payments');
    await expect(page.getByRole('heading', { name: 'No records in payments' })).toBeVisible();
  });

  await test.step('a long list of topics gets a filter, which also finds the internal ones', async () => {
    const topics = page.getByRole('list', { name: 'Topics' }).getByRole('link');
    const filter = page.getByRole('searchbox', { name: 'Narrow the list' });
    await expect(topics).toContainText(['payments']);
    await expect(topics).toHaveCount(1);
    await expect(filter).toBeHidden();
    const more = Array.from({ length: 12 }, (_, index) => ({
      topic: `state-${index}`,
      replicationFactor: 1,
    }));
    await (await clients.admin()).createTopics({ topics: more });
    await filter.fill('STATE-1');
    await expect(topics).toHaveText([/^state-1/, /^state-10/, /^state-11/]);
    await filter.fill('_state');
    await expect(topics).toHaveText([/^__transaction_state/]);
  });
});
