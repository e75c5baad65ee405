import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildBatch } from '../../src/main/format/build-batch.ts';
import { viewFolder } from '../../src/main/inspect/folder-view.ts';
import { inspect } from '../../src/main/inspect/inspector.ts';
import { splitBatches } from '../support/batches.ts';
import { checkProperty } from '../support/property.ts';
import { scratchFolder, WORKED_EXAMPLE } from '../support/scratch.ts';

const LOG = '00000000000000000000.log';
const replica = { topic: 'first', partition: 0, broker: 0 };
const segment = { ...replica, segment: 0n };
const example = viewFolder(WORKED_EXAMPLE);

test('a page holds the batch at any byte and exactly its neighbours', () => {
  let end = 0;
  const starts = splitBatches(readFileSync(join(WORKED_EXAMPLE, LOG))).map(
    ({ bytes }) => (end += bytes.length) - bytes.length,
  );
  const indexed = inspect(example, 'files.offsetIndex', { ...segment, start: 0, limit: 99 }).map(
    ({ position }) => position,
  );
  return checkProperty(
    fc.property(fc.nat(end + 500), fc.nat(60), fc.nat(60), (position, before, after) => {
      const at = starts.findLastIndex((start) => start <= position);
      const { batches } = inspect(example, 'files.batches', { ...segment, position, before, after });
      expect(batches.map((batch) => [batch.position, batch.indexed])).toEqual(
        starts
          .slice(Math.max(0, at - before), at + after + 1)
          .map((start) => [start, indexed.includes(start)]),
      );
    }),
    300,
  );
});

test("a batch's fields and records cover its bytes without a gap", () => {
  const batch = { ...segment, batchPosition: 49_343 };
  const detail = inspect(example, 'files.batch', batch);
  const records = inspect(example, 'files.records', { ...batch, start: 0, limit: 99 });
  let next = detail.position;
  for (const { start, length } of [...detail.fields, ...records.flatMap(({ fields }) => fields)]) {
    expect(start).toBe(next);
    next += length;
  }
  expect(next).toBe(49_483);
  expect(detail.fields[4]?.value).toEqual({ kind: 'checksum', stored: 0xf4e191c8, computed: 0xf4e191c8 });
  expect(records[0]).toMatchObject({ offset: 2490n, start: 49_404, length: 15, key: null });
  const located = [49_403, 49_404, 49_418, 49_419, 49_483].map((byte) =>
    inspect(example, 'files.recordAtByte', { ...batch, byte }),
  );
  expect(located).toEqual([null, 0, 0, 1, null]);
});

test("a compressed batch's records point into its decompressed bytes, and long values are cut", () => {
  const folder = scratchFolder();
  const value = Buffer.from('0123456789'.repeat(500));
  const headers = Array.from({ length: 300 }, () => ({ key: 'h', value: null }));
  writeFileSync(
    join(folder, LOG),
    buildBatch([{ timestamp: 1n, key: Buffer.alloc(0), value, headers }], { compression: 'zstd' }).bytes,
  );
  const [view, batch] = [viewFolder(folder), { ...segment, batchPosition: 0 }];
  const [record] = inspect(view, 'files.records', { ...batch, start: 0, limit: 1 });
  expect([record?.key?.length, record?.value?.length, record?.value?.bytes.buffer.byteLength]).toEqual([
    0, 5000, 1024,
  ]);
  const { start, length } = record!.fields.find(({ name }) => name === 'value')!;
  expect(Buffer.from(inspect(view, 'files.decompressedBytes', { ...batch, start, length }))).toEqual(value);
  expect(record?.fields.at(-1)).toMatchObject({ name: 'moreHeaders', length: 50 * 3 });
});

test('damage is shown where it is, between the batches that can be read', () => {
  const folder = scratchFolder();
  cpSync(WORKED_EXAMPLE, folder, { recursive: true });
  writeFileSync(
    join(folder, LOG),
    readFileSync(join(folder, LOG))
      .fill(0x7f, 49_343 + 16, 49_343 + 17)
      .fill(0x7e, 49_251 + 61, 49_251 + 62),
  );
  const view = viewFolder(folder);
  const { batches } = inspect(view, 'files.batches', { ...segment, position: 49_111, before: 0, after: 2 });
  expect(batches).toMatchObject([
    { position: 49_111, damage: null },
    { position: 49_251, damage: { message: expect.stringContaining('Offsets 2488 to 2494 are unreadable') } },
    { position: 49_483, damage: null },
  ]);
  expect(inspect(view, 'files.batch', { ...segment, batchPosition: 49_251 })).toMatchObject({
    readableRecords: 0,
    problem: expect.stringContaining('declares 63 bytes'),
  });
});

test("only the partition's own files can be read", () => {
  const read = (file: string) =>
    inspect(example, 'files.bytes', { ...replica, file, start: 107_715, length: 99 });
  expect(read(LOG)).toHaveLength(3);
  expect(() => read(`../first-0/${LOG}`)).toThrow('has no file named');
});
