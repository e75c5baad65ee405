/**
 * Gives each spec the built app on a fresh CORDWOOD_HOME, in the shell that its project names.
 *
 * To change what the app finds at launch:
 *
 *   test.use({ settings: { port: 0 } });
 *   test.use({ home: async ({ home }, provide) => { await fill(home); await provide(home); } });
 */
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Browser, type BrowserContext, test as base, expect } from '@playwright/test';
import { launchInStandIn } from '../support/electron/host.ts';
import { launchInBrowser } from '../support/launch/browser.ts';
import { findChromium, launchChromium, NO_CHROMIUM } from '../support/launch/chromium.ts';
import { launchInElectron, obstacleToElectron } from '../support/launch/electron.ts';
import type { Launched } from '../support/launch/launch.ts';

export { expect };

export interface ShellOption {
  shell: 'browser' | 'stand-in' | 'electron';
}

interface Fixtures {
  /** Saved as `settings.json` before `home` is handed on. */
  settings: Record<string, unknown>;
  home: string;
  cordwood: Launched & { home: string; dataFolder: string };
}

interface WorkerFixtures extends ShellOption {
  /** Why this machine cannot run the project's shell, if it cannot. */
  obstacle: string | undefined;
  chromium: Browser | undefined;
}

export const test = base.extend<Fixtures, WorkerFixtures>({
  shell: ['browser', { option: true, scope: 'worker' }],
  settings: [{ port: 0 }, { option: true }],

  obstacle: [
    async ({ shell }, provide) => {
      const lacksChromium = shell !== 'electron' && !findChromium();
      if (lacksChromium && process.env.CORDWOOD_REQUIRE_PROGRAMS === '1') throw new Error(NO_CHROMIUM);
      const obstacle = shell === 'electron' ? obstacleToElectron() : lacksChromium ? NO_CHROMIUM : undefined;
      if (obstacle) console.log(`Skipping the ${shell} project. ${obstacle}`);
      await provide(obstacle);
    },
    { scope: 'worker' },
  ],

  chromium: [
    async ({ shell, obstacle }, provide) => {
      const browser = obstacle || shell === 'electron' ? undefined : await launchChromium();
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

  async cordwood({ shell, obstacle, chromium, home }, provide, testInfo) {
    testInfo.skip(obstacle !== undefined, obstacle);
    const problems: string[] = [];
    const watch = (context: BrowserContext) => collectProblems(context, problems);

    const context = await chromium?.newContext({ permissions: ['clipboard-read', 'clipboard-write'] });
    if (context) await watch(context);
    const launchInChromium = shell === 'browser' ? launchInBrowser : launchInStandIn;
    const launched = await (context ? launchInChromium(context, home) : launchInElectron(home, watch));

    await provide({ ...launched, home, dataFolder: join(home, 'data') });

    await context?.close();
    await launched.stop();
    if (testInfo.status !== 'passed') await testInfo.attach('output', { body: launched.output() });
    expect(problems, 'page errors and CSP violations').toEqual([]);
  },

  page: ({ cordwood }, provide) => provide(cordwood.page),
});

async function collectProblems(context: BrowserContext, problems: string[]) {
  context.on('weberror', (event) => problems.push(event.error().stack || event.error().message));
  await context.addInitScript(() => {
    addEventListener('securitypolicyviolation', ({ effectiveDirective, blockedURI }) => {
      reportError(new Error(`CSP violation: ${effectiveDirective} blocked ${blockedURI}`));
    });
  });
}
