import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sealBatch } from '../../src/main/format/record-batch.ts';
import { rescue } from '../../src/main/inspect/rescue/rescue.ts';
import { verify } from '../../src/main/inspect/verify/verify.ts';
import { ForgivingFile } from '../../src/main/inspect/walk/source-file.ts';
import { fingerprint, scratchFolder, WORKED_EXAMPLE } from '../support/scratch.ts';
import {
  batchAt,
  flip,
  KRAFT_PROPERTIES,
  markerAt,
  named,
  PARTITION_METADATA,
  transactionalAt,
  writeFiles,
} from './stored-logs.ts';

const [FIRST, LAST] = [0, 5377];

/** A KRaft log directory around the worked example, whose broker did not stop cleanly. */
function logDirectory() {
  const root = join(scratchFolder(), 'логи 日志');
  fs.cpSync(WORKED_EXAMPLE, join(root, 'first-0'), { recursive: true });
  writeFiles(root, { 'meta.properties': KRAFT_PROPERTIES, 'first-0/partition.metadata': PARTITION_METADATA });
  const at = (...name: Parameters<typeof named>) => join(root, 'first-0', named(...name));
  const write = (files: Parameters<typeof writeFiles>[1]) => void writeFiles(root, files);
  const cut = (path: string, bytes: number) => fs.truncateSync(path, fs.statSync(path).size - bytes);
  return { root, at, write, cut };
}
type Change = (directory: ReturnType<typeof logDirectory>) => void;

async function findingsAfter(change: Change) {
  const directory = logDirectory();
  change(directory);
  return (await verify(directory.root)).findings;
}

const summary = async (path: string) =>
  (await verify(path)).findings.map(({ code, position }) => [code, position]);
const partition = (files: Parameters<typeof writeFiles>[1]) =>
  writeFiles(join(scratchFolder(), 't-0'), files);
const entry = (offset: number, position: number) =>
  Buffer.from(Int32Array.of(offset, position).buffer).swap32();

test('a sound directory has no finding, and is left as it was', async () => {
  const { root } = logDirectory();
  const before = fingerprint(root);
  expect(await verify(root)).toMatchObject({
    findings: [],
    checked: { partitions: 1, segments: 2, records: 6000 },
  });
  expect(fingerprint(root)).toEqual(before);
});

test.each<[string, string[], Change]>([
  ['zero-filled indexes', ['untrimmed-index'], ({ at }) => fs.truncateSync(at(LAST, 'index'), 10_485_760)],
  [
    'stale slots',
    ['untrimmed-index', 'other-moment'],
    ({ at }) => fs.appendFileSync(at(FIRST, 'index'), Buffer.concat([entry(5000, 77), Buffer.alloc(800)])),
  ],
  [
    'empty indexes',
    [],
    ({ at }) => [at(FIRST, 'index'), at(LAST, 'timeindex')].forEach((path) => fs.truncateSync(path)),
  ],
  [
    'an index offset of a later batch',
    [],
    ({ at }) =>
      fs.writeFileSync(at(FIRST, 'index'), Buffer.concat([entry(4000, 49_111), entry(4053, 80_899)])),
  ],
  [
    'an index past the end of a live log',
    ['other-moment'],
    ({ at }) => fs.appendFileSync(at(LAST, 'index'), entry(900, 99_999)),
  ],
  [
    'a compacted segment that still has its old indexes',
    ['gaps', 'other-moment', 'other-moment', 'leftover'],
    ({ at }) => (fs.truncateSync(at(FIRST), 49_111), fs.writeFileSync(`${at(FIRST, 'index')}.swap`, '')),
  ],
  ['an orphaned index', ['orphan-index'], ({ at }) => fs.writeFileSync(at(9000, 'index'), '')],
  [
    'an empty segment',
    [],
    ({ at }) =>
      (['log', 'index', 'timeindex'] as const).forEach((suffix) => fs.writeFileSync(at(6000, suffix), '')),
  ],
  ['a preallocated segment', ['zero-tail'], ({ at }) => fs.appendFileSync(at(LAST), Buffer.alloc(5000))],
  [
    'a checkpoint ahead of a live log',
    ['other-moment'],
    ({ write }) => write({ 'recovery-point-offset-checkpoint': '0\n1\nfirst 0 7000\n' }),
  ],
  [
    'CRLF, empty checkpoints and partitions that are gone',
    [],
    ({ write }) =>
      write({
        'replication-offset-checkpoint': '0\r\n1\r\ngone 3 5\r\n',
        'cleaner-offset-checkpoint': '',
        'first-0/leader-epoch-checkpoint': '0\r\n2\r\n0 0\r\n9 6000\r\n',
      }),
  ],
  [
    'leftovers with any bytes',
    ['leftover', 'leftover', 'leftover'],
    ({ write }) =>
      write({
        [`first-0/${named(0)}.deleted`]: 'x',
        [`first-0/${named(0)}.cleaned`]: 'x',
        [`first-0.${'a'.repeat(32)}-delete/${named(0)}`]: 'x',
      }),
  ],
  [
    'what our own truncations set aside',
    ['leftover', 'leftover'],
    ({ write }) => write({ [`first-0/${named(0)}.71.cut`]: 'x', [`first-0/${named(0)}.71-2.cut`]: 'x' }),
  ],
  [
    'a segment that exists only as .swap',
    ['other-moment'],
    ({ at }) => fs.renameSync(at(FIRST), `${at(FIRST)}.swap`),
  ],
  [
    'stray files',
    ['stray-file', 'stray-file'],
    ({ write }) => write({ '.DS_Store': 'x', [`first-0/._${named(0)}`]: 'x' }),
  ],
  [
    'a snapshot that was being written',
    ['other-moment'],
    ({ at }) => fs.writeFileSync(at(6000, 'snapshot'), ''),
  ],
])('at most a note: %s', async (_name, codes, change) => {
  expect((await findingsAfter(change)).map(({ severity, code }) => `${severity} ${code}`)).toEqual(
    codes.map((code) => `note ${code}`),
  );
});

