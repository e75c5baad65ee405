import { availableParallelism } from 'node:os';
import { defineConfig } from '@playwright/test';
import type { ShellOption } from './test/e2e/fixtures.ts';

export default defineConfig<object, ShellOption>({
  testDir: 'test/e2e',
  // Every test runs a cluster and a browser context of its own, which together fill about one core.
  workers: Math.min(4, availableParallelism()),
  timeout: 90_000,
  expect: { timeout: 15_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: { viewport: { width: 1360, height: 860 }, screenshot: 'only-on-failure' },
  projects: [
    { name: 'browser', use: { shell: 'browser' }, testIgnore: 'desktop*.spec.ts' },
    { name: 'stand-in', use: { shell: 'stand-in' }, testMatch: ['newcomer.spec.ts', 'desktop*.spec.ts'] },
    { name: 'electron', use: { shell: 'electron' }, testMatch: ['newcomer.spec.ts', 'desktop.spec.ts'] },
  ],
});
