import type { Page } from '@playwright/test';
import kafkajs, { type KafkaConfig } from 'kafkajs';
import { expect, test } from './fixtures.ts';
import { button, createTopic, produce } from './steps.ts';

const entry = (page: Page) => page.getByRole('link', { name: /^Refusals/ });
const rows = (page: Page) =>
  page.getByRole('grid', { name: 'Refused requests' }).getByRole('rowgroup').getByRole('row');
const details = (page: Page) => page.getByRole('region', { name: 'Refusal' });

async function failToConnect(page: Page, settings: Partial<KafkaConfig>) {
  const address = await page.getByRole('button', { name: 'Copy the bootstrap address' }).innerText();
  const options = { brokers: [address.trim()], logLevel: kafkajs.logLevel.NOTHING, retry: { retries: 0 } };
  const admin = new kafkajs.Kafka({ ...options, ...settings }).admin();
  await expect(admin.connect()).rejects.toThrow();
  await admin.disconnect();
}

test('a refused write is counted, explained, and leads to the setting', async ({ page }) => {
  await createTopic(page, 'orders');
  await entry(page).click();
  await expect(page.getByRole('heading', { name: 'Nothing has been refused' })).toBeVisible();

  for (const length of [1_100_000, 1_200_000]) {
    await expect(produce(page, 'orders', [[{ value: 'x'.repeat(length) }]])).rejects.toThrow();
  }
  await expect(rows(page)).toHaveAccessibleName(
    /^\d\d:\d\d:\d\d kafkajs 127\S+ MESSAGE_TOO_LARGE Produce · orders The batch has 1200\d+ bytes.* 0 2$/,
  );
  await expect(entry(page)).toHaveAccessibleName('Refusals 1');
  await expect(details(page)).toContainText("more than the topic's max.message.bytes of 1048588");
  await details(page).getByRole('link', { name: 'its config' }).click();
  await expect(page.getByRole('grid', { name: 'Settings' })).toBeVisible();

  await page.goBack();
  await button(page, 'Clear').click();
  await expect(entry(page)).toHaveAccessibleName('Refusals');
  await expect(rows(page)).toHaveCount(0);
});

test('TLS and SASL name the setting to change, and a client id stays text', async ({ page }) => {
  await entry(page).click();
  await failToConnect(page, { ssl: true });
  await expect(details(page)).toContainText(/TLS handshake.*security\.protocol=PLAINTEXT/);

  const clientId = '<b>shop</b>\u202e\n';
  await failToConnect(page, { clientId, sasl: { mechanism: 'plain', username: 'u', password: 'p' } });
  await expect(rows(page)).toHaveText([
    /<b>shop<\/b>\\u\{202e\}\\n.*ILLEGAL_SASL_STATE/,
    /no client id.*Connection closed/,
  ]);
  await expect(details(page)).toContainText('TLS handshake');

  await page.getByLabel('Filter refused requests').fill('SHOP');
  await expect(rows(page)).toHaveCount(1);
  await expect(details(page)).toContainText(/SASL authentication with PLAIN.*security\.protocol=PLAINTEXT/);
});
