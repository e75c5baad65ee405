import { spawn } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { watchChild } from '../support/launch/child.ts';

const ENTRY = join(import.meta.dirname, '../../out/main/browser.js');

test.skipIf(process.platform === 'win32')(
  'the built app serves its page, and Ctrl+C under npm stops it cleanly',
  async () => {
    const home = mkdtempSync(join(tmpdir(), 'cordwood-'));
    writeFileSync(join(home, 'settings.json'), '{"port":0}');
    const child = spawn(process.execPath, [ENTRY], { env: { ...process.env, CORDWOOD_HOME: home } });
    const app = watchChild(child);
    onTestFinished(async () => {
      await app.stop('SIGKILL');
      rmSync(home, { recursive: true });
    });

    const page = await fetch(await app.waitFor(/http:\S+(?=\s)/));
    expect(await page.text()).toContain('<title>Cordwood</title>');
    await vi.waitUntil(() => existsSync(join(home, 'data/broker-0')), 30_000);

    // The terminal sends one signal, and npm passes on another. Two of a kind could merge into one.
    child.kill('SIGINT');
    expect(await app.stop('SIGTERM')).toBe(0);
    expect(existsSync(join(home, 'data/broker-0/.kafka_cleanshutdown'))).toBe(true);
  },
);
