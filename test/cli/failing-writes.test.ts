/** A limit on the size of files makes a write fail partway, as a full disk does, and needs no privileges. */
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PRODUCT_ENV } from '../support/product-env.ts';
import { scratchFolder, WORKED_EXAMPLE } from '../support/scratch.ts';
import { CLI } from '../support/serve.ts';

function runWithSmallFiles(...args: string[]) {
  const command = ['-c', 'ulimit -f 20 && exec "$@"', 'sh', process.execPath, CLI, ...args];
  return spawnSync('sh', command, { env: PRODUCT_ENV, encoding: 'utf8' });
}

const FAILURE = { status: 2, stderr: expect.stringContaining('cannot be written: EFBIG') };

describe.runIf(process.platform !== 'win32')('a write that fails', () => {
  test('ends an export, and spares the file that it was to replace', () => {
    const folder = scratchFolder();
    const out = join(folder, 'first.jsonl');
    writeFileSync(out, 'old');

    const run = runWithSmallFiles('export', 'first', '--folder', WORKED_EXAMPLE, '--out', out, '--replace');

    expect(run).toMatchObject(FAILURE);
    expect([readdirSync(folder), readFileSync(out, 'utf8')]).toEqual([['first.jsonl'], 'old']);
  });

  test('ends a rescue, which leaves no half of a log', () => {
    const folder = scratchFolder();

    expect(runWithSmallFiles('rescue', WORKED_EXAMPLE, '--out', join(folder, 'rescued'))).toMatchObject(
      FAILURE,
    );
    expect(readdirSync(folder)).toEqual([]);
  });
});
