import { spawn } from 'node:child_process';
import { join } from 'node:path';
import type { BrowserContext } from '@playwright/test';
import { PRODUCT_ENV } from '../product-env.ts';
import { watchChild } from './child.ts';
import type { Launched } from './launch.ts';

const ENTRY = join(import.meta.dirname, '../../../out/main/browser.js');

export async function launchInBrowser(context: BrowserContext, home: string): Promise<Launched> {
  const page = await context.newPage();
  const server = watchChild(
    spawn(process.execPath, [ENTRY], { env: { ...PRODUCT_ENV, CORDWOOD_HOME: home } }),
  );
  try {
    await page.goto(await server.waitFor(/http:\S+(?=\s)/));
  } catch (error) {
    await server.stop();
    throw error;
  }
  return { page, stop: () => server.stop(), output: server.output };
}
