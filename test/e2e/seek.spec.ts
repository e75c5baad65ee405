import { expect, test } from './fixtures.ts';
import { addSampleData, choose, produce, seek, seekStep, selectedField } from './steps.ts';

test.beforeEach(({ page }) => addSampleData(page));

test('a seek by time goes through both indexes', async ({ page }) => {
  await choose(page, 'Seek by', 'Time');
  await seek(page, '2023-11-14 22:54:50.001');
  await expect(seekStep(page, 2)).toContainText('22:54:47.000 → 2487');
  await expect(seekStep(page, 2)).toContainText('2487 → 49111');
  await expect(selectedField(page)).toContainText('offset 2491');

  await seek(page, 'teatime');
  await expect(page.getByLabel('Time to seek')).toHaveAccessibleDescription(/"teatime" is not a time/);
  await seek(page, '9223372036854775807');
  await expect(page.getByRole('alert')).toContainText('No such record');
});

test('a seek past the end says why, and finds the record once it is written', async ({ page }) => {
  await seek(page, '-1');
  await expect(page.getByLabel('Offset to seek')).toHaveAccessibleDescription(/is not an offset/);

  await seek(page, '6000');
  await expect(page.getByRole('alert')).toContainText('No such record');
  await expect(page.getByRole('link', { name: 'Seek the last record, 5999' })).toBeVisible();

  await produce(page, 'first', [[{ partition: 0, value: 'at last' }]]);
  await expect(seekStep(page, 3)).toContainText('6000 at last');
});
