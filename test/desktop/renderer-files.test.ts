import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { respondWithFile } from '../../src/main/desktop/renderer-files.ts';

const parent = mkdtempSync(join(tmpdir(), 'cordwood-desktop-'));
const folder = join(parent, 'renderer');
mkdirSync(join(folder, 'assets'), { recursive: true });
writeFileSync(join(folder, 'index.html'), 'the page');
writeFileSync(join(folder, 'assets/my app.js'), 'the script');
// Its path starts as the folder's does.
writeFileSync(join(parent, 'renderer-private.txt'), 'private');
afterAll(() => rmSync(parent, { recursive: true }));

test.each([
  ['cordwood://app/', 'text/html', 'the page'],
  ['cordwood://app/?query#/topics', 'text/html', 'the page'],
  ['cordwood://app/assets/my%20app.js', 'text/javascript', 'the script'],
])('%s is served as %s, under a CSP', async (url, type, body) => {
  const response = await respondWithFile(folder, url);

  expect(await response.text()).toBe(body);
  expect(response.headers.get('content-type')).toBe(type);
  expect(response.headers.get('content-security-policy')).toContain("default-src 'self'");
});

test.each([
  'cordwood://app/../renderer-private.txt',
  'cordwood://app/..%2Frenderer-private.txt',
  'cordwood://app/..%5Crenderer-private.txt',
  'cordwood://app/assets/%2e%2e%2f%2e%2e%2frenderer-private.txt',
  'cordwood://other/index.html',
  'cordwood://app/assets',
  'cordwood://app/%00',
  'cordwood://app/%zz',
])('%s is not found', async (url) => {
  expect((await respondWithFile(folder, url)).status).toBe(404);
});
