import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const WORKED_EXAMPLE = fileURLToPath(new URL('../fixtures/worked-example/first-0', import.meta.url));

/** An empty folder that goes when the test ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'cordwood-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Names, contents and modification times, to show that a folder was left untouched. */
export function fingerprint(folder: string): string[] {
  return ['', ...readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()].map((name) => {
    const stats = statSync(join(folder, name));
    const content = stats.isFile() ? readFileSync(join(folder, name)) : '';
    return `${name} ${stats.mtimeMs} ${createHash('sha1').update(content).digest('hex')}`;
  });
}
