import { expect, type Page } from '@playwright/test';
import { button } from './steps.ts';

export const sidebar = (page: Page) => page.getByRole('navigation', { name: 'Folder' });
export const entry = (page: Page, name: string) => sidebar(page).getByTitle(name, { exact: true });
export const openLink = (page: Page) => page.getByRole('banner').getByRole('link', { name: 'Open' });

export async function typePath(page: Page, path: string) {
  await openLink(page).click();
  await page.getByLabel('Path', { exact: true }).fill(path);
  await button(page, 'Open').click();
}

export async function openPath(page: Page, path: string) {
  await typePath(page, path);
  await expectShown(page, path);
}

export async function expectShown(page: Page, path: string) {
  await expect(button(page, `Copy the path, ${path}`)).toBeVisible();
}

export async function drop(page: Page, name: string) {
  const dataTransfer = await page.evaluateHandle((fileName) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([], fileName));
    return transfer;
  }, name);
  await page.dispatchEvent('main', 'dragover', { dataTransfer });
  const offer = await page.locator('.drop-zone').innerText();
  await page.dispatchEvent('main', 'drop', { dataTransfer });
  return offer;
}
