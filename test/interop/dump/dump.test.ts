import { cpSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { readDefinitions } from '../../../scripts/generate-protocol/definitions.ts';
import type { RawRecord } from '../../../src/main/coordinator/record-schema.ts';
import { buildBatch } from '../../../src/main/format/build-batch.ts';
import { dumpGroups } from '../../../src/main/inspect/dump/groups.ts';
import { toJson } from '../../../src/main/inspect/dump/print/fields.ts';
import { discover } from '../../../src/main/inspect/folders/discover.ts';
import { readFolderGroups } from '../../../src/main/inspect/folders/groups.ts';
import * as layouts from '../../../src/main/protocol/generated/record-layouts.ts';
import {
  dumpJson,
  type Line,
  ofType,
  parseJson,
  parseLines,
  printed,
  writeSegment,
} from '../../support/dumps.ts';
import { describeWith } from '../../support/programs.ts';
import { kafkaJarFolder } from '../../support/reference-kafka/jars.ts';
import { javaProgramArguments } from '../../support/reference-kafka/java.ts';
import { runOrThrow } from '../../support/reference-kafka/run.ts';
import { kafkaWrittenDirectories, MOMENTS } from '../../support/reference-kafka/written-directories.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { everyRecord } from './every-record.ts';
import { jsonAsKafka, kafkaDump, textAsKafka } from './kafka-lines.ts';

const INTERNAL = [
  { decoder: 'offsets', topic: '__consumer_offsets', values: layouts.GROUP_VALUES, keys: layouts.GROUP_KEYS },
  {
    decoder: 'transaction-log',
    topic: '__transaction_state',
    values: layouts.TRANSACTION_VALUES,
    keys: layouts.TRANSACTION_KEYS,
  },
  { decoder: 'cluster-metadata', topic: '__cluster_metadata', values: layouts.METADATA_RECORDS },
  {
    decoder: 'share-group-state',
    topic: '__share_group_state',
    values: layouts.SHARE_STATE_VALUES,
    keys: layouts.SHARE_STATE_KEYS,
  },
];

const batchesOf = (records: RawRecord[]) =>
  records.map((record) => buildBatch([{ ...record, timestamp: 1n, headers: [] }]));

describeWith(['java', 'mvn'], 'our dump of what Kafka wrote', () => {
  // A copy, since DumpLogSegments opens some files for writing.
  let root: string;
  const filesLike = (pattern: RegExp) =>
    readdirSync(root, { recursive: true, encoding: 'utf8' })
      .filter((name) => pattern.test(name.replaceAll('\\', '/')))
      .map((name) => join(root, name))
      .sort();

  beforeAll(async () => {
    const written = await kafkaWrittenDirectories();
    root = mkdtempSync(join(tmpdir(), 'cordwood-dump-'));
    for (const moment of MOMENTS) cpSync(written[moment], join(root, moment), { recursive: true });
    return () => rmSync(root, { recursive: true });
  }, 600_000);

  async function expectSameAsKafka(files: string[]) {
    const dumps = await kafkaDump(files, '--print-data-log');
    for (const [index, file] of files.entries()) {
      // Kafka takes the first unused slot of a preallocated index for an entry.
      const theirs = dumps[index]!.filter(
        (line) => !/^(offset: \d+ position: 0|timestamp: 0 offset: \d+)$/.test(line),
      );
      expect(textAsKafka(file), file).toEqual(theirs);
      expect(jsonAsKafka(file), file).toEqual(theirs);
    }
    return dumps.flat().join('\n');
  }

  test('agrees with DumpLogSegments on every segment, index and producer snapshot', async () => {
    // Kafka's tool stops at the zeros after a preallocated segment, and at an index that is ahead of a copied one.
    const files = [
      ...filesLike(/^stopped\/[a-z]+-0\/\d+\.(log|index|timeindex|txnindex|snapshot)$/),
      ...filesLike(
        /^(running|killed)\/(codecs|transactions|stamped|trimmed)-0\/\d+\.(log|index|timeindex|txnindex|snapshot)$/,
      ),
      ...filesLike(/^(running|killed)\/(busy|compacted)-0\/\d+\.log$/),
    ];
    const all = await expectSameAsKafka(files);
    for (const codec of ['none', 'gzip', 'snappy', 'lz4', 'zstd']) {
      expect(all).toContain(`compresscodec: ${codec}`);
    }
    for (const pattern of [
      /ABORT/,
      /deleteHorizonMs: \d/,
      /LogAppendTime/,
      /lastStableOffset/,
      /currentTxnFirstOffset: \d/,
      /^timestamp/m,
    ]) {
      expect(all).toMatch(pattern);
    }
  });

  test('agrees on message formats 0, 1 and 2 in every codec', async () => {
    const file = join(scratchFolder(), '00000000000000000000.log');
    await runOrThrow('java', [
      ...(await javaProgramArguments(join(import.meta.dirname, 'LegacyWriter.java'))),
      file,
    ]);
    await expectSameAsKafka([file]);

    const lines = dumpJson(file);
    const kinds = new Set(ofType(lines, 'batch').map(({ magic, compression }) => `${magic} ${compression}`));
    expect(kinds.size).toBe(4 + 4 + 5);
    const offsets = Array.from({ length: 26 }, (_, at) =>
      [0, 1, 4, 5].map((delta) => at * 10 + delta),
    ).flat();
    expect(ofType(lines, 'record').map(({ offset }) => Number(offset))).toEqual(offsets);
    for (const from of [21n, 141n]) {
      const within = ofType(dumpJson(file, { offsets: { from, to: from + 3n } }), 'record');
      expect(within.map(({ offset }) => BigInt(offset))).toEqual([from, from + 3n]);
    }
  });

  test.each(INTERNAL)(
    'decodes $topic as Kafka does, in every type and version',
    async ({ decoder, topic, values, keys }) => {
      const records = everyRecord(readDefinitions(await kafkaJarFolder()), values, keys);
      const files = [
        writeSegment(join(scratchFolder(), `${topic}-0`), 0n, batchesOf(records)).path,
        ...filesLike(new RegExp(`^stopped/${topic}-\\d+/[\\d-]+\\.(log|checkpoint)$`)),
        ...(decoder === 'cluster-metadata' ? filesLike(/^stopped\/bootstrap.checkpoint$/) : []),
      ].filter((file) => statSync(file).size > 0);

      const dumps = await kafkaDump(files, `--${decoder}-decoder`);
      for (const [index, file] of files.entries()) {
        const ours = ofType(dumpJson(file, { showSecrets: true }), 'record', 'control');
        const theirs = dumps[index]!.filter((line) => line.startsWith('|') && !line.includes('endTxnMarker'));
        expect(ours.length, file).toBe(theirs.length);
        for (const [at, line] of theirs.entries()) expectSameDecoding(ours[at]!, line);
      }
    },
  );

  test("finds in tiered storage's records the values that Kafka prints as prose", async () => {
    const records = everyRecord(readDefinitions(await kafkaJarFolder()), layouts.REMOTE_LOG_RECORDS);
    const { path } = writeSegment(join(scratchFolder(), '__remote_log_metadata-0'), 0n, batchesOf(records));
    const [lines = []] = await kafkaDump([path], '--remote-log-metadata-decoder');
    const theirs = lines.filter((line) => line.startsWith('|'));
    const ours = ofType(dumpJson(path), 'record');
    expect(ours).toHaveLength(4);
    for (const [at, { decoded }] of ours.entries()) {
      // Kafka leaves this one out of its line.
      if (decoded.name === 'RemoteLogSegmentMetadataSnapshot') delete decoded.value.eventTimestampMs;
      const values = toJson(decoded.value).match(/\d{19}|(?<=:")[\w-]{22}(?=")|é\d+/g) ?? [];
      expect(values.length).toBeGreaterThan(2);
      for (const value of values) expect(theirs[at]).toContain(value);
    }
  });

  test.each(MOMENTS)(
    'finds no fault in the directory that was %s, and tells how transactions ended',
    (moment) => {
      const lines = dumpJson(join(root, moment));
      // Only the topic that was being written to may end in half a batch.
      const faults = ofType(lines, 'damage', 'problem').filter(
        ({ fault, file }) => fault !== 'cut' || !/busy|metadata/.test(file),
      );
      expect(faults).toEqual([]);
      const records = ofType(lines, 'record').filter(({ topic }) => topic === 'transactions');
      expect(
        new Set(records.map(({ transaction, value }) => `${transaction} ${value.split(' ')[0]}`)),
      ).toEqual(new Set(['committed committed', 'aborted aborted', 'open open']));
    },
  );

  test("lists the dead broker's groups and its open transaction", () => {
    const found = discover(join(root, 'killed'));
    const lines = parseLines(printed(dumpGroups(found), { json: true }));
    expect(ofType(lines, 'group')).toMatchObject([
      { group: 'classic-readers', protocol: 'classic', state: 'Empty' },
      { group: 'consumer-readers', protocol: 'consumer', state: 'Empty' },
    ]);
    for (const { topic, offset, lag, logEndOffset } of ofType(lines, 'committedOffset')) {
      expect([topic, offset + lag, logEndOffset]).toEqual(['codecs', 300, 300]);
    }
    expect(ofType(lines, 'committedOffset')).toHaveLength(2);
    expect(ofType(lines, 'transactionalId').map(({ state }) => String(state))).toEqual([
      'Ongoing',
      'CompleteCommit',
    ]);
    expect(readFolderGroups(found)['transactions.list']({ start: 0, limit: 9 }).transactions).toMatchObject([
      {
        transactionalId: 'writer-none',
        coordinator: 0,
        partitions: [{ topic: 'transactions', firstOffset: 144n, offsetsHeldBack: 5n }],
      },
    ]);
  });
});

function expectSameDecoding({ type, decoded }: Line, line: string) {
  const { name, typeId, version, key, problem } = decoded;
  expect(problem, line).toBeNull();
  const value = asKafkaJson(decoded.value);
  if (type === 'control') {
    const [, theirName, json = ''] = /\[\] (\w+):? (\{.*)$/.exec(line) ?? [];
    return expect({ name, value }).toEqual({ name: theirName, value: parseJson(json) });
  }
  const [, theirKey, payload = ''] = /\[\](?: key: (\{.*\}))? payload: (.*)$/.exec(line) ?? [];
  if (theirKey) expect({ type: String(typeId), data: key }).toEqual(parseJson(theirKey));
  if (payload === '<DELETE>') return expect(value).toBeNull();
  const theirs = parseJson(payload);
  expect({ version, value }, line).toEqual({ version: Number(theirs.version), value: theirs.data });
  if (!theirKey) expect(`${name}Record`.toUpperCase()).toBe(theirs.type.replaceAll('_', ''));
}

/** Kafka gives bytes as a bare string of base64. */
function asKafkaJson(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(asKafkaJson);
  if (value === null || typeof value !== 'object') return value;
  if ('base64' in value) return value.base64;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, asKafkaJson(field)]));
}
