/** Like everything that `npm start` loads, this runs before any package is installed. */
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export function readJson(...path) {
  return JSON.parse(readFileSync(join(ROOT, ...path), 'utf8'));
}

/** The script behind a package's command. The shims in node_modules/.bin need a shell on Windows. */
export function commandScript(packageName, command = packageName) {
  const { bin } = readJson('node_modules', packageName, 'package.json');
  return join(ROOT, 'node_modules', packageName, bin[command]);
}

/** Runs a Node script to its end in the project's folder, and says whether it succeeded. */
export function runNode(args, extraEnv = {}) {
  const env = { ...process.env, ...extraEnv };
  return spawnSync(process.execPath, args, { cwd: ROOT, env, stdio: 'inherit' }).status === 0;
}

export function fail(message) {
  console.error(message);
  process.exit(2);
}
