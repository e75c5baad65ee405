import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { transactionIndexLayout } from '../../src/main/format/index-entry.ts';
import { parseProducerSnapshot } from '../../src/main/format/producer-snapshot.ts';
import { rescue } from '../../src/main/inspect/rescue/rescue.ts';
import { verify } from '../../src/main/inspect/verify/verify.ts';
import { fingerprint, scratchFolder } from '../support/scratch.ts';
import {
  batchAt,
  flip,
  KRAFT_PROPERTIES,
  logBytes,
  markerAt,
  named,
  PARTITION_METADATA,
  transactionalAt,
  writeFiles,
} from './stored-logs.ts';

function source(files: Parameters<typeof writeFiles>[1] = { [`t-0/${named(0)}`]: batchAt(0) }) {
  const root = scratchFolder();
  const logs = writeFiles(join(root, 'logs'), { 'meta.properties': KRAFT_PROPERTIES, ...files });
  return { root, logs, out: join(root, 'out') };
}

test('a log directory keeps its identity and its log starts, and gets epochs and indexes anew', async () => {
  const log = Array.from({ length: 60 }, (_, at) => batchAt(at + 10, 1, { epoch: at < 30 ? 2 : 5 }));
  const { logs, out } = source({
    [`t-0/${named(10)}`]: log,
    [`t-0/${named(10, 'index')}`]: 'nonsense',
    [`t-0/${named(70)}`]: '',
    [`t-0/${named(0)}.deleted`]: batchAt(0),
    't-0/partition.metadata': PARTITION_METADATA,
    't-0/leader-epoch-checkpoint': 'nonsense',
    'log-start-offset-checkpoint': '0\n1\nt 0 15\n',
    'recovery-point-offset-checkpoint': '0\n1\nt 0 70\n',
    '.kafka_cleanshutdown': '',
  });
  const before = fingerprint(logs);
  expect(await rescue(logs, out)).toMatchObject({
    isComplete: true,
    partitions: [{ folder: 't-0', records: 60, logEndOffset: 70n, cautions: [] }],
  });
  expect(fingerprint(logs)).toEqual(before);

  expect(fs.readdirSync(out).sort()).toEqual([
    'log-start-offset-checkpoint',
    'meta.properties',
    'rescue-report.json',
    't-0',
  ]);
  const read = (name: string) => fs.readFileSync(join(out, 't-0', name));
  expect(String(read('leader-epoch-checkpoint'))).toBe('0\n2\n2 10\n5 40\n');
  expect(String(read('partition.metadata'))).toBe(PARTITION_METADATA);
  expect([
    read(named(10, 'index')).length,
    read(named(10, 'timeindex')).length,
    read(named(70)).length,
  ]).toEqual([16, 36, 0]);
  expect((await verify(out)).findings).toEqual([]);
});

test('it never writes into its source or over a file, and leaves nothing when it refuses', async () => {
  const { root, logs, out } = source();
  fs.symlinkSync(logs, join(root, 'link'));
  writeFiles(out, { precious: 'x' });
  const before = fingerprint(root);
  for (const inside of ['logs/t-0', 'logs/t-0/new', 'logs/beside-0', 'link/deep/new']) {
    await expect(rescue(join(logs, 't-0'), join(root, inside))).rejects.toThrow('which a rescue only reads');
  }
  for (const taken of [out, join(out, 'precious')]) {
    await expect(rescue(logs, taken)).rejects.toThrow('already exists');
  }
  expect(fingerprint(root)).toEqual(before);
});

test('zeros at the end are a loss only if the broker had written there', async () => {
  const outcomes = ['.lock', '.kafka_cleanshutdown'].map(async (marker) => {
    const { logs, out } = source({
      [`t-0/${named(0)}`]: [batchAt(0), Buffer.alloc(3_000_000)],
      [marker]: '',
    });
    return (await rescue(logs, out)).partitions[0]!.lostBytes;
  });
  expect(await Promise.all(outcomes)).toEqual([0, 3_000_000]);
});

test('a rescue that fails leaves no folder', async () => {
  const { root, logs, out } = source();
  const fail = () => {
    throw new Error('halfway');
  };
  await expect(rescue(logs, out, fail)).rejects.toThrow('halfway');
  expect(fs.readdirSync(root)).toEqual(['logs']);
});

