/** What a person does in the window, and the client that they run beside it. */
import { expect, type Locator, type Page } from '@playwright/test';
import kafkajs, { type Kafka, type Message } from 'kafkajs';
import { connectToApp } from '../support/app-socket.ts';

export const button = (scope: Page | Locator, name: string) =>
  scope.getByRole('button', { name, exact: true });
export const batchList = (page: Page) => page.getByRole('grid', { name: 'Batches' });
export const fieldTree = (page: Page) => page.getByRole('tree', { name: 'Fields' });
export const diskBytes = (page: Page) => page.getByRole('grid', { name: 'Bytes on disk' });
export const rowsOf = (page: Page, grid: string) =>
  page.getByRole('grid', { name: grid }).getByRole('rowgroup').getByRole('row');
export const selectedRow = (grid: Locator) => grid.getByRole('row', { selected: true });
export const selectedField = (page: Page) => fieldTree(page).getByRole('treeitem', { selected: true });
export const selectedBytes = (grid: Locator) => grid.getByRole('gridcell', { selected: true });
export const byteAt = (grid: Locator, position: number) =>
  grid.locator(`[role=gridcell][data-byte="${position}"]`);
export const seekStep = (page: Page, step: number) => page.getByRole('region', { name: `Step ${step}:` });

/** Ends on the seek for offset 2490 in first-0. */
export async function addSampleData(page: Page) {
  await button(page, 'Add sample data').click();
  // It is a thousand replicated writes, which a busy machine takes its time over.
  await expect(selectedField(page)).toContainText('offset 2490', { timeout: 60_000 });
}

/** Ends on the topic's Partitions tab. */
export async function createTopic(page: Page, name: string, partitions = 1, replicationFactor?: number) {
  await button(page, 'New topic').click();
  await page.getByLabel('Name', { exact: true }).fill(name);
  await page.getByLabel('Partitions', { exact: true }).fill(`${partitions}`);
  if (replicationFactor) await page.getByLabel('Replication factor').fill(`${replicationFactor}`);
  await button(page, 'Create topic').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(name);
}

export async function goTo(page: Page, text: string) {
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type(text);
  await expect(page.getByRole('option', { selected: true })).toContainText(text);
  await page.keyboard.press('Enter');
}

/** To the Files tab of a topic or partition, or to the explained seek for `topic-2@offset`. */
export async function goToFiles(page: Page, text: string) {
  if (!text.includes('@')) {
    await goTo(page, text);
    await expect(page.getByRole('grid', { name: 'Records' })).toBeVisible();
    return openTab(page, 'Files');
  }
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type(text);
  await page.getByRole('option', { name: `${text} Explain the seek` }).click();
}

export async function openTab(page: Page, name: string) {
  await page
    .getByRole('navigation', { name: /^(Topic|Group)$/ })
    .getByRole('link', { name })
    .click();
}

export async function seek(page: Page, text: string) {
  await page.getByRole('search', { name: 'Seek' }).getByRole('textbox').fill(text);
  await button(page, 'Seek').click();
}

export async function choose(page: Page, menu: string, choice: string) {
  const trigger = page.getByRole('button', { name: `${menu}:` });
  await trigger.click();
  await page.getByRole('menuitemradio', { name: choice }).click();
  await expect(trigger).toBeFocused();
}

/** A client of the address that the window shows. */
export async function clientOf(page: Page, clientId?: string): Promise<Kafka> {
  const address = await page.getByRole('button', { name: 'Copy the bootstrap address' }).innerText();
  return new kafkajs.Kafka({ clientId, brokers: [address.trim()], logLevel: kafkajs.logLevel.NOTHING });
}

/** The calls of the app behind a page, once its cluster has started. */
export async function appOf(page: Page) {
  await page.getByRole('button', { name: 'Copy the bootstrap address' }).waitFor();
  return connectToApp(page.url());
}

/** Sends each list of messages as one batch. */
export async function produce(page: Page, topic: string, batches: Message[][]) {
  const producer = (await clientOf(page)).producer({
    createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
  });
  await producer.connect();
  try {
    for (const messages of batches) await producer.send({ topic, messages });
  } finally {
    await producer.disconnect();
  }
}