test.each<[string, string, Change]>([
  ['warning torn-tail', 'a cut batch', ({ at, cut }) => cut(at(LAST), 5)],
  [
    'warning torn-tail',
    'a half-written batch in a preallocated file',
    ({ at, cut }) => (cut(at(LAST), 20), fs.appendFileSync(at(LAST), Buffer.alloc(999))),
  ],
  [
    'error cut-short',
    'a cut batch after a clean stop',
    ({ at, cut, write }) => (cut(at(LAST), 5), write({ '.kafka_cleanshutdown': '' })),
  ],
  [
    'error cut-short',
    'a cut batch below the recovery point',
    ({ at, cut, write }) => (
      cut(at(LAST), 5),
      write({ 'recovery-point-offset-checkpoint': '0\n1\nfirst 0 6000\n' })
    ),
  ],
  [
    'error not-a-batch',
    'a zeroed block',
    ({ at }) => fs.writeFileSync(at(FIRST), fs.readFileSync(at(FIRST)).fill(0, 49_111, 53_207)),
  ],
  ['error bad-index', 'a wrong position', ({ at }) => flip(at(FIRST, 'index'), 7, 1)],
  ['error bad-index', 'a wild position', ({ at }) => flip(at(FIRST, 'index'), 4, 0x40)],
  ['error bad-index', 'a wrong offset', ({ at }) => flip(at(FIRST, 'index'), 1, 1)],
  [
    'error bad-index',
    'a wrong entry among preallocated ones',
    ({ at }) => (flip(at(FIRST, 'index'), 7, 1), fs.truncateSync(at(FIRST, 'index'), 80_000)),
  ],
  ['error bad-index', 'a wrong timestamp', ({ at }) => flip(at(FIRST, 'timeindex'), 7, 1)],
  ['error bad-index', 'part of an entry', ({ at, cut }) => cut(at(FIRST, 'index'), 3)],
  [
    'error bad-index',
    'an abort that never was',
    ({ at }) => fs.writeFileSync(at(FIRST, 'txnindex'), Buffer.alloc(34).fill(1, 25, 26)),
  ],
  [
    'error bad-text',
    'a wrong count',
    ({ write }) => write({ 'replication-offset-checkpoint': '0\n2\nfirst 0 1\n' }),
  ],
  ['error bad-text', 'properties without an id', ({ write }) => write({ 'meta.properties': 'version=1\n' })],
  [
    'error bad-snapshot',
    'a snapshot of noise',
    ({ at }) => fs.writeFileSync(at(100, 'snapshot'), 'x'.repeat(56)),
  ],
  ['error unreadable', 'a broken link', ({ at }) => fs.symlinkSync('nowhere', at(9000, 'snapshot'))],
  ['warning missing-index', 'no .index', ({ at }) => fs.rmSync(at(FIRST, 'index'))],
  ['warning stops-broker', 'lost+found', ({ root }) => fs.mkdirSync(join(root, 'lost+found'))],
  [
    'warning no-topic-id',
    'no partition.metadata',
    ({ root }) => fs.rmSync(join(root, 'first-0/partition.metadata')),
  ],
  [
    'warning lost-end',
    'a missing last segment',
    ({ write }) =>
      write({ '.kafka_cleanshutdown': '', 'recovery-point-offset-checkpoint': '0\n1\nfirst 0 7000\n' }),
  ],
])('%s: %s', async (expected, _name, change) => {
  const serious = (await findingsAfter(change)).filter(({ severity }) => severity !== 'note');
  expect(serious.map(({ severity, code }) => `${severity} ${code}`)).toEqual([expected]);
});

