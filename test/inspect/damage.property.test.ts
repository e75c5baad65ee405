import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeEach, expect, test, vi } from 'vitest';
import { COMPRESSIONS, sealBatch } from '../../src/main/format/record-batch.ts';
import { compare } from '../../src/main/inspect/compare/compare.ts';
import { rescue } from '../../src/main/inspect/rescue/rescue.ts';
import { verify } from '../../src/main/inspect/verify/verify.ts';
import { checkProperty } from '../support/property.ts';
import { scratchFolder } from '../support/scratch.ts';
import {
  batchAt,
  KRAFT_PROPERTIES,
  legacyAt,
  logBytes,
  markerAt,
  named,
  transactionalAt,
  writeFiles,
} from './stored-logs.ts';

// Thousands of rescues would spend their time waiting for the device.
beforeEach(() => {
  const sync = vi.spyOn(fs, 'fsyncSync').mockReturnValue();
  syncBuiltinESMExports();
  return () => {
    sync.mockRestore();
    syncBuiltinESMExports();
  };
});

const shapes = fc.array(
  fc.record({
    format: fc.constantFrom(0 as const, 1 as const, ...COMPRESSIONS),
    count: fc.integer({ min: 1, max: 4 }),
  }),
  { minLength: 2, maxLength: 8 },
);

/** A log in any mix of formats and codecs, in two segments or, if `split` is 0, one. */
const logs = fc.tuple(shapes, fc.nat()).map(([list, split]) => {
  let [offset, position, base] = [0, 0, 0];
  return list.map(({ format, count }, at) => {
    if (at === split % list.length) [position, base] = [0, offset];
    const bytes =
      typeof format === 'number'
        ? legacyAt(format, offset, count)
        : batchAt(offset, count, { compression: format });
    const entry = {
      bytes,
      file: named(base),
      position,
      first: BigInt(offset),
      last: BigInt(offset + count - 1),
      isLegacy: typeof format === 'number',
    };
    offset += count;
    position += bytes.length;
    return entry;
  });
});
type Entry = (typeof logs extends fc.Arbitrary<infer Log> ? Log : never)[number];

function folders() {
  const root = scratchFolder();
  let run = 0;
  return (entries: Pick<Entry, 'file' | 'bytes'>[]) => {
    fs.rmSync(join(root, String(run)), { recursive: true, force: true });
    const home = join(root, String(++run));
    const files: Record<string, Buffer[]> = {};
    for (const { file, bytes } of entries) (files[file] ??= []).push(bytes);
    return { folder: writeFiles(join(home, 'source/t-0'), files), out: join(home, 'out') };
  };
}

const serious = async (path: string) =>
  (await verify(path)).findings.filter(({ severity }) => severity !== 'note');

async function expectRescued(folder: string, out: string, kept: Entry[]) {
  const report = await rescue(folder, out);
  expect(logBytes(join(out, 't-0')).equals(Buffer.concat(kept.map(({ bytes }) => bytes)))).toBe(true);
  expect(await serious(out)).toEqual([]);
  return report;
}

function changed(log: Entry[], victim: Entry, at: number, mask: number) {
  const bytes = Buffer.from(victim.bytes);
  bytes[at]! ^= mask;
  return log.map((entry) => (entry === victim ? { ...entry, bytes } : entry));
}

const masks = fc.integer({ min: 1, max: 255 });

test('a changed byte of a length, a checksum or what that covers costs its batch, which is named, and no other', () => {
  const store = folders();
  return checkProperty(
    fc.asyncProperty(
      logs,
      fc.nat(),
      fc.oneof(fc.nat(16), fc.nat()),
      masks,
      async (log, which, where, mask) => {
        const victim = log[which % log.length]!;
        // Bytes 12 to 15 of the current format are the leader epoch.
        const places = [...victim.bytes.keys()].filter(
          (at) => at >= 8 && (victim.isLegacy || at < 12 || at > 15),
        );
        const { folder, out } = store(changed(log, victim, places[where % places.length]!, mask));

        const { file, position, first } = victim;
        const offsets = { first, last: victim === log.at(-1) ? null : victim.last };
        expect(await serious(folder)).toMatchObject([{ severity: 'error', file, position, offsets }]);
        const report = await expectRescued(
          folder,
          out,
          log.filter((entry) => entry !== victim),
        );
        expect(report).toMatchObject({
          isComplete: false,
          partitions: [{ losses: [{ file, position, offsets }] }],
        });
      },
    ),
    400,
  );
});

