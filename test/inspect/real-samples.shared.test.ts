import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { segmentFileName } from '../../src/shared/segment-file-name.ts';
import { FIRST_LOG } from '../support/mixed-log.ts';
import { asking, textOf } from './asking.ts';

const SAMPLES = fileURLToPath(new URL('../../../shared/samples/real', import.meta.url));

describe.skipIf(!fs.existsSync(SAMPLES))('the Files screen on directories that Kafka wrote', () => {
  test('every file reads without damage, and every internal record decodes', () => {
    const paths = fs
      .readdirSync(SAMPLES, { recursive: true, encoding: 'utf8' })
      .map((name) => join(SAMPLES, name));
    let decodedRecords = 0;
    for (const folder of new Set(paths.map((path) => dirname(path)))) {
      const { ask, list, rows, records } = asking(folder);
      const { segments, otherFiles } = list();
      const logs = segments.map(({ baseOffset }) => ({
        name: segmentFileName(baseOffset, 'log'),
        form: 'batches',
      }));
      for (const { name: file, form } of [...logs, ...otherFiles]) {
        if (form === 'entries' || form === 'lines') {
          expect(ask('files.outline', { file }).problem, file).toBeNull();
        }
        if (form !== 'batches') continue;
        expect(rows(file).filter(({ damage }) => damage)).toEqual([]);
        if (!folder.includes('__') && file !== 'bootstrap.checkpoint') continue;
        for (const { fields, summary } of rows(file)
          .slice(0, 100)
          .flatMap(({ position }) => records(file, position))) {
          expect([summary, fields.find(({ name }) => name === 'not decoded')]).toEqual([
            expect.any(String),
            undefined,
          ]);
          decodedRecords++;
        }
      }
    }
    expect(decodedRecords).toBeGreaterThan(100);
  });

  test.each(['gzip-0', 'snappy0821-0', 'snappy0822-0'])(
    'format 0 in %s gives the same 42 lines as uncompressed',
    (name) => {
      const values = (folder: string) => {
        const { byOffset } = asking(join(SAMPLES, 'magic0-carved', folder));
        return Array.from({ length: 42 }, (_, offset) => textOf(byOffset(offset).record!.value));
      };
      expect(values(name)).toEqual(values('none-0'));
      expect(asking(join(SAMPLES, 'magic0-carved', name)).rows(FIRST_LOG)[0]).toMatchObject({
        magic: 0,
        baseOffset: 0n,
      });
    },
  );
});
