import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { DAMAGED_AT, writeIncidentDirectory } from '../support/incident-directory.ts';
import { expect, test } from './fixtures.ts';
import { openPath } from './folder-steps.ts';
import {
  batchList,
  button,
  choose,
  diskBytes,
  fieldTree,
  seek,
  seekStep,
  selectedField,
  selectedRow,
} from './steps.ts';

async function open(page: Page, home: string, path: string) {
  await openPath(page, join(writeIncidentDirectory(join(home, 'copy')), path));
}

async function pickFile(page: Page, name: string) {
  await button(page, 'Other files').click();
  await page.getByRole('combobox', { name: 'Other files' }).fill(name);
  await page.keyboard.press('Enter');
}

test('old formats are sought without an index, and the list goes on past damage', async ({ page, home }) => {
  await open(page, home, 'old-0');
  await seek(page, '19');
  await expect(seekStep(page, 2)).toContainText('The index is missing');
  await expect(seekStep(page, 3)).toContainText('19 msg-19');
  await expect(selectedRow(batchList(page))).toContainText('18–20');
  await expect(button(page, 'Decompressed')).toHaveAttribute('aria-pressed', 'true');
  await expect(batchList(page).getByRole('row').filter({ hasText: 'damaged' })).toContainText('15–17');

  await seek(page, '16');
  await expect(page.getByRole('alert')).toContainText('Offsets 15 to 17 are unreadable');
  await expect(page.getByRole('heading', { name: `Damage at ${DAMAGED_AT}` })).toBeVisible();
  await batchList(page).focus();
  await page.keyboard.press('End');
  await expect(page.getByRole('note', { name: 'Damage' })).toContainText('An unfinished write');
});

test('a position selects the field that holds it, and is kept in the address', async ({ page, home }) => {
  await open(page, home, 'old-0');
  await seek(page, '30');
  await choose(page, 'Seek by', 'Position');
  await seek(page, `Failed to load record batch at position ${DAMAGED_AT + 13}`);
  await expect(page.getByRole('note', { name: 'Position' })).toContainText('13 bytes into');
  await expect(page).toHaveURL(new RegExp(`/segment/0/byte/${DAMAGED_AT + 13}$`));
  await page.reload();
  await expect(selectedField(page)).toHaveAccessibleName(/^crc .* ✕/);
  await expect(selectedRow(batchList(page))).toContainText('damaged');

  await pickFile(page, 'snapshot');
  await choose(page, 'Seek by', 'Position');
  await seek(page, '100');
  await expect(page.getByRole('button', { pressed: true })).toHaveAccessibleName('currentTxnFirstOffset 36');
  await expect(selectedRow(page.getByRole('grid', { name: /^Entries/ }))).toContainText(/^17/);
});

test('a leftover is labelled and can be read, and a checkpoint says what it means', async ({
  page,
  home,
}) => {
  await open(page, home, 'old-0');
  await pickFile(page, 'deleted');
  await expect(page.getByRole('region', { name: 'File' })).toContainText('leftover, not counted');
  await expect(fieldTree(page)).toContainText('msg-91');
  await expect(page.getByText('log end 39')).toBeVisible();

  await open(page, home, 'replication-offset-checkpoint');
  await expect(page.getByRole('grid', { name: /^Lines/ })).toContainText(
    'old-0 has its high watermark at 39',
  );
});

test('metadata is decoded, and its secret is nowhere on the page until it is asked for', async ({
  page,
  home,
}) => {
  await open(page, home, 'bootstrap.checkpoint');
  await fieldTree(page).getByRole('treeitem', { name: 'Config 1 ssl.key.password' }).click();
  const values = fieldTree(page).getByRole('treeitem', { name: /^value / });
  await expect(values).toHaveText([/hidden/, /hidden/]);
  await expect(diskBytes(page)).toContainText('••');
  await expect(diskBytes(page)).not.toContainText('756e');

  await button(page, 'Show secrets').click();
  await expect(values).toHaveText([/hunter2/, /hunter2/]);
  await expect(diskBytes(page)).toContainText('756e');
  await page.reload();
  await expect(button(page, 'Show secrets')).toBeVisible();
});