test('a file that is cut inside a batch is named there, as a torn tail only if it is the last', () => {
  const store = folders();
  return checkProperty(
    fc.asyncProperty(logs, fc.nat(), fc.nat(), async (log, which, where) => {
      const victim = log[which % log.length]!;
      const { file, position } = victim;
      const { folder, out } = store(log);
      fs.truncateSync(join(folder, file), position + 1 + (where % (victim.bytes.length - 1)));

      const severity = file === log.at(-1)!.file ? 'warning' : 'error';
      expect(await serious(folder)).toMatchObject([
        { severity, file, position, offsets: { first: victim.first } },
      ]);
      await expectRescued(
        folder,
        out,
        log.filter((entry) => entry.file !== file || entry.position < position),
      );
    }),
    150,
  );
});

test('a changed offset or epoch, which no checksum covers, is blamed on its own batch and put right', () => {
  const store = folders();
  const places = fc.oneof(fc.nat(7), fc.integer({ min: 12, max: 15 }));
  return checkProperty(
    fc.asyncProperty(fc.integer({ min: 1, max: 4 }), places, masks, async (which, at, mask) => {
      const log = [0, 3, 6, 9, 12, 15].map((offset) => batchAt(offset, 3, { epoch: 4 }));
      const entries = log.map((bytes) => ({ bytes, file: named(0) })) as Entry[];
      const { folder, out } = store(changed(entries, entries[which]!, at, mask));

      const position = Buffer.concat(log.slice(0, which)).length;
      expect(await serious(folder)).toMatchObject([
        { code: at < 8 ? 'bad-offset' : 'bad-epoch', position, offsets: null },
      ]);
      expect(await expectRescued(folder, out, entries)).toMatchObject({
        isComplete: true,
        partitions: [{ repairs: [expect.any(String)] }],
      });
    }),
    200,
  );
});

test('any bytes in any file give a report, and what is rescued from them has no error', () => {
  const store = folders();
  const sound = fc.constantFrom(
    batchAt(0, 2),
    batchAt(2, 3, { compression: 'lz4' }),
    batchAt(50, 1, { compression: 'zstd' }),
    batchAt(2 ** 40),
    legacyAt(0, 7, 2),
    legacyAt(1, 9),
    transactionalAt(10, 1n),
    markerAt(11, 1n, 'abort'),
    markerAt(60, 1n, 'commit'),
  );
  // With a right checksum, nonsense reaches the code behind it.
  const resealed = fc
    .tuple(
      sound,
      fc.array(fc.tuple(fc.nat(), fc.constantFrom(0, 1, 0x30, 0x7f, 0x80, 0xff)), { maxLength: 4 }),
    )
    .map(([batch, edits]) => {
      const bytes = Buffer.from(batch);
      for (const [at, value] of edits) bytes[at % bytes.length] = value;
      return bytes[16] === 2 && bytes.length > 61 ? sealBatch(bytes).bytes : bytes;
    });
  const noise = fc.oneof(
    fc.uint8Array({ maxLength: 80, size: 'max' }).map((bytes) => Buffer.from(bytes)),
    fc.nat(100).map((size) => Buffer.alloc(size)),
  );
  const segment = fc
    .array(fc.oneof(sound, resealed, noise), { maxLength: 8 })
    .map((pieces) => Buffer.concat(pieces));
  const others = [
    named(0, 'index'),
    named(0, 'timeindex'),
    named(0, 'txnindex'),
    named(50, 'snapshot'),
    'leader-epoch-checkpoint',
    'partition.metadata',
    'quorum-state',
    '../meta.properties',
    '../recovery-point-offset-checkpoint',
    '../.kafka_cleanshutdown',
    '../bootstrap.checkpoint',
  ];
  const rest = fc.dictionary(
    fc.constantFrom(...others),
    fc.oneof(noise, fc.constantFrom(KRAFT_PROPERTIES, '0\n1\n3 5\n', '\\u12')),
  );
  return checkProperty(
    fc.asyncProperty(segment, segment, rest, async (first, second, files) => {
      const { folder, out } = store([
        { file: named(0), bytes: first },
        { file: named(50), bytes: second },
      ]);
      writeFiles(folder, files);
      const source = join(folder, '..');
      const { checked } = await verify(source);
      const [rescued] = (await rescue(source, out)).partitions;
      expect((await verify(out)).findings.filter(({ severity }) => severity === 'error')).toEqual([]);
      if (!('../bootstrap.checkpoint' in files)) expect(rescued!.batches).toBe(checked.batches);
      await compare([folder, join(out, 't-0')]);
    }),
    250,
  );
});
