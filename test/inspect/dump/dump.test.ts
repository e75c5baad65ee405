import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { buildBatch } from '../../../src/main/format/build-batch.ts';
import { buildMarker } from '../../../src/main/format/control-batch.ts';
import { BatchField, sealBatch } from '../../../src/main/format/record-batch.ts';
import { dumpGroups } from '../../../src/main/inspect/dump/groups.ts';
import { Outcomes } from '../../../src/main/inspect/dump/outcomes.ts';
import { discover } from '../../../src/main/inspect/folders/discover.ts';
import { listFolder } from '../../../src/main/inspect/folders/listing.ts';
import { positionOfOffset, positionOfTime } from '../../../src/main/inspect/folders/segment-scan.ts';
import { MAX_INT64 } from '../../../src/shared/offsets.ts';
import { batchOf } from '../../support/batches.ts';
import { dumpJson, dumpText, type Line, ofType, writeSegment } from '../../support/dumps.ts';
import { checkProperty } from '../../support/property.ts';
import { scratchFolder, WORKED_EXAMPLE } from '../../support/scratch.ts';

const FIRST = '00000000000000000000';
const partition = () => join(scratchFolder(), 'orders-0');
const field = (lines: Line[], name: string) => ofType(lines, 'record').map((line) => line[name] as unknown);
const data = (id: bigint, value = 'x') =>
  batchOf([value], { producer: { id, epoch: 0, baseSequence: 0 }, transactional: true });
const marker = (producerId: bigint, commit: boolean) =>
  buildMarker({ producerId, producerEpoch: 0, commit, coordinatorEpoch: 3 }, 1n);
const holding = (value: Buffer, key: Buffer | null = null) =>
  buildBatch([{ timestamp: 1n, key, value, headers: [] }]);

function workedExample() {
  const folder = join(scratchFolder(), 'first-0');
  fs.cpSync(WORKED_EXAMPLE, folder, { recursive: true });
  return folder;
}

