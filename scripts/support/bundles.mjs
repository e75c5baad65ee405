import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandScript, fail, readJson, ROOT, runNode } from './project.mjs';

const SETTINGS = ['package.json', 'package-lock.json', 'electron.vite.config.ts', 'tsconfig.base.json'];
/** Any other build, such as that of `npm run dev`, empties this folder and so removes the note. */
const BUILT_FROM = join(ROOT, 'out/main/.built-from');

export function build(logLevel = 'info') {
  const sources = hashSources();
  if (!runNode([commandScript('electron-vite'), 'build', '--logLevel', logLevel])) fail('The build failed.');
  for (const bin of Object.values(readJson('package.json').bin)) chmodSync(join(ROOT, bin), 0o755);
  writeFileSync(BUILT_FROM, sources);
}

export function buildIfStale() {
  if (existsSync(BUILT_FROM) && readFileSync(BUILT_FROM, 'utf8') === hashSources()) return;
  console.error('Building…');
  build('warn');
}

/** Goes by content, because a checkout rewrites times and a deleted file leaves none. */
function hashSources() {
  const sources = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' }).sort();
  const hash = createHash('sha256');
  for (const name of [...SETTINGS, ...sources.map((source) => join('src', source))]) {
    const path = join(ROOT, name);
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) hash.update(name).update(readFileSync(path));
  }
  return hash.digest('hex');
}
