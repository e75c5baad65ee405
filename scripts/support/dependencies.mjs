import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fail, readJson, ROOT } from './project.mjs';

/** npm's own record of what it installed, written last. */
const INSTALLED = 'node_modules/.package-lock.json';

/** Installs the packages unless node_modules already holds what the lock file names. */
export function ensureDependencies() {
  checkNodeVersion();
  if (matchesLockFile()) return;
  console.error('Installing dependencies…');
  // On Windows only a shell can run npm. Warnings are off because Electron's package asks for a newer Node.
  const command = 'npm ci --include=dev --no-audit --no-fund --loglevel=error';
  const { status } = spawnSync(command, { cwd: ROOT, shell: true, stdio: 'inherit' });
  if (status !== 0) fail('The dependencies could not be installed.');
}

function checkNodeVersion() {
  const needed = readJson('package.json').engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(needed, 'en', { numeric: true }) < 0) {
    fail(`Cordwood needs Node ${needed} or later, and this is ${process.versions.node}.`);
  }
}

function matchesLockFile() {
  if (!existsSync(join(ROOT, INSTALLED))) return false;
  const installed = readJson(INSTALLED).packages;
  return Object.entries(readJson('package-lock.json').packages).every(([path, locked]) => {
    // The empty path is the project itself, and optional packages are mostly other platforms' binaries.
    if (!installed[path]) return path === '' || locked.optional;
    return installed[path].version === locked.version;
  });
}