test('a segment that was left in the log directory is noted, and the partitions are checked and rescued', async () => {
  const { root, at, write } = logDirectory();
  write({ [named(0)]: batchAt(0) });
  flip(at(FIRST), 49_150);
  expect(await summary(root)).toEqual([
    ['bad-checksum', 49_111],
    ['loose-file', null],
  ]);
  expect(await rescue(root, join(scratchFolder(), 'out'))).toMatchObject({
    partitions: [{ folder: 'first-0' }],
    skipped: [{ file: named(0) }],
  });
});

test.each([
  ['between two batches', 49_111, 2483n, 'timeindex'],
  ['between two batches', 49_111, 2483n, 'index'],
  ['to nothing', 0, 0n, 'index'],
] as const)(
  'a closed segment that was cut %s has lost records, by either index',
  async (_how, position, first, emptied) => {
    const { root, at } = logDirectory();
    fs.truncateSync(at(FIRST), position);
    fs.truncateSync(at(FIRST, emptied));
    const loss = { file: `first-0/${named(FIRST)}`, position, offsets: { first, last: 5376n } };
    expect((await verify(root)).findings).toMatchObject([{ code: 'cut-short', ...loss }]);
    expect(await rescue(root, join(scratchFolder(), 'out'))).toMatchObject({
      isComplete: false,
      partitions: [{ losses: [loss] }],
    });
  },
);

test('each of many partitions with an open transaction is named', async () => {
  const files = Array.from({ length: 30 }, (_, at) => [`t-${at}/${named(0)}`, transactionalAt(0, 1n)]);
  const { findings } = await verify(writeFiles(scratchFolder(), Object.fromEntries(files)));
  expect(findings.filter(({ code }) => code === 'open-transaction')).toHaveLength(30);
});

test.each([
  ['replication-offset-checkpoint', '0\n0\n'],
  ['first-0/leader-epoch-checkpoint', '0\n0\n'],
  ['meta.properties', KRAFT_PROPERTIES],
])('a byte order mark in %s is named', async (file, text) => {
  expect(await findingsAfter(({ write }) => write({ [file]: `\uFEFF${text}` }))).toMatchObject([
    { code: 'bad-text', file, message: expect.stringContaining('byte order mark') },
  ]);
});

test('what Kafka would do about damage depends on how it stopped', async () => {
  const atStartUp = async (files: Record<string, string>) =>
    (await findingsAfter(({ at, write }) => (flip(at(FIRST), 49_150), write(files))))[0]!.atStartUp;
  expect(await atStartUp({})).toContain('cuts this file at its first damage and deletes the 1 later segment');
  expect(await atStartUp({ '.kafka_cleanshutdown': '' })).toContain('starts with the damage in place');
  expect(await atStartUp({ 'recovery-point-offset-checkpoint': '0\n1\nfirst 0 5377\n' })).toContain(
    'starts with the damage in place',
  );
});

test('findings are ranked, and a file is checked with its indexes', async () => {
  const { root, at, cut, write } = logDirectory();
  write({ '.DS_Store': '' });
  cut(at(LAST), 1);
  flip(at(FIRST, 'index'), 7, 1);
  expect((await verify(root)).findings.map(({ severity }) => severity)).toEqual(['error', 'warning', 'note']);
  for (const path of [at(FIRST), at(FIRST, 'index')]) {
    expect((await verify(path)).findings).toMatchObject([{ file: named(0, 'index'), position: 0 }]);
  }
});

