import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildMarker } from '../../src/main/format/control-batch.ts';
import { formatProducerSnapshot } from '../../src/main/format/producer-snapshot.ts';
import { BatchAttribute, BatchField, sealBatch } from '../../src/main/format/record-batch.ts';
import { HIDDEN_BYTE } from '../../src/shared/api/files.ts';
import {
  brokerSettings,
  entriesOf,
  FIRST_LOG as LOG,
  mixedEntries,
  PRODUCER,
  timeOf,
} from '../support/mixed-log.ts';
import { checkProperty } from '../support/property.ts';
import { asking, folderWith, textOf } from './asking.ts';

const SNAPSHOT = '00000000000000000039.snapshot';

test('leftovers can be read, and never count in the log', () => {
  const later = Buffer.concat(entriesOf(2, 'none', [50, 51]));
  const names = ['cleaned', 'deleted', 'swap'].map((suffix) => `00000000000000000050.log.${suffix}`);
  const { list, records, byOffset } = asking(
    folderWith({
      [LOG]: Buffer.concat(mixedEntries()),
      ...Object.fromEntries(names.map((name) => [name, later])),
    }),
  );
  expect(list()).toMatchObject({
    logEndOffset: 39n,
    segments: [{ baseOffset: 0n }],
    otherFiles: ['cleaned', 'deleted', 'swap'].map((leftover) => ({ leftover, form: 'batches' })),
  });
  expect(byOffset(50).verdict).toBe('past-end');
  for (const name of names) {
    expect(records(name, 0).map(({ value }) => textOf(value))).toEqual(['msg-50', 'msg-51']);
  }
});

test("a producer snapshot shows each producer's fields, also when its checksum is wrong", () => {
  const bytes = formatProducerSnapshot([{ ...PRODUCER, producerId: 3n }, PRODUCER]);
  const folder = folderWith({ [SNAPSHOT]: bytes });
  const { ask } = asking(folder);
  expect(ask('files.outline', { file: SNAPSHOT, byte: 56 })).toMatchObject({
    count: 2,
    slotAtByte: 1,
    problem: null,
  });
  fs.writeFileSync(join(folder, SNAPSHOT), bytes.fill(9, 20, 21));
  expect(ask('files.outline', { file: SNAPSHOT }).problem).toContain('checksum is wrong');
  const [entry] = ask('files.entries', { file: SNAPSHOT, start: 1, limit: 9 });
  expect(
    Object.fromEntries(entry!.fields.map(({ name, value }) => [name, 'value' in value && value.value])),
  ).toEqual(Object.fromEntries(Object.entries(PRODUCER).map(([name, value]) => [name, BigInt(value)])));
});

test("a log directory's text files say what they mean, and where they do not parse", () => {
  const { ask, list } = asking(
    folderWith({
      'replication-offset-checkpoint': '0\r\n1\r\norders 2 17\r\n',
      'cleaner-offset-checkpoint': '0\n2\norders 2 17\n',
      '.kafka_cleanshutdown': '{"version":0,"brokerEpoch":12}',
    }),
  );
  const lines = (file: string) =>
    ask('files.lines', { file, start: 0, limit: 9 }).map(({ text, meaning }) => [textOf(text), meaning]);
  expect(list().segments).toEqual([]);
  expect(lines('replication-offset-checkpoint')[2]).toEqual([
    'orders 2 17',
    'orders-2 has its high watermark at 17',
  ]);
  expect(lines('.kafka_cleanshutdown')[1]).toEqual(['"brokerEpoch":12}', expect.stringContaining('epoch')]);
  expect(ask('files.outline', { file: 'cleaner-offset-checkpoint', byte: 2 })).toMatchObject({
    slotAtByte: 1,
    problem: 'It does not parse: line 2 is not the entry count, 1.',
  });
});

