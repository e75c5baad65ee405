import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildBatch } from '../../src/main/format/build-batch.ts';
import { assignOffsets } from '../../src/main/format/record-batch.ts';
import { SalvageScanner } from '../../src/main/inspect/salvage-scanner.ts';
import { checkProperty } from '../support/property.ts';

function batchAt(offset: number, value: Buffer) {
  const batch = buildBatch([{ timestamp: 1n, key: null, value, headers: [] }]);
  assignOffsets(batch, BigInt(offset), 0);
  return batch.bytes;
}

function scan(bytes: Buffer, sizeBytes = bytes.length) {
  const file = {
    read: (target: Buffer, position: number) =>
      position < bytes.length ? bytes.copy(target, 0, position) : 0,
  };
  return [...new SalvageScanner(file, sizeBytes)].map((stretch) =>
    stretch.kind === 'batch'
      ? Number(stretch.header.baseOffset)
      : [stretch.fault, stretch.position, stretch.end],
  );
}

/** Each is 256 bytes, so that a changed length can land on a later batch. */
const EVEN = [0, 1, 2, 3].map((offset) => batchAt(offset, Buffer.alloc(186, 'x')));

test('any one changed byte costs its own batch and no other', () =>
  checkProperty(
    fc.property(
      fc.nat(3),
      fc.oneof(fc.integer({ min: 8, max: 11 }), fc.integer({ min: 16, max: 255 })),
      fc.oneof(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: 255 })),
      (victim, at, flip) => {
        const bytes = Buffer.concat(EVEN);
        bytes[victim * 256 + at]! ^= flip;
        const damage = [expect.any(String), victim * 256, (victim + 1) * 256];
        expect(scan(bytes)).toEqual([0, 1, 2, 3].map((offset) => (offset === victim ? damage : offset)));
      },
    ),
    3000,
  ));

test('a wrong length is told from a cut, also in the last batch', () => {
  const bytes = Buffer.concat(EVEN);
  expect(scan(bytes.subarray(0, 1000))).toEqual([0, 1, 2, ['cut', 768, 1000]]);
  bytes[768 + 10] = 7;
  expect(scan(bytes)).toEqual([0, 1, 2, ['length', 768, 1024]]);
});

test('zeros and noise are stepped over, wherever they start', () => {
  const noise = Buffer.from(Array.from({ length: 70_000 }, (_, at) => Math.imul(at, 0x9e3779b1) >>> 29));
  expect(
    scan(Buffer.concat([EVEN[0]!, Buffer.alloc(5000), EVEN[1]!, noise, EVEN[2]!, Buffer.alloc(99)])),
  ).toEqual([0, ['zeros', 256, 5256], 1, [expect.any(String), 5512, 75_512], 2, ['zeros', 75_768, 75_867]]);
});

test("a batch inside a damaged batch's value is not taken for one of the log", () => {
  const outer = batchAt(1, batchAt(77, Buffer.from('inner')));
  outer[30]! ^= 1;
  expect(scan(Buffer.concat([EVEN[0]!, outer, EVEN[2]!]))).toEqual([
    0,
    ['checksum', 256, 256 + outer.length],
    2,
  ]);
});

test('a file that shrinks under the scan ends where it now does', () => {
  expect(scan(Buffer.concat(EVEN).subarray(0, 600), 1024)).toEqual([0, 1, ['cut', 512, 600]]);
});

test('huge false lengths between sound batches cost reads in proportion to the file', () => {
  const liar = Buffer.from(EVEN[0]!.subarray(0, 61));
  liar.writeInt32BE(2_000_000, 8);
  const pairs = Array.from({ length: 20_000 }, (_, offset) => [batchAt(offset, Buffer.alloc(0)), liar]);
  const bytes = Buffer.concat([...pairs.flat(), Buffer.alloc(2_000_000, 9)]);
  let readBytes = 0;
  const file = {
    read(target: Buffer, position: number) {
      // Every one of the claims together would be 40 GB.
      if ((readBytes += target.length) > 3e9) throw new Error('It reads too much.');
      return bytes.copy(target, 0, position);
    },
  };
  const stretches = [...new SalvageScanner(file, bytes.length)];
  expect(stretches.at(-1)).toMatchObject({ kind: 'damage', end: bytes.length });
  expect(stretches.filter(({ kind }) => kind === 'batch').length).toBeGreaterThan(2000);
});
