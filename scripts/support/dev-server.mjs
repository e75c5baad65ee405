import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { resolveConfig } from 'electron-vite';
import { build, createServer, mergeConfig } from 'vite';
import { ROOT } from './project.mjs';

/** Serves the renderer from Vite, against the real core, which restarts whenever main is rebuilt. */
export async function developInBrowser() {
  const { config } = await resolveConfig({ root: ROOT, logLevel: 'warn' }, 'serve', 'development');
  // The core's port and token change at each restart, so the page has a token of its own.
  const pagePath = `/${randomBytes(16).toString('hex')}/`;
  const target = new URL('http://127.0.0.1');
  let core;

  const proxy = { [`${pagePath}socket`]: { ws: true, target, rewrite: () => '/socket' } };
  const vite = await createServer(mergeConfig(config.renderer, { server: { host: '127.0.0.1', proxy } }));
  await vite.listen();

  async function restartCore() {
    await stopCore(core);
    core = spawn(process.execPath, [join(ROOT, 'out/main/browser.js')], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const address = await readAddress(core);
    if (!address) return console.error('The core did not start. It will be tried again at the next change.');
    target.href = address;
    vite.ws.send({ type: 'full-reload' });
    console.log(`Cordwood is at ${new URL(pagePath, vite.resolvedUrls.local[0]).href}`);
  }

  let turn = Promise.resolve();
  const restartOnBuild = { name: 'restart-core', writeBundle: () => void (turn = turn.then(restartCore)) };
  await build(mergeConfig(config.main, { build: { watch: {} }, plugins: [restartOnBuild] }));

  // Vite's own handler would exit before the core has stopped.
  process.removeAllListeners('SIGTERM');
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => {
      turn = turn.then(() => stopCore(core)).then(() => process.exit(0));
    });
  }
}

async function readAddress(core) {
  for await (const line of createInterface(core.stdout)) {
    const address = /http:\S+/.exec(line);
    if (address) return address[0];
  }
  return undefined;
}

async function stopCore(core) {
  if (core?.kill()) await once(core, 'exit');
}
