/** Finds Electron's runtime without importing `electron`, which would start a download. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandScript, ROOT } from './project.mjs';

const PACKAGE = join(ROOT, 'node_modules/electron');
const DOWNLOAD_LIMIT_MS = 10 * 60_000;

/** The runtime's executable, or undefined while it has not been downloaded. */
export function findRuntime() {
  const note = join(PACKAGE, 'path.txt');
  if (!existsSync(note)) return undefined;
  const executable = join(PACKAGE, 'dist', readFileSync(note, 'utf8'));
  return existsSync(executable) ? executable : undefined;
}

export function hasDisplay(platform = process.platform, env = process.env) {
  if (platform === 'darwin' || platform === 'win32') return !env.SSH_CONNECTION;
  return Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

/** Downloads the runtime if a window could use it. Gives the reason when there can be no window. */
export function prepareRuntime() {
  if (!hasDisplay()) return 'There is no display';
  if (findRuntime()) return undefined;
  console.error("Fetching Electron's runtime, which is needed only once…");
  const { stderr, error } = spawnSync(process.execPath, [commandScript('electron', 'install-electron')], {
    encoding: 'utf8',
    timeout: DOWNLOAD_LIMIT_MS,
  });
  if (findRuntime()) return undefined;
  const cause = error?.message ?? /^\w*Error\b.*/m.exec(stderr)?.[0] ?? 'it gave no reason';
  return `Electron's runtime could not be fetched (${cause})`;
}

/** Editors built on Electron pass ELECTRON_RUN_AS_NODE to their tasks, and with it no window opens. */
export function runtimeEnv() {
  const { ELECTRON_RUN_AS_NODE: _dropped, ...env } = process.env;
  return env;
}