test('a lone file shows by itself, whatever it is called', () => {
  const folder = folderWith({ 'from prod.bin': Buffer.concat(mixedEntries()), [LOG]: 'other' });
  const { ask, list, rows } = asking(join(folder, 'from prod.bin'));
  expect(list()).toMatchObject({ segments: [], otherFiles: [{ name: 'from prod.bin', form: 'batches' }] });
  expect(rows('from prod.bin')).toHaveLength(17);
  expect(() => ask('files.bytes', { file: LOG, start: 0, length: 5 })).toThrow('has no file named');
});

test('a control record is decoded in any topic', () => {
  const marker = buildMarker({ producerId: 1n, producerEpoch: 0, commit: true, coordinatorEpoch: 5 }, 1n);
  const [record] = asking(folderWith({ [LOG]: marker.bytes })).records(LOG, 0);
  expect(record?.summary).toBe('Commit');
  expect(record?.fields).toContainEqual(
    expect.objectContaining({ name: 'coordinatorEpoch', value: { kind: 'text', value: '5' } }),
  );
});

test.each([
  ['the metadata log', '__cluster_metadata-0', LOG, 'none', false],
  ['a compressed batch', '__cluster_metadata-0', LOG, 'lz4', false],
  ['a damaged batch', '__cluster_metadata-0', LOG, 'none', true],
  ['a deleted snapshot', 'copy', '00000000000000000009-0000000001.checkpoint.deleted', 'none', false],
  ['a stray file beside the metadata log', '__cluster_metadata-0', 'backup', 'none', false],
  ['a renamed segment', 'ticket-1234', 'backup.log', 'none', false],
  ['a segment that was copied elsewhere', 'ticket-1234', `${LOG}.bak`, 'none', false],
] as const)(
  'a secret in %s is in no answer until it is asked for',
  (_where, name, file, compression, isDamaged) => {
    const first = brokerSettings(0, { 'log.retention.ms': '86400000' });
    const second = brokerSettings(1, { 'num.io.threads': '8', 'ssl.key.password': 'hunter2' }, compression);
    if (isDamaged) second[30]! ^= 1;
    const { ask, records, byOffset } = asking(folderWith({ [file]: Buffer.concat([first, second]) }, name));
    const batchPosition = first.length;
    const everything = (showSecrets: boolean) => {
      const ranges = [...Array(first.length + second.length).keys()].map((start) => ({
        file,
        showSecrets,
        start,
        length: 7,
      }));
      const answers = [
        records(file, batchPosition, showSecrets),
        byOffset(2),
        ranges.map((range) =>
          [ask('files.bytes', range), ask('files.decompressedBytes', { ...range, batchPosition })].map(
            (bytes) => Uint8Array.from(bytes),
          ),
        ),
      ];
      return JSON.stringify(answers, (_key, value: unknown) =>
        value instanceof Uint8Array ? Buffer.from(value).toString() : typeof value === 'bigint' ? 0 : value,
      );
    };
    expect(everything(false)).not.toMatch(/hunt|ter2/);
    expect(everything(true)).toContain('hunter2');
    expect(records(file, 0)[0]?.summary).toBe('Config 1 log.retention.ms');
    expect([...ask('files.bytes', { file, start: 0, length: first.length })]).not.toContain(HIDDEN_BYTE);
  },
);

test.runIf(process.platform === 'linux')('reading changes no access time', () => {
  const folder = folderWith({ [LOG]: Buffer.concat(mixedEntries()), [SNAPSHOT]: formatProducerSnapshot([]) });
  const paths = [LOG, SNAPSHOT].map((name) => join(folder, name));
  for (const path of paths) fs.utimesSync(path, 1, 2);
  expect(asking(folder).byOffset(20).record?.offset).toBe(20n);
  expect(paths.map((path) => fs.statSync(path).atimeMs)).toEqual([1000, 1000]);
});

