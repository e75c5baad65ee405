import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { launchInBrowser } from '../support/launch/browser.ts';
import { demandPassword, startScriptedBroker } from '../support/scripted-broker.ts';
import { expect, test } from './fixtures.ts';
import { button } from './steps.ts';
import { audit } from './tour/audit.ts';

const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const heading = (page: Page, name: string) => page.getByRole('heading', { name, exact: true });

async function showConnections(page: Page) {
  await page.getByRole('button', { name: /^Clusters/ }).click();
  await page.getByRole('menuitem', { name: 'Connect to Apache Kafka' }).click();
}

async function expectProblem(page: Page, label: string, problem: RegExp) {
  await page.keyboard.press('Enter');
  await expect(field(page, label)).toHaveAccessibleDescription(problem);
  await expect(field(page, label)).toHaveAttribute('aria-invalid', 'true');
}

test('a connection is made, unlocked, edited, logged in to again and forgotten', async ({
  page,
  cordwood,
}) => {
  const broker = await startScriptedBroker();
  using _closing = { [Symbol.dispose]: broker.close };
  demandPassword(broker, 'opener');
  const anyway = button(page, 'save it anyway');
  await showConnections(page);
  await page.getByRole('link', { name: 'New connection' }).click();

  await test.step('each problem is shown at its field', async () => {
    await field(page, 'Bootstrap address').fill('127.0.0.1:99999');
    await expectProblem(page, 'Bootstrap address', /must be from 1 to 65535/);
    await field(page, 'Bootstrap address').fill(broker.address);
    await field(page, 'Security').selectOption('SASL_SSL');
    await field(page, 'User name').fill('ann');
    await expectProblem(page, 'Password', /Give the password/);
    await field(page, 'Password').fill('mistyped');
    const store = join(cordwood.home, 'trust.jks');
    writeFileSync(store, 'feedfeed', 'hex');
    await field(page, 'Certificate authority').fill(store);
    await expectProblem(page, 'Certificate authority', /is a JKS file/);
    await button(page, 'Copy the command').click();
    await expect
      .poll(() => page.evaluate(() => navigator.clipboard.readText()))
      .toMatch(/^keytool .*PKCS12$/);
    expect(await audit(page, 'refused login')).toEqual([]);
    await field(page, 'Security').selectOption('SASL_PLAINTEXT');
    await field(page, 'Password').focus();
    await expectProblem(page, 'Mechanism', /It offers PLAIN/);
    await field(page, 'Mechanism').selectOption('PLAIN');
    await expectProblem(page, 'Password', /the password is wrong/);
    await expect(anyway).toHaveCount(0);
  });

  await test.step('pasted properties connect', async () => {
    const properties = (mechanism: string) =>
      `bootstrap.servers=${broker.address}\nsecurity.protocol=SASL_PLAINTEXT\nsasl.mechanism=${mechanism}\nsasl.username=ann\nsasl.password=opener\nacks=all`;
    await page.getByRole('tab', { name: 'Paste properties' }).click();
    await field(page, 'client.properties').fill(properties('OAUTHBEARER'));
    await field(page, 'Name').fill('staging');
    await expectProblem(page, 'client.properties', /line 3: sasl.mechanism is OAUTHBEARER/);
    await field(page, 'client.properties').fill(properties('PLAIN'));
    await button(page.getByRole('dialog'), 'Connect').click();
    await expect(page.getByRole('dialog')).toContainText(/Ignoring these settings: acks.*no keychain/);
    await button(page, 'Open it').click();
    await expect(heading(page, 'Brokers')).toBeVisible();
  });

  await test.step('a new name keeps the password and the lock as they are', async () => {
    await button(page, 'Read-only').click();
    await button(page.getByRole('dialog', { name: 'Unlock staging?' }), 'Unlock').click();
    await expect(button(page, 'Unlocked')).toBeVisible();
    await showConnections(page);
    await page.getByRole('link', { name: 'Edit staging' }).click();
    await expect(field(page, 'Password')).toHaveValue('');
    await expect(field(page, 'Password')).toHaveAttribute('placeholder', 'Unchanged');
    await field(page, 'Name').fill('production');
    await button(page, 'Save').click();
    await expect(button(page, 'Clusters: production')).toBeVisible();
    await expect(button(page, 'Unlocked')).toBeVisible();
  });

  await cordwood.stop();
  const relaunched = await launchInBrowser(page.context(), cordwood.home);
  await using _stopping = { [Symbol.asyncDispose]: () => relaunched.stop().then(() => {}) };
  const next = relaunched.page;

  await test.step('the next launch asks for the password, and is locked', async () => {
    await showConnections(next);
    await next.getByRole('link', { name: /^production/ }).click();
    await expect(heading(next, 'Log in to production')).toBeVisible();
    expect(await audit(next, 'secrets')).toEqual([]);
    await field(next, 'Password').fill('mistyped');
    await expectProblem(next, 'Password', /the password is wrong/);
    await field(next, 'Password').fill('opener');
    await button(next, 'Log in').click();
    await expect(heading(next, 'Brokers')).toBeVisible();
    await expect(button(next, 'Read-only')).toBeVisible();
  });

  await test.step('one that is down can be saved, and is forgotten', async () => {
    broker.close();
    await showConnections(next);
    await next.getByRole('link', { name: 'Edit production' }).click();
    await field(next, 'Security').selectOption('PLAINTEXT');
    await expectProblem(next, 'Bootstrap address', /refused the connection/);
    await button(next, 'save it anyway').click();
    await expect(heading(next, 'Cannot connect to production')).toBeVisible();
    await showConnections(next);
    await button(next, 'Forget production').click();
    await button(next.getByRole('dialog'), 'Forget').click();
    await expect(heading(next, 'No connections yet')).toBeVisible();
  });
});