describe('payloads', () => {
  test('print as text, base64 or null, beside exact 64-bit numbers', () => {
    const folder = partition();
    const headers = [
      { key: 'h', value: null },
      { key: 'h', value: Buffer.from('é') },
    ];
    writeSegment(folder, 2n ** 62n + 1n, [
      buildBatch([{ timestamp: MAX_INT64, key: Buffer.alloc(0), value: Buffer.from([255, 0, 65]), headers }]),
    ]);
    expect(ofType(dumpJson(folder), 'record')).toMatchObject([
      {
        offset: 2n ** 62n + 1n,
        timestamp: MAX_INT64,
        key: '',
        value: { base64: '/wBB' },
        headers: [
          { key: 'h', value: null },
          { key: 'h', value: 'é' },
        ],
      },
    ]);
    expect(dumpText(folder)).toContain('headerKeys: [h,h] headers: [h,h=é] key:  payload: \\xff\\x00A\n');
    expect(dumpText(folder, { show: 'metadata' })).toMatch(/headerKeys: \[h,h\]\n$/);
  });

  test('print as integers or hex when asked', () => {
    const { path } = writeSegment(partition(), 0n, [holding(Buffer.from('ab'), Buffer.alloc(8, 0xff))]);
    const formats = { keyFormat: 'int', valueFormat: 'hex' } as const;
    expect(ofType(dumpJson(path, formats), 'record')).toMatchObject([{ key: -1, value: { hex: '6162' } }]);
    expect(dumpText(path, { ...formats, show: 'data' })).toBe('| key: -1 payload: 6162\n');
  });

  test('come out whole when they are too long for one piece', () => {
    const text = 'a😀"é\n'.repeat(50_000);
    const binary = Buffer.alloc(200_001, Buffer.from([0x80, 1, 2, 3, 4]));
    const { path } = writeSegment(partition(), 0n, [holding(Buffer.from(text)), holding(binary)]);
    expect(field(dumpJson(path), 'value')).toEqual([text, { base64: binary.toString('base64') }]);
  });

  test('cannot drive a terminal, and nor can names', () => {
    const hostile = '\u001b[2J\u009b\u202e\r';
    const folder = join(scratchFolder(), process.platform === 'win32' ? 'plain' : hostile);
    const bytes = Buffer.from(hostile);
    writeSegment(folder, 0n, [
      buildBatch([{ timestamp: 1n, key: bytes, value: bytes, headers: [{ key: hostile, value: bytes }] }]),
    ]);
    fs.writeFileSync(join(folder, 'partition.metadata'), `a=${hostile}`);
    expect(dumpText(folder, { isTerminal: true }).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
    expect(dumpText(folder)).toContain(`payload: ${hostile}`);
    expect(field(dumpJson(folder, { isTerminal: true }), 'value')).toEqual([hostile]);
  });
});

describe('ranges', () => {
  const time = (offset: bigint) => 1_700_000_000_000n + 1000n * offset;
  const expectRanges = (folder: string) => {
    for (const from of [0n, 2486n, 2490n, 5375n, 5997n]) {
      const offsets = [from, from + 1n, from + 2n].map(Number);
      expect(field(dumpJson(folder, { offsets: { from, to: from + 2n } }), 'offset')).toEqual(offsets);
      expect(field(dumpJson(folder, { times: { from: time(from), to: time(from + 2n) } }), 'offset')).toEqual(
        offsets,
      );
    }
  };

  test('start where the indexes point', () => {
    const segment = listFolder(WORKED_EXAMPLE).files.find(({ kind }) => kind === 'log')!;
    expect(positionOfOffset(segment, 2490n)).toBe(49111);
    expect(positionOfTime(segment, time(2490n))).toBe(49111);
    expectRanges(WORKED_EXAMPLE);
  });

  test.each([
    ['missing', () => null],
    [
      'shifted',
      (bytes: Buffer, size: number) => bytes.map((byte, at) => (at % size === size - 1 ? byte + 1 : byte)),
    ],
    // Each entry keeps its key, and takes the target of one far on.
    [
      'too far ahead',
      (bytes: Buffer, size: number) =>
        bytes.map((byte, at) => (at % size < size - 4 ? byte : bytes.at((at % size) - size)!)),
    ],
  ])('are right although the indexes are %s', (_name, spoil) => {
    const folder = workedExample();
    for (const [suffix, size] of [
      ['index', 8],
      ['timeindex', 12],
    ] as const) {
      const path = join(folder, `${FIRST}.${suffix}`);
      const spoilt = spoil(fs.readFileSync(path), size);
      if (spoilt) fs.writeFileSync(path, spoilt);
      else fs.rmSync(path);
    }
    expectRanges(folder);
  });

  test('of time find records that are out of order', () => {
    const { path } = writeSegment(
      partition(),
      0n,
      [5n, 90n, 6n, 1n].map((timestamp) => batchOf(['x'], { timestamp })),
    );
    const lines = dumpJson(path, { times: { from: 5n, to: 6n } });
    expect(field(lines, 'offset')).toEqual([0, 2]);
    expect(ofType(lines, 'batch')).toHaveLength(2);
  });

  test('of bytes take whole batches', () => {
    const { path, positions } = writeSegment(partition(), 0n, [
      batchOf(['a']),
      batchOf(['b']),
      batchOf(['c']),
    ]);
    expect(field(dumpJson(path, { maxBytes: positions[2]! + 9 }), 'value')).toEqual(['a', 'b']);
  });
});

describe('damage', () => {
  test('is named with its offsets, and the dump goes on', () => {
    const segment = writeSegment(partition(), 10n, [batchOf(['a']), batchOf(['b', 'c']), batchOf(['d'])]);
    const bytes = fs.readFileSync(segment.path);
    fs.writeFileSync(segment.path, bytes.fill('C', segment.positions[2]! - 2, segment.positions[2]! - 1));
    const lines = dumpJson(segment.path);
    expect(field(lines, 'value')).toEqual(['a', 'd']);
    expect(ofType(lines, 'damage', 'unreadable')).toMatchObject([
      { position: segment.positions[1], fault: 'checksum' },
      { firstOffset: 11, lastOffset: 12 },
    ]);
    expect(ofType(lines, 'batch').map(({ isValid }) => isValid === true)).toEqual([true, false, true]);
    expect(ofType(dumpJson(segment.path, { damaged: true }), 'damagedRecord')).toMatchObject([
      { value: 'b' },
      { value: 'C' },
    ]);
  });

  test('to an offset does not end a range', () => {
    const { path, positions } = writeSegment(
      partition(),
      0n,
      ['a', 'b', 'c'].map((value) => batchOf([value])),
    );
    fs.writeFileSync(path, fs.readFileSync(path).fill(1, positions[1], positions[1]! + 1));
    const lines = dumpJson(path, { offsets: { from: 0n, to: 2n } });
    expect(field(lines, 'value')).toEqual(['a', 'c']);
    expect(ofType(lines, 'problem')).toHaveLength(1);
  });

  test('is not what zeros after the last segment are, or unused index slots', () => {
    const folder = workedExample();
    for (const suffix of ['log', 'index', 'timeindex']) {
      fs.appendFileSync(join(folder, `00000000000000005377.${suffix}`), Buffer.alloc(2400));
    }
    const lines = dumpJson(folder, { batchesOnly: true });
    expect(ofType(lines, 'damage', 'problem', 'note').map(({ type }) => String(type))).toEqual([
      'note',
      'note',
      'note',
    ]);
  });

  test.each([
    ['index', 8],
    ['timeindex', 12],
  ])('to one entry of the %s is blamed on that entry alone', (suffix, size) => {
    const path = join(workedExample(), `${FIRST}.${suffix}`);
    const bytes = fs.readFileSync(path);
    bytes[size * 2 + size - 2]! ^= 0x80;
    fs.writeFileSync(path, bytes);
    expect(dumpJson(path, { checkIndexes: true }).slice(1)).toMatchObject([
      { type: 'problem', position: size * 2 },
    ]);
  });

  test('of any kind, in any file, gives lines of JSON and no failure', async () => {
    const root = scratchFolder();
    const names = [
      ...['log', 'index', 'timeindex', 'txnindex', 'snapshot'].map((suffix) => `${FIRST}.${suffix}`),
      'leader-epoch-checkpoint',
      'partition.metadata',
      'meta.properties',
      'quorum-state',
      'bootstrap.checkpoint',
    ];
    const noise = fc.uint8Array({ maxLength: 80, size: 'max' }).map((bytes) => Buffer.from(bytes));
    const small = fc
      .array(fc.constantFrom(0, 0, 0, 1, 2, 4, 255), { maxLength: 40, size: 'max' })
      .map((bytes) => Buffer.from(bytes));
    // With a right checksum, so that the bytes reach the records and the decoders.
    const sealed = fc
      .tuple(small, small, fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 3 }))
      .map(([key, value, changes]) => {
        const { bytes } = holding(value, key);
        for (const [at, byte] of changes) {
          bytes[BatchField.attributes + (at % (bytes.length - BatchField.attributes))] = byte;
        }
        return sealBatch(bytes).bytes;
      });
    const content = fc
      .array(fc.oneof(noise, small, sealed), { maxLength: 5 })
      .map((parts) => Buffer.concat(parts));
    const topics = fc.constantFrom(
      'orders',
      '__consumer_offsets',
      '__transaction_state',
      '__cluster_metadata',
    );
    const files = fc.array(content, { minLength: names.length, maxLength: names.length });
    await checkProperty(
      fc.property(topics, files, (topic, contents) => {
        const folder = join(root, `${topic}-0`);
        fs.mkdirSync(folder, { recursive: true });
        for (const [index, name] of names.entries()) fs.writeFileSync(join(folder, name), contents[index]!);
        expect(ofType(dumpJson(folder, { damaged: true }), 'file')).toHaveLength(names.length);
        expect(dumpText(folder, { isTerminal: true }).replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
        expect(() => [...dumpGroups(discover(folder))]).not.toThrow();
      }),
      100,
    );
  });
});

