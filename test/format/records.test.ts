import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildBatch } from '../../src/main/format/build-batch.ts';
import { FormatError } from '../../src/main/format/format-error.ts';
import { COMPRESSIONS, computeBatchChecksum, toBatch } from '../../src/main/format/record-batch.ts';
import { readRecords } from '../../src/main/format/records.ts';
import { checkProperty } from '../support/property.ts';

const payload = fc.option(fc.uint8Array({ maxLength: 200 }).map((bytes) => Buffer.from(bytes)));
const records = fc.array(
  fc.record({
    timestamp: fc.oneof(fc.bigInt(-1n, 5000n), fc.bigInt(0n, 2n ** 63n - 1n)),
    key: payload,
    value: payload,
    headers: fc.array(fc.record({ key: fc.string({ unit: 'grapheme' }), value: payload }), { maxLength: 3 }),
  }),
  { minLength: 1 },
);

test('any records come back exactly, under every codec', () =>
  checkProperty(
    fc.property(records, fc.constantFrom(...COMPRESSIONS), (written, compression) => {
      const batch = buildBatch(written, { compression });
      expect(computeBatchChecksum(batch.bytes)).toBe(batch.header.crc);
      expect([...readRecords(batch)]).toEqual(
        written.map((record, index) => ({ ...record, offset: BigInt(index) })),
      );
    }),
    300,
  ));

test('a changed byte gives as many records or a format error, and nothing else', () =>
  checkProperty(
    fc.property(
      records,
      fc.constantFrom(...COMPRESSIONS),
      fc.nat(),
      fc.integer({ min: 1, max: 255 }),
      (written, compression, place, mask) => {
        const { bytes } = buildBatch(written, { compression });
        bytes[61 + (place % (bytes.length - 61))]! ^= mask;
        let outcome;
        try {
          outcome = [...readRecords(toBatch(bytes))].length;
        } catch (error) {
          outcome = error instanceof FormatError ? 'refused' : error;
        }
        expect([written.length, 'refused']).toContain(outcome);
      },
    ),
    1500,
  ));
