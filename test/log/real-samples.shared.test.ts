import fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { readRecords } from '../../src/main/format/records.ts';
import { explainSeek } from '../../src/main/inspect/explain-seek.ts';
import { viewFolder } from '../../src/main/inspect/folder-view.ts';
import { readPartition } from '../../src/main/inspect/partition-reader.ts';
import { PartitionLog } from '../../src/main/log/partition-log.ts';
import { splitBatches } from '../support/batches.ts';
import { logConfig } from '../support/logs.ts';
import { scratchFolder } from '../support/scratch.ts';
import { testSystem } from '../support/test-system.ts';

const SAMPLES = fileURLToPath(new URL('../../../shared/samples/real', import.meta.url));
const present = fs.existsSync(SAMPLES);
if (!present) {
  process.stderr.write('Skipping the log directories that Kafka wrote: ../shared/samples/real is absent.\n');
}

const filesIn = (folder: string, suffix: string) =>
  fs
    .readdirSync(folder)
    .filter((name) => name.endsWith(suffix))
    .sort();
const batchesIn = (folder: string) =>
  filesIn(folder, '.log').flatMap((name) => splitBatches(fs.readFileSync(join(folder, name))));

describe.skipIf(!present)('log directories that Kafka wrote', () => {
  test("appending the same batches gives Kafka's segments and indexes byte for byte", async () => {
    const source = join(SAMPLES, 'many-segments/test_topic_a-0');
    const directory = scratchFolder();
    const log = PartitionLog.create(testSystem().system, directory, logConfig({ 'segment.bytes': 30_000 }));
    for (const batch of batchesIn(source)) log.append(batch);
    await log.close();

    expect(filesIn(source, '.index')).toHaveLength(31);
    for (const suffix of ['.log', '.index', '.timeindex']) {
      const contents = (folder: string) =>
        filesIn(folder, suffix).map((name) => [name, fs.readFileSync(join(folder, name), 'hex')]);
      expect(contents(directory)).toEqual(contents(source));
    }
  });

  test.each([
    ['gzip/lsx1-0', 14],
    ['snappy/some-topic-0', 9],
    ['many-segments/test_topic_a-0', 9100],
  ])('a seek finds the records of %s by offset and by time', (name, count) => {
    const folder = join(SAMPLES, name);
    const records = batchesIn(folder).flatMap((batch) => [...readRecords(batch)]);
    expect(records).toHaveLength(count);
    readPartition(viewFolder(folder), (reader) => {
      for (const { offset, timestamp } of records.filter((_, index) => count < 100 || index % 37 === 0)) {
        expect(explainSeek(reader, { by: 'offset', offset }, { maxPayloadBytes: 0 }).record).toMatchObject({
          offset,
          timestamp,
        });
        const first = records.find((record) => record.timestamp >= timestamp);
        expect(explainSeek(reader, { by: 'time', timestamp }, { maxPayloadBytes: 0 }).record?.offset).toBe(
          first?.offset,
        );
      }
    });
  });

  test('a seek explains an offset that compaction removed', () => {
    const view = viewFolder(join(SAMPLES, 'offsets-compacted/__consumer_offsets-39'));
    const { reason } = readPartition(view, (reader) =>
      explainSeek(reader, { by: 'offset', offset: 1n }, { maxPayloadBytes: 0 }),
    );
    expect(reason).toBe(
      'The log has a gap at offset 1, as compaction leaves. The next record is at offset 4.',
    );
  });
});
