import type { Locator, Page } from '@playwright/test';
import { expect, test } from './fixtures.ts';
import {
  batchList,
  createTopic,
  diskBytes,
  fieldTree,
  goToFiles,
  produce,
  rowsOf,
  selectedField,
  selectedRow,
} from './steps.ts';

async function dragThumbToEnd(page: Page, pane: Locator) {
  await pane.locator('.scrollbar').locator('div').hover();
  await page.mouse.down();
  await page.mouse.move(0, 859, { steps: 4 });
  await page.mouse.up();
}

test('every part of a large segment can be reached, and new batches appear', async ({ page }) => {
  // At 12 bytes a row, these 30 MB are 55 million pixels of hex: more than any element can be.
  const batches = Array.from({ length: 1000 }, (_, offset) => [{ value: `${offset}`.padEnd(30_000, '.') }]);
  await createTopic(page, 'large');
  await produce(page, 'large', [...batches, [{ value: 'Z' }]]);
  await goToFiles(page, 'large-0');
  const batchOf = (offset: number) =>
    batchList(page).getByRole('gridcell', { name: `${offset}`, exact: true });

  await test.step('the wheel passes from one window of batches to the next', async () => {
    await batchOf(3).hover();
    for (let offset = 50; offset <= 450; offset += 50) {
      // The list stops at the end of its window until the next has been read. Then the wheel goes on.
      await expect(async () => {
        const top = Number(await rowsOf(page, 'Batches').first().getByRole('gridcell').nth(1).innerText());
        await page.mouse.wheel(0, Math.max(0, offset - top) * 28);
        await expect(batchOf(offset)).toBeInViewport({ timeout: 5000 });
      }).toPass({ timeout: 30_000 });
    }
  });

  await dragThumbToEnd(page, batchList(page));
  await expect(batchOf(1000)).toBeInViewport();

  await dragThumbToEnd(page, diskBytes(page).locator('..'));
  await diskBytes(page).getByRole('gridcell', { name: '5a' }).last().click();
  await expect(selectedField(page)).toHaveAccessibleName('value Z');

  await test.step('a new batch moves neither the list nor the selection', async () => {
    const before = await selectedRow(batchList(page)).boundingBox();
    await produce(page, 'large', [Array.from({ length: 20_000 }, () => ({ value: null }))]);
    await expect(page.getByRole('contentinfo')).toContainText('high watermark 21001');
    expect(await selectedRow(batchList(page)).boundingBox()).toEqual(before);
    await expect(selectedField(page)).toHaveAccessibleName('value Z');
  });

  await batchList(page).press('End');
  await expect(page.getByRole('region', { name: 'Selection' })).toContainText('Batch 1001–21000');
  await fieldTree(page).press('End');
  await expect(selectedField(page)).toHaveAccessibleName('offset 21000 null');

  await batchList(page).press('Home');
  await expect(batchOf(1)).toBeInViewport();
});
