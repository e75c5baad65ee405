import type { Page } from '@playwright/test';
import kafkajs from 'kafkajs';
import { expect, test } from './fixtures.ts';
import { button, choose, clientOf, createTopic, goTo, produce } from './steps.ts';

const details = (page: Page) => page.getByRole('region', { name: 'Setting' });
const field = (page: Page) => details(page).getByLabel('Value');
const rows = (page: Page) =>
  page.getByRole('grid', { name: 'Settings' }).getByRole('rowgroup').getByRole('row');
const row = (page: Page, name: string) => rows(page).filter({ has: page.getByText(name, { exact: true }) });

async function select(page: Page, name: string) {
  await page.getByLabel('Filter settings').fill(name);
  await row(page, name).click();
  await expect(details(page).getByRole('heading')).toHaveText(name);
}

async function save(page: Page, name: string, value: string) {
  await select(page, name);
  await field(page).fill(value);
  await button(page, 'Save').click();
  await expect(details(page).getByRole('status')).toHaveText('Saved.');
}

async function openTopicConfig(page: Page) {
  await createTopic(page, 'orders');
  await page.getByRole('link', { name: 'Config', exact: true }).click();
}

test("a topic's setting is edited with units, checked, obeyed and reset", async ({ page }) => {
  await openTopicConfig(page);
  await select(page, 'max.message.bytes');
  await expect(details(page)).toContainText('The largest batch');
  await expect(button(page, 'Reset')).toBeDisabled();

  await field(page).fill('huge');
  await field(page).press('Enter');
  await expect(field(page)).toHaveAccessibleDescription(/Invalid value "huge".*whole number from 0/);
  await field(page).fill('1 KiB');
  await expect(field(page)).toHaveAccessibleDescription('That is 1024.');
  await field(page).press('Enter');
  await expect(row(page, 'max.message.bytes')).toHaveAccessibleName(/1024 1 KiB This topic$/);

  const send = () => produce(page, 'orders', [[{ value: 'x'.repeat(2000) }]]);
  await expect(send()).rejects.toMatchObject({ type: 'MESSAGE_TOO_LARGE' });
  await button(page, 'Reset').click();
  await expect(field(page)).toHaveValue('1048588');
  await expect(row(page, 'max.message.bytes')).toContainText('Default');
  await send();
});

test('settings are found by meaning, chosen from the keyboard, and follow a client', async ({ page }) => {
  await openTopicConfig(page);
  await page.getByLabel('Filter settings').fill('codec stored');
  await expect(rows(page)).toHaveCount(1);
  await page.getByRole('grid', { name: 'Settings' }).press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(field(page)).toBeFocused();
  await field(page).selectOption('zstd');
  await button(page, 'Save').click();
  await expect(row(page, 'compression.type')).toContainText('zstd');

  const admin = (await clientOf(page)).admin();
  const configEntries = [{ name: 'preallocate', value: 'true' }];
  const resources = [{ type: kafkajs.ConfigResourceTypes.TOPIC, name: 'orders', configEntries }];
  await admin.alterConfigs({ validateOnly: false, resources }).finally(() => admin.disconnect());
  await expect(field(page)).toHaveValue('producer');

  await page.getByLabel('Filter settings').clear();
  await choose(page, 'Show', 'Not at their default');
  await expect(rows(page)).toHaveText([/^preallocate.*IgnoredThis topic$/]);
  await rows(page).click();
  await expect(details(page)).toContainText('it changes nothing');
});

test("brokers' settings flow to topics, and fixed ones say how to change them", async ({ page }) => {
  await createTopic(page, 'orders');
  await goTo(page, 'Broker config');
  await save(page, 'log.segment.bytes', '64 MiB');
  await select(page, 'num.partitions');
  await expect(row(page, 'num.partitions')).toContainText('Read-only');
  await expect(details(page)).toContainText('--set num.partitions=VALUE');
  await expect(field(page)).toHaveCount(0);

  await page.getByRole('link', { name: 'Broker 1' }).click();
  await expect(page.getByLabel('Filter settings')).toBeEmpty();
  await save(page, 'log.segment.bytes', '8 MiB');
  await expect(details(page)).toContainText(/After a reset.*64 MiB.*All brokers/);

  await goTo(page, 'orders');
  await page.getByRole('link', { name: 'Config', exact: true }).click();
  await select(page, 'segment.bytes');
  await expect(row(page, 'segment.bytes')).toContainText(/64 MiB.*All brokers/);
  await expect(details(page)).toContainText(/On broker 1.*8 MiB/);
  await page.getByRole('link', { name: 'On broker 1' }).click();
  await expect(rows(page).first()).toContainText(/log.segment.bytes.*8 MiB.*This broker/);
});
