import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { dumpJson, type Line, ofType } from '../../support/dumps.ts';

const SAMPLES = fileURLToPath(new URL('../../../../shared/samples/real', import.meta.url));
const present = existsSync(SAMPLES);
if (!present) {
  process.stderr.write('Skipping the dumps of what Kafka wrote: ../shared/samples/real is absent.\n');
}

describe.skipIf(!present)('log directories that Kafka wrote', () => {
  test('every file of batches is as another reader found it', () => {
    const { files } = JSON.parse(readFileSync(join(SAMPLES, 'expected.json'), 'utf8')) as { files: Line };
    expect(Object.keys(files).length).toBeGreaterThan(100);
    for (const [name, expected] of Object.entries(files)) {
      const lines = dumpJson(join(SAMPLES, name));
      const batches = ofType(lines, 'batch');
      const records = ofType(lines, 'record', 'marker', 'control');
      const distinct = (field: string) => [...new Set(batches.map((batch) => batch[field] as string))].sort();
      const found = {
        bytes: lines[0]!.size,
        batches: batches.length,
        records: records.length,
        controlRecords: records.length - ofType(lines, 'record').length,
        firstOffset: records[0]?.offset ?? null,
        lastOffset: records.at(-1)?.offset ?? null,
        magic: distinct('magic'),
        codecs: distinct('compression'),
        crcValid: batches.every(({ isValid }) => isValid === true),
        trailingBytes: ofType(lines, 'damage').reduce((sum, { size }) => sum + Number(size), 0),
      };
      expect(found, name).toEqual(expected);
    }
  });

  test('nothing in them is called damaged, and no internal record is opaque', () => {
    const lines = dumpJson(SAMPLES, { leftovers: true });
    expect(ofType(lines, 'damage', 'problem')).toEqual([]);
    const decoded = lines.filter((line) => line.decoded);
    expect(decoded.length).toBeGreaterThan(9800);
    expect(decoded.filter((line) => line.decoded.problem !== null)).toEqual([]);
  });
});