test('any bytes at all, under any name, get an answer that covers the file', () => {
  const piece = fc.oneof(
    fc.uint8Array({ maxLength: 200, size: 'max' }).map((bytes) => Buffer.from(bytes)),
    fc.nat(300).map((length) => Buffer.alloc(length)),
    fc.constantFrom(...mixedEntries(), brokerSettings(3, { a: 'b' })),
    // Garbage behind a right checksum.
    fc.tuple(fc.constantFrom(...mixedEntries().slice(-5)), fc.nat(), fc.nat(255)).map(([entry, at, byte]) => {
      const bytes = Buffer.from(entry);
      bytes[21 + (at % (bytes.length - 21))] = byte;
      return sealBatch(bytes).bytes;
    }),
  );
  const content = fc.array(piece, { maxLength: 6 }).map((pieces) => Buffer.concat(pieces));
  const stem = LOG.slice(0, -3);
  const names = [
    LOG,
    `${stem}index`,
    `${stem}timeindex`,
    `${stem}txnindex`,
    SNAPSHOT,
    'leader-epoch-checkpoint',
    'quorum-state',
  ];
  const folders = ['old-0', '__consumer_offsets-0', '__cluster_metadata-0'].map((name) =>
    folderWith({}, name),
  );
  return checkProperty(
    fc.property(
      fc.constantFrom(...folders),
      fc.array(content, { minLength: 7, maxLength: 7 }),
      fc.nat(40),
      (folder, contents, offset) => {
        for (const [place, name] of names.entries()) fs.writeFileSync(join(folder, name), contents[place]!);
        const { ask, list, rows, records, byOffset, byTime } = asking(folder);
        expect(list().segments).toHaveLength(1);
        let end = 0;
        for (const { position, sizeBytes } of rows(LOG)) {
          expect(position).toBe(end);
          end += sizeBytes;
          expect(records(LOG, position)).toHaveLength(
            ask('files.batch', { file: LOG, batchPosition: position }).readableRecords,
          );
        }
        expect(end).toBe(contents[0]!.length);
        expect(ask('files.bytes', { file: LOG, start: 0, length: 9999 })).toHaveLength(end);
        for (const { record, reason } of [byOffset(offset), byTime(timeOf(offset))]) {
          expect(record ?? reason).not.toBeNull();
        }
        for (const file of names.slice(1)) {
          const call = file.startsWith('0') ? 'files.entries' : 'files.lines';
          expect(ask(call, { file, start: 0, limit: 1000 }).length).toBeGreaterThanOrEqual(
            ask('files.outline', { file }).count,
          );
        }
      },
    ),
    150,
  );
});

test.skipIf(process.platform === 'win32').each(['latest', '00000000000000000000.index', SNAPSHOT])(
  'a link named %s that cannot be followed does not hide the log',
  (name) => {
    const folder = folderWith({ [LOG]: Buffer.concat(mixedEntries()) });
    fs.symlinkSync(name, join(folder, name));
    const { list, byOffset } = asking(folder);
    expect(list().logEndOffset).toBe(39n);
    expect(byOffset(20).record?.offset).toBe(20n);
  },
);

test.each([
  [
    'many elections',
    20,
    (bytes: Buffer) => bytes.writeInt16BE(BatchAttribute.control, BatchField.attributes),
  ],
  [
    'a record of a newer Kafka',
    1,
    (bytes: Buffer) => (bytes[bytes.indexOf(Buffer.of(1, 4, 0, 4), 61) + 1] = 120),
  ],
])('a copied metadata segment that starts with %s keeps its secret', (_what, count, change) => {
  const before = Array.from({ length: count }, (_, offset) => {
    const bytes = brokerSettings(offset, { 'num.io.threads': '8' });
    change(bytes);
    return sealBatch(bytes).bytes;
  });
  const log = Buffer.concat([...before, brokerSettings(count, { 'ssl.key.password': 'hunter2' })]);
  const { byOffset } = asking(folderWith({ [LOG]: log }, 'ticket-1234'));
  expect(byOffset(count).record).toMatchObject({ offset: BigInt(count), value: { isHidden: true } });
});
