import { cpSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { describeWith } from '../support/programs.ts';
import { serve } from '../support/serve.ts';
import { startJavaClient } from './clients/java-client.ts';
import { CODECS, sampleRecords } from './clients/records.ts';
import { dump } from './dump-log.ts';
import { filesEndingIn, partitionFolder, storedBatches } from './partition-files.ts';

const PLACE = { topic: 'dumped', partition: 0 };
const RECORDS_PER_CODEC = 300;
const RECORDS = sampleRecords(RECORDS_PER_CODEC * CODECS.length);

function totalBytes(files: string[]) {
  return files.reduce((sum, file) => sum + statSync(file).size, 0);
}

describeWith(['java', 'mvn'], "Kafka's DumpLogSegments", () => {
  let folder: string;
  const files = (extension: string) => filesEndingIn(folder, extension);

  beforeAll(async () => {
    const data = mkdtempSync(join(tmpdir(), 'cordwood-dump-'));
    const cluster = await serve({ data });
    const java = await startJavaClient(cluster.bootstrap);
    try {
      const configs = { 'segment.bytes': 16_384, 'index.interval.bytes': 512, 'retention.ms': -1 };
      await java.call('createTopic', { topic: PLACE.topic, partitionCount: 1, configs });
      for (const [index, codec] of CODECS.entries()) {
        const records = RECORDS.slice(index * RECORDS_PER_CODEC, (index + 1) * RECORDS_PER_CODEC);
        const settings = { 'compression.type': codec, 'batch.size': 2048 };
        await java.call('produce', { ...PLACE, records, settings });
      }
    } finally {
      await java.close();
      expect(await cluster.stop()).toBe(0);
    }
    folder = partitionFolder(cluster.brokers, PLACE);
    return () => rmSync(data, { recursive: true });
  });

  test('reads every record of every segment, in every codec', async () => {
    expect(files('.log').length).toBeGreaterThan(10);
    const { complaints, matching } = await dump(files('.log'), '--deep-iteration', '--print-data-log');
    expect(complaints).toEqual([]);
    expect(matching(/^baseOffset/)).toHaveLength(storedBatches(folder).length);
    for (const codec of CODECS) expect(matching(new RegExp(`compresscodec: ${codec} `))).not.toEqual([]);
    expect(matching(/^\| offset/).map((line) => line.replace(/ keySize: .* headerKeys:/, ''))).toEqual(
      RECORDS.map(({ timestamp, key, value }, offset) =>
        [
          `| offset: ${offset} CreateTime: ${timestamp} [origin,trace]`,
          key === null ? '' : ` key: ${key}`,
          value === null ? '' : ` payload: ${value}`,
        ].join(''),
      ),
    );
  });

  test('finds that every index entry agrees with the log', async () => {
    const { complaints, matching } = await dump([...files('.index'), ...files('.timeindex')]);
    expect(complaints).toEqual([]);
    expect(matching(/^offset: \d+ position: [1-9]/)).toHaveLength(totalBytes(files('.index')) / 8);
    expect(matching(/^timestamp: /)).toHaveLength(totalBytes(files('.timeindex')) / 12);
    expect(totalBytes(files('.index')) / 8).toBeGreaterThan(50);
  });

  test('passes the indexes with --verify-index-only and --index-sanity-check', async () => {
    const indexes = [...files('.index'), ...files('.timeindex')];
    expect((await dump(indexes, '--verify-index-only')).complaints).toEqual([]);
    const { complaints, matching } = await dump(indexes, '--index-sanity-check');
    expect(complaints).toEqual([]);
    expect(matching(/passed sanity check/)).toHaveLength(indexes.length);
  });

  test("reads each producer's last sequence from the snapshot of a clean stop", async () => {
    const { complaints } = await dump(files('.snapshot'));
    expect(complaints).toEqual([]);
    const last = files('.snapshot').at(-1)!;
    expect(Number.parseInt(basename(last))).toBe(RECORDS.length);
    // Of several entries for one producer, Kafka keeps the last.
    const entries = (await dump([last])).matching(/^producerId/);
    const states = new Map(
      entries.map((line) => [line.split(' ')[1], /lastSequence: \d+ lastOffset: \d+/.exec(line)![0]]),
    );
    expect([...states.values()].toSorted()).toEqual(
      CODECS.map(
        (_, index) =>
          `lastSequence: ${RECORDS_PER_CODEC - 1} lastOffset: ${(index + 1) * RECORDS_PER_CODEC - 1}`,
      ).toSorted(),
    );
  });

  test('does complain of a copy with one bit changed in each kind of file', async () => {
    const copy = mkdtempSync(join(tmpdir(), 'cordwood-damaged-'));
    onTestFinished(() => rmSync(copy, { recursive: true }));
    cpSync(folder, copy, { recursive: true });
    const damage = (extension: string, segment: number, position: number) => {
      const file = filesEndingIn(copy, extension).at(segment)!;
      const bytes = readFileSync(file);
      bytes[position]! ^= 1;
      writeFileSync(file, bytes);
      return file;
    };

    const { complaints } = await dump([
      damage('.log', 0, 100),
      damage('.index', 1, 3),
      damage('.timeindex', 2, 7),
      damage('.snapshot', -1, 20),
    ]);
    expect(complaints).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/isvalid: false/),
        expect.stringMatching(/^Mismatches in .*\.index/),
        expect.stringMatching(/^Found timestamp mismatch in .*\.timeindex/),
        expect.stringMatching(/^Snapshot is corrupt/),
      ]),
    );
  });
});