test('a renamed segment is rescued under the name that its offsets give it', async () => {
  const root = writeFiles(scratchFolder(), { 'copy.bin': [batchAt(40), batchAt(41)] });
  await rescue(join(root, 'copy.bin'), join(root, 'out'));
  expect(fs.readFileSync(join(root, 'out/rescued-0', named(40)))).toEqual(
    fs.readFileSync(join(root, 'copy.bin')),
  );
});

describe('with a lost marker', async () => {
  /** Producer 7 runs two transactions, and the first one's marker is damaged. */
  async function rescueTwo(first: 'commit' | 'abort', second: 'commit' | 'abort' | null, hasIndex = true) {
    const log = [
      transactionalAt(0, 7n),
      markerAt(1, 7n, first),
      second ? transactionalAt(2, 7n) : batchAt(2),
      second ? markerAt(3, 7n, second) : batchAt(3),
    ];
    const sound = source({ [`t-0/${named(0)}`]: log });
    await rescue(sound.logs, sound.out);
    const folder = join(sound.out, 't-0');
    flip(join(folder, named(0)), log[0]!.length + 70);
    if (!hasIndex) fs.rmSync(join(folder, named(0, 'txnindex')));

    const out = join(sound.root, 'again');
    const [report] = (await rescue(folder, out)).partitions;
    const path = join(out, 't-0', named(0, 'txnindex'));
    const aborted = fs.existsSync(path) ? transactionIndexLayout.read(fs.readFileSync(path), 0, 0n) : null;
    return { ...report!, aborted, folder: join(out, 't-0') };
  }

  test('an abort is written anew from the old index, so its records stay hidden', async () => {
    const { aborted, repairs, transactions, folder } = await rescueTwo('abort', 'commit');
    expect(aborted).toMatchObject({ firstOffset: 0n, lastOffset: 1n });
    expect([repairs.length, transactions]).toEqual([1, []]);
    expect(logBytes(folder).includes(markerAt(3, 7n, 'commit'))).toBe(true);
  });

  test('a commit is kept apart from the abort after it', async () => {
    const { aborted, transactions } = await rescueTwo('commit', 'abort');
    expect(aborted).toMatchObject({ firstOffset: 2n, lastOffset: 3n });
    expect(transactions).toMatchObject([{ firstOffset: 0n, outcome: 'committed' }]);
  });

  test('what cannot be known is reported', async () => {
    expect((await rescueTwo('abort', 'commit', false)).transactions).toMatchObject([
      { producerId: 7n, firstOffset: 0n, outcome: 'committed' },
    ]);
    const { transactions, folder } = await rescueTwo('commit', null);
    expect(transactions).toMatchObject([
      { outcome: 'open', message: expect.stringContaining('may have been lost') },
    ]);
    expect(parseProducerSnapshot(fs.readFileSync(join(folder, named(4, 'snapshot'))))).toMatchObject([
      { currentTxnFirstOffset: 0n },
    ]);
  });
});

test('a log that ends before the offset of a clean stop has lost its end', async () => {
  const { root, logs } = source({
    [`t-0/${named(0)}`]: batchAt(0, 5),
    'recovery-point-offset-checkpoint': '0\n1\nt 0 9\n',
  });
  expect((await rescue(logs, join(root, 'live'))).isComplete).toBe(true);
  writeFiles(logs, { '.kafka_cleanshutdown': '' });
  expect((await rescue(join(logs, 't-0', named(0)), join(root, 'file'))).isComplete).toBe(true);
  expect(await rescue(logs, join(root, 'stopped'))).toMatchObject({
    isComplete: false,
    partitions: [{ losses: [{ offsets: { first: 5n, last: 8n } }] }],
  });
});

test('a wrong epoch in the last batch of a cleanly stopped log is mended, as verify calls it wrong', async () => {
  const { logs, out } = source({
    [`t-0/${named(0)}`]: [
      batchAt(0, 1, { epoch: 2 }),
      batchAt(1, 1, { epoch: 2 }),
      batchAt(2, 1, { epoch: 99 }),
    ],
    't-0/leader-epoch-checkpoint': '0\n1\n2 0\n',
    '.kafka_cleanshutdown': '',
  });
  expect((await verify(logs)).findings.map(({ code }) => code)).toContain('bad-epoch');

  await rescue(logs, out);

  expect(fs.readFileSync(join(out, 't-0', 'leader-epoch-checkpoint'), 'utf8')).toBe('0\n1\n2 0\n');
});
