import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MAX_DUMPED_BYTES, parseIfSound, readWhole } from '../../src/main/inspect/whole-file.ts';
import { scratchFolder } from '../support/scratch.ts';

const MIB = 1024 * 1024;

function fileOf(sizeBytes: number) {
  const path = join(scratchFolder(), 'leader-epoch-checkpoint');
  writeFileSync(path, '');
  truncateSync(path, sizeBytes);
  return { path };
}

test('a file that only gives context is parsed up to 16 MiB', () => {
  const lengthOf = (sizeBytes: number) => parseIfSound(fileOf(sizeBytes), ({ length }) => length);
  expect([lengthOf(16 * MIB), lengthOf(16 * MIB + 1)]).toEqual([16 * MIB, null]);
});

test('a dump reads up to 64 MiB, and names that limit', () => {
  expect(readWhole(fileOf(64 * MIB), MAX_DUMPED_BYTES).length).toBe(64 * MIB);
  expect(() => readWhole(fileOf(64 * MIB + 1), MAX_DUMPED_BYTES)).toThrow('only up to 64 MiB');
});
