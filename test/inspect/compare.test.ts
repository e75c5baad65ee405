import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sealBatch } from '../../src/main/format/record-batch.ts';
import { compare } from '../../src/main/inspect/compare/compare.ts';
import { scratchFolder } from '../support/scratch.ts';
import { batchAt, legacyAt, named, writeFiles } from './stored-logs.ts';

/** Each replica is its segments by base offset, on a broker of its own. */
async function compared(...replicas: Record<number, Buffer[]>[]) {
  const root = scratchFolder();
  for (const [broker, segments] of replicas.entries()) {
    for (const [base, batches] of Object.entries(segments)) {
      writeFiles(join(root, `broker-${broker}/t-0`), { [named(Number(base))]: batches });
    }
  }
  const { findings, partitions } = await compare([root]);
  return {
    ...partitions[0]!,
    found: findings.map(({ severity, code, file }) => `${severity} ${code} ${file.split('/')[0]}`),
  };
}

const pairs = (...offsets: number[]) => offsets.map((offset) => batchAt(offset, 2));

test('segment boundaries do not matter', async () => {
  expect(
    await compared({ 0: pairs(0, 2, 4, 6) }, { 0: pairs(0), 2: pairs(2, 4), 6: pairs(6) }),
  ).toMatchObject({ found: [], identicalBatches: 4, divergence: null });
});

test('retention, lag and a torn tail are notes', async () => {
  const { found } = await compared(
    { 0: pairs(0, 2, 4, 6) },
    { 4: pairs(4, 6) },
    { 0: [...pairs(0, 2), batchAt(4, 2).subarray(0, 99)] },
  );
  expect(found).toEqual(['note starts-later broker-1', 'note ends-earlier broker-2']);
});

test('compaction is a note, whether it dropped a batch or thinned it, unless a record changed', async () => {
  const thinned = (value?: string) => {
    const bytes = batchAt(2, 1, { value });
    bytes.writeInt32BE(1, 23);
    return sealBatch(bytes).bytes;
  };
  const full = { 0: pairs(0, 2, 4, 6) };
  expect((await compared(full, { 0: [...pairs(0), thinned(), ...pairs(6)] })).found).toEqual([
    'note compacted broker-1',
  ]);
  expect(
    (await compared(full, { 0: [...pairs(0), thinned('other'), ...pairs(4, 6)] })).divergence,
  ).toMatchObject({ offset: 2n });
});

test('a hole among records without keys is not compaction', async () => {
  const log = [0, 1, 2].map((offset) => batchAt(offset, 1, { isKeyless: true }));
  expect((await compared({ 0: log }, { 0: [log[0]!, log[2]!] })).found).toEqual([
    'warning missing-records broker-1',
  ]);
});

test.each([
  ['leader epochs are 3 and 0', batchAt(4, 2, { epoch: 3 })],
  ['records have different values', batchAt(4, 2, { value: 'other' })],
  ['batches span different offsets', batchAt(4, 1)],
])('the first divergence is laid to the replica that stands alone: %s', async (reason, odd) => {
  const { found, divergence } = await compared(
    { 0: [...pairs(0, 2), odd, batchAt(6, 2, { epoch: 3 })] },
    { 0: pairs(0, 2, 4, 6) },
    { 0: pairs(0, 2), 4: pairs(4, 6) },
  );
  expect(found).toEqual(['error divergence broker-0']);
  expect(divergence).toMatchObject({ offset: 4n, reason: expect.stringContaining(reason) });
  const position = Buffer.concat(pairs(0, 2)).length;
  expect(divergence!.batches.map((batch) => batch.position)).toEqual([position, position, 0]);
});

test('damage is an error of its replica, and no divergence', async () => {
  const log = pairs(0, 2, 4);
  log[1]![80]! ^= 1;
  expect(await compared({ 0: pairs(0, 2, 4) }, { 0: log })).toMatchObject({
    found: ['error bad-checksum broker-1'],
    divergence: null,
  });
});

test('old formats are compared by their messages', async () => {
  const plain = [0, 1, 2].map((offset) => legacyAt(0, offset));
  expect((await compared({ 0: plain }, { 0: [legacyAt(0, 0, 3)] })).divergence).toBeNull();
  expect((await compared({ 0: plain }, { 0: [legacyAt(1, 0, 3)] })).divergence).toMatchObject({ offset: 0n });
});

test('folders that are named one by one are compared whatever their names, but not with themselves', async () => {
  const id = (letter: string) => `version: 0\ntopic_id: ${letter.repeat(22)}`;
  const root = writeFiles(scratchFolder(), {
    [`t-0/${named(0)}`]: pairs(0),
    't-0/partition.metadata': id('a'),
    [`backup/${named(0)}`]: pairs(0),
    'backup/partition.metadata': id('b'),
  });
  expect((await compare([join(root, 't-0'), join(root, 'backup')])).findings).toMatchObject([
    { code: 'different-topics', file: join(root, 'backup') },
  ]);
  await expect(compare([join(root, 't-0'), join(root, 't-0')])).rejects.toThrow('nothing to compare');
});
