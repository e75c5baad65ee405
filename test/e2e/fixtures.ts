/**
 * Gives each spec the built app on a fresh CORDWOOD_HOME, in the shell that its project names.
 *
 * To change what the app finds at launch:
 *
 *   test.use({ settings: { port: 0, brokers: 1 } });
 *   test.use({ home: async ({ home }, provide) => { await fill(home); await provide(home); } });
 */
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Browser, type BrowserContext, test as base, expect } from '@playwright/test';
import { launchInBrowser } from '../support/launch/browser.ts';
import { findChromium, launchChromium, NO_CHROMIUM } from '../support/launch/chromium.ts';
import type { Launched } from '../support/launch/launch.ts';

export { expect };

export interface ShellOption {
  shell: 'browser' | 'stand-in' | 'electron';
}

interface Cordwood extends Launched {
  home: string;
  dataFolder: string;
}

interface Fixtures extends ShellOption {
  /** Saved as `settings.json` before `home` is handed on. */
  settings: Record<string, unknown>;
  home: string;
  cordwood: Cordwood;
}

export const test = base.extend<Fixtures, { chromium: Browser | undefined }>({
  shell: ['browser', { option: true }],
  settings: [{ port: 0 }, { option: true }],

  chromium: [
    async ({}, provide) => {
      const path = findChromium();
      if (!path && process.env.CORDWOOD_REQUIRE_PROGRAMS === '1') throw new Error(NO_CHROMIUM);
      const browser = path ? await launchChromium(path) : undefined;
      await provide(browser);
      await browser?.close();
    },
    { scope: 'worker' },
  ],

  async home({ settings }, provide) {
    const home = await mkdtemp(join(tmpdir(), 'cordwood-'));
    await writeFile(join(home, 'settings.json'), JSON.stringify(settings));
    await provide(home);
    await rm(home, { recursive: true, force: true });
  },

  async cordwood({ chromium, home }, provide, testInfo) {
    if (!chromium) return testInfo.skip(true, NO_CHROMIUM);
    const context = await chromium.newContext({ permissions: ['clipboard-read', 'clipboard-write'] });
    const problems = await collectProblems(context);
    const launched = await launchInBrowser(context, home);

    await provide({ ...launched, home, dataFolder: join(home, 'data') });

    const seen = [...problems];
    await context.close();
    await launched.stop();
    if (testInfo.status !== testInfo.expectedStatus)
      await testInfo.attach('output', { body: launched.output() });
    expect(seen, 'page errors and CSP violations').toEqual([]);
  },

  page: ({ cordwood }, provide) => provide(cordwood.page),
});

async function collectProblems(context: BrowserContext) {
  const problems: string[] = [];
  context.on('weberror', (error) => problems.push(error.error().stack ?? error.error().message));
  await context.addInitScript(`addEventListener('securitypolicyviolation', (event) => {
    reportError(new Error('CSP violation: ' + event.effectiveDirective + ' blocked ' + event.blockedURI));
  })`);
  return problems;
}
