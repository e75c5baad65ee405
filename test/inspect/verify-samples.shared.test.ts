import fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { compressionOf, isControl } from '../../src/main/format/record-batch.ts';
import { isLegacy, openLegacy } from '../../src/main/format/legacy-message.ts';
import { readRecords } from '../../src/main/format/records.ts';
import { discover } from '../../src/main/inspect/folders/discover.ts';
import { verify } from '../../src/main/inspect/verify/verify.ts';
import { LogWalk } from '../../src/main/inspect/walk/log-walk.ts';
import { Meter } from '../../src/main/inspect/walk/meter.ts';
import { loneSegment } from '../../src/main/inspect/walk/segments.ts';

const SAMPLES = fileURLToPath(new URL('../../../shared/samples/real', import.meta.url));
const present = fs.existsSync(SAMPLES);
if (!present) {
  process.stderr.write('Skipping the check of sample log directories: ../shared/samples/real is absent.\n');
}

/** In the terms of `expected.json`. */
function read(path: string) {
  const file = discover(path).file!;
  const found = {
    bytes: file.sizeBytes,
    batches: 0,
    controlRecords: 0,
    crcValid: true,
    trailingBytes: file.sizeBytes,
  };
  const [offsets, magics, codecs] = [[] as number[], new Set<number>(), new Set<string | undefined>()];
  for (const step of new LogWalk(new Meter(0, undefined, String)).through(loneSegment(file))) {
    if (step.kind === 'lost') found.crcValid = false;
    else {
      const records = [...(isLegacy(step.header) ? openLegacy(step).messages : readRecords(step))];
      offsets.push(...records.map(({ offset }) => Number(offset)));
      found.batches++;
      found.trailingBytes -= step.bytes.length;
      if (isControl(step.header)) found.controlRecords += records.length;
      magics.add(step.header.magic);
      codecs.add(compressionOf(step.header));
    }
  }
  return {
    ...found,
    records: offsets.length,
    firstOffset: offsets[0] ?? null,
    lastOffset: offsets.at(-1) ?? null,
    magic: [...magics].sort((a, b) => a - b),
    codecs: [...codecs].map(String).sort(),
  };
}

describe.skipIf(!present)('sample log directories from Kafka 0.8 to 3.9', async () => {
  const expected = () =>
    (
      JSON.parse(fs.readFileSync(join(SAMPLES, 'expected.json'), 'utf8')) as {
        files: Record<string, { records: number }>;
      }
    ).files;

  test('are read as kafka-python reads them', () => {
    const names = Object.keys(expected());
    expect(names.length).toBeGreaterThan(150);
    expect(Object.fromEntries(names.map((name) => [name, read(join(SAMPLES, name))]))).toEqual(expected());
  });

  test('have no error, and no warning but for the indexes that were not copied', async () => {
    const { findings, checked } = await verify(SAMPLES);
    expect(new Set(findings.filter(({ severity }) => severity !== 'note').map(({ code }) => code))).toEqual(
      new Set(['missing-index']),
    );
    expect(checked.records).toBe(Object.values(expected()).reduce((sum, { records }) => sum + records, 0));
  });
});
