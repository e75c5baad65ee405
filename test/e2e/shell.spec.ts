import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { card, cause, clusterState } from './broker-steps.ts';
import { expect, test } from './fixtures.ts';
import { button, choose, createTopic } from './steps.ts';
import { audit } from './tour/audit.ts';

const withPortTaken = test.extend({
  async settings({}, provide) {
    const squatter = createServer().listen(0, '127.0.0.1');
    await once(squatter, 'listening');
    await provide({ port: (squatter.address() as AddressInfo).port });
    squatter.close();
  },
});

withPortTaken('a port in use is named, and can be changed in the window', async ({ page, settings }) => {
  await expect(page.getByRole('alert')).toContainText(String(settings.port));
  expect(await audit(page, 'port in use')).toEqual([]);
  const port = page.getByLabel("First broker's port");
  await port.fill('70000');
  await expect(port).toHaveAccessibleDescription(/from 0 to 65535/);

  await port.fill('0');
  await button(page, 'Start the cluster').click();
  await expect(clusterState(page)).toHaveText('Running');
  await expect(page.getByRole('region', { name: 'Broker 0' })).toBeVisible();
});

test('the top bar hands out the address and snippets, and remembers the theme', async ({
  page,
  cordwood,
}) => {
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await createTopic(page, 'greetings');
  await page.getByRole('button', { name: 'Copy the bootstrap address' }).click();
  await expect.poll(clipboard).toMatch(/^127\.0\.0\.1:\d+$/);
  const address = await clipboard();

  await button(page, 'Connect a client').click();
  await button(page, "Copy every broker's address").click();
  await expect.poll(clipboard).toMatch(new RegExp(`^${address}(,127\\.0\\.0\\.1:\\d+){2}$`));
  const bootstrap = await clipboard();
  await button(page, 'Copy the code').click();
  await expect.poll(clipboard).toContain(`kcat -P -b ${bootstrap} -t greetings`);
  await page.keyboard.press('Escape');
  await expect(button(page, 'Connect a client')).toBeFocused();

  await choose(page, 'Theme', 'Dark');
  await choose(page, 'Time zone', 'Local');
  await page.reload();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(25, 24, 22)');
  await expect(button(page, 'Time zone: Local')).toBeVisible();

  await cordwood.stop();
  await expect(page.getByRole('alert')).toContainText('The connection to Cordwood was lost');
  expect(await audit(page, 'connection lost')).toEqual([]);
});

test('a broker whose port has been taken says so, and starts once it is free', async ({ page }) => {
  const port = Number((await card(page, 1).getByRole('code').innerText()).slice(1));
  await cause(page, 1, 'Stop');
  const squatter = createServer().listen(port, '127.0.0.1');
  try {
    await once(squatter, 'listening');
    await button(card(page, 1), 'Start').click();
    await expect(page.getByRole('dialog', { name: 'Could not start broker 1' })).toContainText(`${port}`);
  } finally {
    squatter.close();
  }
  await button(page, 'Try again').click();
  await expect(clusterState(page)).toHaveText('Running');
  await expect(page.getByRole('dialog')).toBeHidden();
});

test('figures are tabular, so that live counts hold still', async ({ page }) => {
  await expect(page.getByRole('contentinfo')).toHaveCSS('font-variant-numeric', 'tabular-nums');
});
