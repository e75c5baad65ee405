import { expect, test } from './fixtures.ts';
import {
  addSampleData,
  batchList,
  button,
  byteAt,
  diskBytes,
  fieldTree,
  goToFiles,
  seekStep,
  selectedBytes,
  selectedField,
  selectedRow,
} from './steps.ts';

test.beforeEach(({ page }) => addSampleData(page));

test('the batch list, the field tree and the bytes each select in the others', async ({ page }) => {
  await expect(selectedRow(batchList(page))).toHaveAccessibleName('49343 2490–2494 140 found');
  await fieldTree(page).getByRole('treeitem', { name: /^crc/ }).click();
  await expect(selectedBytes(diskBytes(page))).toHaveText(['f4', 'e1', '91', 'c8']);
  await expect(page.getByText('Checksum valid')).toBeVisible();

  await byteAt(diskBytes(page), 49_340).click();
  await expect(selectedRow(batchList(page))).toContainText('2488–2489');
  await expect(selectedField(page)).toHaveAccessibleName('value msg-2489');

  await page.keyboard.press('ArrowDown');
  await expect(selectedRow(batchList(page))).toContainText('2490–2494');
  await expect(selectedField(page)).toHaveAccessibleName('batchLength 128');

  await batchList(page).focus();
  await page.keyboard.press('ArrowDown');
  await expect(page.getByRole('heading', { name: 'Batch at 49483' })).toBeVisible();
  await page.reload();
  await expect(selectedRow(batchList(page))).toContainText('2495–2524');
});

test('index entries jump to the log, and other files open as text', async ({ page }) => {
  await page.getByRole('link', { name: '.index 24 entries' }).click();
  const entries = page.getByRole('grid', { name: /^Entries/ });
  const bytes = page.getByRole('grid', { name: /^Bytes/ });
  await expect(selectedRow(entries)).toContainText('found');
  await expect(selectedBytes(bytes)).toHaveText(['00', '00', '09', 'b7', '00', '00', 'bf', 'd7']);
  await entries.getByRole('link', { name: '49111' }).click();
  await expect(selectedRow(batchList(page))).toContainText('2483–2487');

  await page.getByRole('link', { name: '.timeindex 25 entries' }).click();
  await entries.focus();
  await page.keyboard.press('End');
  await expect(selectedRow(entries)).toContainText('5376');
  await page.keyboard.press('Enter');
  await expect(seekStep(page, 3)).toContainText('5376 msg-5376');

  await button(page, 'Other files').click();
  await page.getByRole('combobox', { name: 'Other files' }).fill('partition.metadata');
  await page.keyboard.press('Enter');
  await expect(page.getByText('topic_id:')).toBeVisible();
});

test('a compressed batch shows its records in the decompressed bytes', async ({ page }) => {
  await goToFiles(page, 'orders-1');
  await expect(selectedRow(batchList(page))).toContainText('gzip');
  await expect(button(page, 'On disk')).toHaveAttribute('aria-pressed', 'true');

  await button(page, 'Decompressed').click();
  await byteAt(page.getByRole('grid', { name: 'Decompressed bytes' }), 0).click();
  await expect(selectedField(page)).toHaveAccessibleName(/^length/);

  await button(page, 'On disk').click();
  await expect(selectedBytes(diskBytes(page)).first()).toBeVisible();
});
