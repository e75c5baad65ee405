/** `npm run dev`: the app, following changes to its source. `npm run dev -- --browser` leaves Electron out. */
import { spawn } from 'node:child_process';
import { supervise } from './support/child.mjs';
import { ensureDependencies } from './support/dependencies.mjs';
import { prepareRuntime, runtimeEnv } from './support/electron-runtime.mjs';
import { commandScript, ROOT } from './support/project.mjs';

ensureDependencies();

if (!process.argv.includes('--browser')) {
  const obstacle = prepareRuntime();
  if (!obstacle) {
    const args = [commandScript('electron-vite'), 'dev', '--watch'];
    const child = spawn(process.execPath, args, { cwd: ROOT, env: runtimeEnv(), stdio: 'inherit' });
    const { failure, wasAskedToStop } = await supervise(child);
    process.exit(failure && !wasAskedToStop ? 1 : 0);
  }
  console.error(`${obstacle}, so Cordwood will serve its UI to your browser.`);
}
// Loaded late, because it imports packages that may only just have been installed.
const { developInBrowser } = await import('./support/dev-server.mjs');
await developInBrowser();