describe('transactions', () => {
  test('are given their outcome, also from a later segment', () => {
    const folder = partition();
    const { path } = writeSegment(folder, 0n, [
      data(1n),
      data(2n),
      marker(1n, false),
      data(1n),
      data(3n),
      batchOf(['plain']),
    ]);
    writeSegment(folder, 6n, [marker(1n, true), marker(2n, true)]);
    const outcomes = ['aborted', 'committed', 'committed', 'open', undefined];
    expect(field(dumpJson(folder), 'transaction')).toEqual(outcomes);
    expect(field(dumpJson(path), 'transaction')).toEqual(outcomes);
    expect(ofType(dumpJson(folder), 'batch')[1]).toMatchObject({ markerOffset: 7 });
  });

  test('do not take the next marker for one that damage may have destroyed', () => {
    const segment = writeSegment(partition(), 0n, [data(1n), marker(1n, false), data(1n), marker(1n, true)]);
    segment.damage(1);
    expect(field(dumpJson(segment.path), 'transaction')).toEqual(['unknown', 'committed']);
  });

  test('end at their next marker, however few markers may be kept in mind', async () => {
    const folder = partition();
    const steps = fc.array(fc.tuple(fc.bigInt(1n, 4n), fc.constantFrom(null, null, true, false)), {
      maxLength: 40,
      size: 'max',
    });
    await checkProperty(
      fc.property(steps, fc.integer({ min: 1, max: 5 }), (log, maxNoted) => {
        const { positions } = writeSegment(
          folder,
          0n,
          log.map(([id, commit]) => (commit === null ? data(id) : marker(id, commit))),
        );
        const outcomes = new Outcomes(listFolder(folder).files, 'open', maxNoted);
        for (const [at, [id, commit]] of log.entries()) {
          if (commit !== null) continue;
          const next = log.findIndex(
            ([other, ending], place) => place > at && other === id && ending !== null,
          );
          expect(outcomes.of(id, 0, positions[at]!).markerOffset).toBe(next < 0 ? null : BigInt(next));
        }
        outcomes.close();
      }),
      200,
    );
  });
});

test('leftover files and folders are named, and printed only when asked', () => {
  const root = scratchFolder();
  writeSegment(join(root, 'orders-0'), 0n, [batchOf(['live'])]);
  const { path } = writeSegment(join(root, 'orders-0'), 0n, [batchOf(['old'])], { suffix: '.deleted' });
  writeSegment(join(root, `orders-0.${'a'.repeat(32)}-future`), 0n, [batchOf(['copy'])]);
  const lines = dumpJson(root);
  expect(field(lines, 'value')).toEqual(['live']);
  expect(lines.filter(({ skipped }) => skipped === true)).toMatchObject([
    { leftover: 'deleted' },
    { leftover: 'future' },
  ]);
  expect(field(dumpJson(root, { leftovers: true }), 'leftover')).toEqual([undefined, 'deleted', 'future']);
  expect(ofType(dumpJson(path), 'record')).toMatchObject([{ value: 'old', leftover: 'deleted' }]);
});
