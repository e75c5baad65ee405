/** What a person does on the Brokers screen. */
import { expect, type Page } from '@playwright/test';
import { button } from './steps.ts';

export const card = (page: Page, broker: number) => page.getByRole('region', { name: `Broker ${broker}` });
export const cell = (page: Page, partition: string, broker: number) =>
  page.getByRole('link', { name: `${partition} on broker ${broker}:` });
export const rowHeader = (page: Page, partition: string) =>
  page.getByRole('rowheader').filter({ hasText: partition });
export const clusterState = (page: Page) => page.getByRole('banner').getByRole('status');
export const timeline = (page: Page) => page.getByRole('list', { name: 'Timeline' });

const OUTCOMES = { Stop: 'Stopped', Crash: 'Crashed', Isolate: 'Isolated' };

export async function open(
  page: Page,
  screen: 'Brokers' | 'Events' | 'Topics' | 'Consumer groups' | 'Transactions',
) {
  await page
    .getByRole('navigation', { name: 'Cluster' })
    .getByRole('link', { name: new RegExp(`^${screen}`) })
    .click();
}

export async function pickFault(page: Page, broker: number, item: string) {
  await button(card(page, broker), 'Faults').click();
  await page.getByRole('menuitem', { name: new RegExp(`^${item}`) }).click();
}

export async function cause(page: Page, broker: number, fault: keyof typeof OUTCOMES) {
  await pickFault(page, broker, fault);
  await expect(card(page, broker)).toContainText(OUTCOMES[fault]);
}

export async function rejoin(page: Page, broker: number) {
  await pickFault(page, broker, 'Rejoin');
  await expect(card(page, broker)).not.toContainText('Isolated');
}

export async function start(page: Page, broker: number) {
  await button(card(page, broker), 'Start').click();
  await expect(card(page, broker).getByText('Up', { exact: true })).toBeVisible();
}

export async function pickAction(page: Page, partition: string, item: string) {
  await button(page, `Actions for ${partition}`).click();
  await page.getByRole('menuitem', { name: new RegExp(`^${item}`) }).click();
}