test('one partition in two log directories of a broker would stop it', async () => {
  const root = scratchFolder();
  for (const disk of ['a', 'b']) {
    writeFiles(root, { [`${disk}/meta.properties`]: KRAFT_PROPERTIES, [`${disk}/t-0/${named(0)}`]: '' });
  }
  expect((await verify(root)).findings[0]).toMatchObject({ code: 'stops-broker', file: 'b/t-0' });
});

describe('offsets', async () => {
  const size = batchAt(0).length;
  const ONLY = ['only-segments', null];

  test('may have gaps, and start above the name', async () => {
    expect(
      await summary(partition({ [named(0)]: [batchAt(4), batchAt(9)], [named(20)]: [batchAt(22)] })),
    ).toEqual([['gaps', 0], ONLY]);
  });

  test('may not repeat, within or between segments', async () => {
    expect(await summary(partition({ [named(0)]: [0, 1, 1, 2].map((at) => batchAt(at)) }))).toEqual([
      ['bad-offset', 2 * size],
      ONLY,
    ]);
    const overlapping = partition({
      [named(0)]: [0, 1, 2, 3].map((at) => batchAt(at)),
      [named(2)]: [2, 3, 4].map((at) => batchAt(at)),
    });
    expect(await summary(overlapping)).toEqual([['bad-offset', 0], ['outside-segment', 2 * size], ONLY]);
  });

  test('must suit the name of their file, and a rescue renames it', async () => {
    const folder = partition({ [named(7)]: [3, 4, 5].map((at) => batchAt(at)) });
    expect(await summary(folder)).toEqual([['outside-segment', 0], ONLY]);
    const out = join(scratchFolder(), 'out');
    await rescue(folder, out);
    expect(await verify(join(out, 't-0', named(3)))).toMatchObject({ findings: [], checked: { records: 3 } });
  });
});

test('records that do not parse are an error, whatever the checksum says', async () => {
  const bytes = batchAt(1, 2);
  bytes.writeInt32BE(3, 57);
  const { findings } = await verify(
    partition({ [named(0)]: [batchAt(0), sealBatch(bytes).bytes, batchAt(3)] }),
  );
  expect(findings[0]).toMatchObject({ code: 'bad-records', offsets: { first: 1n, last: 2n } });
});

test('an open transaction is a warning, and so is an abort that the index lacks', async () => {
  const log = [
    transactionalAt(0, 7n),
    markerAt(1, 7n, 'abort'),
    markerAt(2, 9n, 'commit'),
    transactionalAt(3, 8n),
  ];
  const folder = partition({
    [named(0)]: log,
    [named(0, 'index')]: '',
    [named(0, 'timeindex')]: '',
    '../.kafka_cleanshutdown': '',
  });
  expect(await summary(folder)).toEqual([
    ['open-transaction', Buffer.concat(log.slice(0, 3)).length],
    ['unlisted-abort', log[0]!.length],
  ]);
});

test('a flood of damage is counted, and only its start is listed', async () => {
  const log = Array.from({ length: 4000 }, (_, at) => batchAt(at));
  for (let at = 0; at < log.length; at += 2) log[at]![70]! ^= 1;
  const { findings, counts, checked } = await verify(partition({ [named(0)]: log }));
  expect([counts.error, findings.length, findings[49]!.folded, checked.records]).toEqual([
    2000, 51, 1950, 2000,
  ]);
});

test('blocks that the disk refuses are read as zeros', () => {
  const disk = {
    read(target: Buffer, position: number) {
      if (position < 8192 && position + target.length > 4096) {
        throw Object.assign(new Error('EIO'), { code: 'EIO' });
      }
      return target.fill(1).length;
    },
  };
  const file = new ForgivingFile(disk, 10_000);
  const bytes = Buffer.alloc(9000, 9);
  expect(file.read(bytes, 1000)).toBe(9000);
  expect(bytes.equals(Buffer.alloc(9000, 1).fill(0, 3096, 7192))).toBe(true);
  expect([file.isRefused(0, 4096), file.isRefused(0, 4097)]).toEqual([false, true]);
});
