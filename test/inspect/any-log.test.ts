import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { buildBatch } from '../../src/main/format/build-batch.ts';
import { assignOffsets } from '../../src/main/format/record-batch.ts';
import { entriesOf, FIRST_LOG as LOG, mixedEntries, startsOf, timeOf } from '../support/mixed-log.ts';
import { checkProperty } from '../support/property.ts';
import { WORKED_EXAMPLE } from '../support/scratch.ts';
import { asking, folderWith, textOf } from './asking.ts';

const ENTRIES = mixedEntries();
const STARTS = startsOf(ENTRIES);
const OFFSETS = [...Array(39).keys()];
const INDEX = LOG.replace('log', 'index');
const TIME_INDEX = LOG.replace('log', 'timeindex');

describe('formats 0, 1 and 2 in one file', () => {
  test('each batch lists its true offsets, and its fields lead to its bytes', () => {
    const { ask, list, rows, records } = asking(folderWith({ [LOG]: Buffer.concat(ENTRIES) }));
    expect(list().logEndOffset).toBe(39n);
    expect(rows(LOG).map(({ position }) => position)).toEqual(STARTS);
    expect(rows(LOG)[3]).toMatchObject({
      magic: 0,
      compression: 'gzip',
      baseOffset: 3n,
      lastOffset: 5n,
      recordCount: 3,
    });
    const seen = STARTS.flatMap((batchPosition) => {
      const { compression, fields } = ask('files.batch', { file: LOG, batchPosition });
      expect(
        fields.reduce((next, { start, length }) => (start === next ? start + length : NaN), batchPosition),
      ).not.toBeNaN();
      return records(LOG, batchPosition).map(({ offset, fields: own }) => {
        const { start, length } = own.find(({ name }) => name === 'value')!;
        const call = compression === 'none' ? 'files.bytes' : 'files.decompressedBytes';
        return `${offset} ${Buffer.from(ask(call, { file: LOG, batchPosition, start, length })).toString()}`;
      });
    });
    expect(seen).toEqual(OFFSETS.map((offset) => `${offset} msg-${offset}`));
  });

  test('every record is found by its offset, and by its time if it has one', () => {
    const { byOffset, byTime } = asking(folderWith({ [LOG]: Buffer.concat(ENTRIES) }));
    expect(OFFSETS.map((offset) => textOf(byOffset(offset).record?.value))).toEqual(
      OFFSETS.map((offset) => `msg-${offset}`),
    );
    expect(OFFSETS.map((offset) => Number(byTime(timeOf(offset) - 1n).record?.offset))).toEqual(
      OFFSETS.map((offset) => Math.max(12, offset)),
    );
    expect(byOffset(16)).toMatchObject({
      indexStep: { isMissing: true },
      notes: [expect.stringContaining('has no .index')],
    });
    expect(byOffset(16).scanStep?.batches.at(-1)).toMatchObject({ baseOffset: 15n, lastOffset: 17n });
  });

  test("an old index entry, which names a wrapper's first offset, is believed", () => {
    const index = Buffer.alloc(8);
    index.writeInt32BE(15);
    index.writeInt32BE(STARTS[9]!, 4);
    const { byOffset } = asking(folderWith({ [LOG]: Buffer.concat(ENTRIES), [INDEX]: index }));
    expect(byOffset(16)).toMatchObject({ notes: [], scanStep: { batchCount: 1 }, record: { offset: 16n } });
  });

  test('a wrapper that compaction thinned keeps its offsets', () => {
    const { byOffset } = asking(folderWith({ [LOG]: entriesOf(1, 'gzip', [4, 7, 9])[0]! }));
    expect(textOf(byOffset(7).record?.value)).toBe('msg-7');
    expect(byOffset(5)).toMatchObject({ verdict: 'compacted', nextOffset: 7n });
  });
});

