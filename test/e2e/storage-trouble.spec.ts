import { rename, rm } from 'node:fs/promises';
import { open, timeline } from './broker-steps.ts';
import { expect, test } from './fixtures.ts';
import { button, createTopic } from './steps.ts';

test.skip(process.platform === 'win32', 'Windows lets nobody move a folder with open files in it.');

test('a banner tells of a missing data folder until it is back, or the user starts afresh', async ({
  page,
  cordwood,
}) => {
  const { dataFolder } = cordwood;
  const banner = page.getByRole('main').getByRole('alert').filter({ hasText: 'The data folder' });
  const sidebar = page.getByRole('navigation', { name: 'Cluster' });
  await createTopic(page, 'orders');
  await open(page, 'Events');

  await rename(dataFolder, `${dataFolder}-moved`);
  await expect(banner).toContainText(`The data folder, ${dataFolder}, was removed or moved.`);
  await expect(banner).toContainText('put it back');
  await expect(timeline(page)).toContainText('was removed or moved');
  await rename(`${dataFolder}-moved`, dataFolder);
  await expect(banner).toBeHidden();
  await expect(timeline(page)).toContainText('The data folder can be written again.');
  await expect(sidebar.getByTitle('orders')).toBeVisible();

  await rm(dataFolder, { recursive: true, maxRetries: 3 });
  await button(page, 'Start afresh').click();
  await button(page.getByRole('dialog'), 'Start afresh').click();
  await expect(banner).toBeHidden();
  await expect(sidebar.getByTitle('orders')).toBeHidden();
  await open(page, 'Brokers');
  await createTopic(page, 'payments');
  await expect(sidebar.getByTitle('payments')).toBeVisible();
});
