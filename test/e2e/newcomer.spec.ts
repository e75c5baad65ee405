import { expect, test } from './fixtures.ts';
import { batchList, createTopic, produce, seek, seekStep, selectedField, selectedRow } from './steps.ts';

test('a newcomer creates a topic, produces to it, and watches a seek find the record', async ({ page }) => {
  await expect(page.getByRole('heading', { name: 'No topics yet' })).toBeVisible();
  await createTopic(page, 'greetings', 4);

  await page.getByRole('link', { name: /^Brokers/ }).click();
  const replica = (partition: number, broker: number) =>
    page.getByRole('link', { name: `greetings-${partition} on broker ${broker}: leader` });
  for (const partition of [0, 1, 2, 3]) await expect(replica(partition, partition % 3)).toBeVisible();

  const batches = [['hello', 'bonjour'], ['hola']];
  await produce(
    page,
    'greetings',
    batches.map((values) => values.map((value) => ({ partition: 1, value }))),
  );
  await expect(replica(1, 1)).toHaveAccessibleName(/ 3 \(log end offset\)$/);

  await replica(1, 1).click();
  await seek(page, '2');
  await expect(seekStep(page, 1)).toContainText('00000000000000000000.log');
  await expect(seekStep(page, 2)).toContainText('scan from byte 0');
  await expect(seekStep(page, 3)).toContainText('2 hola');
  await expect(selectedRow(batchList(page))).toContainText('found');
  await expect(selectedField(page)).toContainText('offset 2');
});