describe('damage', () => {
  test('any changed byte is one row, seen alike from either side, and costs only its own offsets', () => {
    const folder = folderWith({ [LOG]: Buffer.concat(ENTRIES) });
    const { ask, rows, byOffset } = asking(folder);
    const sound = rows(LOG);
    return checkProperty(
      fc.property(
        fc.nat(ENTRIES.length - 2),
        fc.nat(),
        fc.integer({ min: 1, max: 255 }),
        (victim, where, flip) => {
          const bytes = Buffer.concat(ENTRIES);
          bytes[STARTS[victim]! + 16 + (where % (ENTRIES[victim]!.length - 16))]! ^= flip;
          fs.writeFileSync(join(folder, LOG), bytes);
          const lost = sound[victim]!;
          if (lost.damage) throw new Error('The file was sound.');
          const damage = { kind: 'damaged', from: lost.baseOffset, until: lost.lastOffset + 1n };
          const forwards = rows(LOG);
          expect(forwards).toMatchObject(
            sound.with(victim, { position: lost.position, sizeBytes: lost.sizeBytes, damage } as never),
          );
          expect(
            ask('files.batches', { file: LOG, position: bytes.length, before: 99, after: 0 }).batches,
          ).toEqual(forwards);
          expect(byOffset(Number(lost.baseOffset))).toMatchObject({
            verdict: 'damaged',
            damage: { position: lost.position },
            nextOffset: damage.until,
          });
          expect(byOffset(Number(damage.until)).record?.offset).toBe(damage.until);
        },
      ),
      150,
    );
  });

  test('a wild offset, which no checksum covers, hides no other batch', () => {
    const bytes = Buffer.concat(ENTRIES).fill(0x10, STARTS[13]! + 2, STARTS[13]! + 3);
    const { rows, byOffset, list } = asking(folderWith({ [LOG]: bytes }));
    expect(rows(LOG)[13]?.damage).toMatchObject({ from: 27n, until: 30n });
    expect([byOffset(28).verdict, byOffset(31).record?.offset, list().logEndOffset]).toEqual([
      'damaged',
      31n,
      39n,
    ]);
  });

  test.each([
    ['unused', 2 ** 30, 39n],
    ['torn', STARTS.at(-1)! + 70, 36n],
  ])('a tail that is %s is told from damage', (kind, sizeBytes, logEndOffset) => {
    const folder = folderWith({ [LOG]: Buffer.concat(ENTRIES), [INDEX]: '', [TIME_INDEX]: '' });
    fs.truncateSync(join(folder, LOG), sizeBytes);
    fs.truncateSync(join(folder, INDEX), 10_485_760);
    const { ask, rows, list, byOffset } = asking(folder);
    expect(rows(LOG).at(-1)?.damage).toMatchObject({ kind, from: logEndOffset, until: null });
    expect([list().logEndOffset, byOffset(39).verdict]).toEqual([logEndOffset, 'past-end']);
    expect(ask('files.outline', { file: INDEX })).toMatchObject({
      count: 0,
      note: expect.stringMatching(/^1310720 slots are zeros/),
    });
  });

  test('a write that is torn in a preallocated log is no damage', () => {
    const folder = folderWith({ [LOG]: Buffer.concat(ENTRIES).subarray(0, STARTS.at(-1)! + 70) });
    fs.truncateSync(join(folder, LOG), 2 ** 30);
    expect(asking(folder).rows(LOG).at(-1)?.damage).toMatchObject({ kind: 'torn', from: 36n });
  });

  test('a time index entry that the log contradicts is not used', () => {
    const folder = folderWith({});
    fs.cpSync(WORKED_EXAMPLE, folder, { recursive: true });
    const bytes = fs.readFileSync(join(folder, TIME_INDEX));
    const { found } = asking(folder).byTime(timeOf(2490)).timeIndexStep!;
    bytes.writeInt32BE(4000, found!.slot * 12 + 8);
    fs.writeFileSync(join(folder, TIME_INDEX), bytes);
    expect(asking(folder).byTime(timeOf(2490))).toMatchObject({
      record: { offset: 2490n },
      notes: [expect.stringContaining('of the .timeindex does not match')],
    });
  });
});

test('a large segment without indexes is read only near the goal, also once it has grown or been replaced', () => {
  const batchesOf = (first: number, count: number, valueBytes: number) =>
    Array.from({ length: count }, (_, index) => {
      const batch = buildBatch([
        { timestamp: timeOf(first + index), key: null, value: Buffer.alloc(valueBytes, 'x'), headers: [] },
      ]);
      assignOffsets(batch, BigInt(first + index), 0);
      return batch.bytes;
    });
  const entries = batchesOf(0, 3000, 4000);
  const folder = folderWith({ [LOG]: Buffer.concat(entries).fill(0xff, 5_000_000, 5_100_000) });
  const { ask, byOffset, byTime } = asking(folder);
  const expectNear = (offset: number) => {
    for (const { record, scanStep } of [byOffset(offset), byTime(timeOf(offset))]) {
      expect(record?.offset).toBe(BigInt(offset));
      expect(scanStep?.batchCount).toBeLessThan(200);
    }
  };
  for (const offset of [2999, 0, 1700, 1300]) expectNear(offset);
  const { batches } = ask('files.batches', { file: LOG, position: 5_050_000, before: 300, after: 1 });
  expect(batches).toHaveLength(302);
  expect(batches[300]?.damage).toMatchObject({ from: 1228n, until: 1254n });

  fs.appendFileSync(join(folder, LOG), Buffer.concat(batchesOf(3000, 500, 4000)));
  expectNear(3499);
  fs.writeFileSync(join(folder, LOG), Buffer.concat(batchesOf(0, 3000, 3000)));
  expectNear(2000);
});
