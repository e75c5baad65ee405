import { join } from 'node:path';
import type { Page } from '@playwright/test';
import axe from 'axe-core';
import { findClipping } from './clipping.ts';

export const SMALLEST = { width: 1024, height: 680 };
const LARGE = { width: 1920, height: 1080 };
/** A folder to save a picture of every stop in, for both themes and both sizes. */
export const PICTURES = process.env.CORDWOOD_TOUR_PICTURES;

/** What is wrong with the screen as it is now, in the smallest window. Any spec may ask, for a state that only it reaches. */
export async function audit(page: Page, stop: string): Promise<string[]> {
  if (page.viewportSize()?.width !== SMALLEST.width) await page.setViewportSize(SMALLEST);
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const faults = [...(await page.evaluate(findViolations)), ...(await page.evaluate(findClipping))];
  await takePictures(page, stop);
  return faults;
}

export async function takePictures(page: Page, stop: string) {
  if (!PICTURES) return;
  for (const size of [LARGE, SMALLEST]) {
    await page.setViewportSize(size);
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.emulateMedia({ colorScheme });
      const path = join(PICTURES, `${size.width}-${colorScheme}`, `${stop.replace(/\W+/g, '-')}.png`);
      await page.screenshot({ path, animations: 'disabled' });
    }
  }
}

/** Runs in the page: all of axe's rules in the light theme, and contrast again in the dark. */
async function findViolations() {
  const { run } = (window as unknown as { axe: typeof axe }).axe;
  const root = document.documentElement;
  const usual = root.dataset.theme;
  // What lies behind a dialog or a menu has had its own turn.
  const scope = document.querySelector('dialog, [role=dialog], [role=menu]') ?? document;
  // The rest of a report takes most of the time.
  const brief = { resultTypes: ['violations' as const], selectors: false, preload: false };
  root.dataset.theme = 'light';
  const light = await run(scope, { ...brief, rules: { 'label-content-name-mismatch': { enabled: true } } });
  root.dataset.theme = 'dark';
  const dark = await run(scope, { ...brief, runOnly: ['color-contrast', 'link-in-text-block'] });
  root.dataset.theme = usual;
  return [...light.violations, ...dark.violations].map(
    ({ id, nodes }) =>
      `${id} × ${nodes.length}: ${nodes[0]?.html.slice(0, 160)} ${nodes[0]?.failureSummary?.replace(/\s+/g, ' ').slice(0, 260)}`,
  );
}
