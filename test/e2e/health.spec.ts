import fs from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { batchAt, named, writeFiles } from '../inspect/stored-logs.ts';
import { expect, test } from './fixtures.ts';
import { button } from './steps.ts';

async function openHealth(page: Page, path: string) {
  await page.evaluate(`location.hash = '#/open'`);
  await page.getByLabel('Path', { exact: true }).fill(path);
  await page.keyboard.press('Enter');
  await page.getByRole('link', { name: 'Health' }).click();
}

test('a large folder waits to be asked, shows progress, and can be cancelled', async ({ page, home }) => {
  const root = join(home, 'large');
  // Holes take no room on disk, and as long to read as other bytes.
  for (let partition = 0; partition < 200; partition++) {
    const segment = `t-${partition}/${named(0)}`;
    fs.truncateSync(join(writeFiles(root, { [segment]: batchAt(0) }), segment), 2 ** 30);
  }
  await openHealth(page, root);
  await button(page, 'Check').click();
  await expect(page.getByRole('progressbar')).toHaveAttribute('value', /^0\.0*[1-9]/);
  await button(page, 'Cancel').click();
  await expect(page.getByRole('heading', { name: 'The check was cancelled' })).toBeVisible();
});
