import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const OUT = join(import.meta.dirname, '../../out');
const read = (path: string) => readFileSync(join(OUT, path), 'utf8');

test('the preload is one CommonJS file that requires only electron', () => {
  const preload = read('preload/index.cjs');

  expect(readdirSync(join(OUT, 'preload'))).toEqual(['index.cjs']);
  expect(preload.match(/\brequire\(.*?\)/g)).toEqual(['require("electron")']);
  expect(preload).not.toMatch(/^(import|export)\b/m);
});

test("only Electron's entry imports electron, and nothing imports that entry", () => {
  const bundles = readdirSync(join(OUT, 'main')).filter((name) => name.endsWith('.js'));
  const containing = (pattern: RegExp) => bundles.filter((name) => pattern.test(read(`main/${name}`)));

  expect(containing(/["']electron["']/)).toEqual(['main.js']);
  expect(containing(/["']\.\/main\.js["']/)).toEqual([]);
});

test('the command can be run directly', () => {
  expect(read('main/cli.js')).toMatch(/^#!\/usr\/bin\/env node\n/);
  // Windows has no such bit: there npm writes a .cmd file from the line above.
  if (process.platform !== 'win32') expect(statSync(join(OUT, 'main/cli.js')).mode & 0o111).toBe(0o111);
});
