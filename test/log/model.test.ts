import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildBatch } from '../../src/main/format/build-batch.ts';
import { COMPRESSIONS } from '../../src/main/format/record-batch.ts';
import { appendAsLeader } from '../../src/main/log/leader-append.ts';
import { findBatch, findRecordByTime } from '../../src/main/log/lookup.ts';
import { PartitionLog } from '../../src/main/log/partition-log.ts';
import { allValues, logConfig } from '../support/logs.ts';
import { checkProperty } from '../support/property.ts';
import { scratchFolder } from '../support/scratch.ts';
import { testSystem } from '../support/test-system.ts';

const append = fc.record({
  kind: fc.constant('append' as const),
  records: fc.array(fc.record({ length: fc.nat(60), timestamp: fc.bigInt(1n, 400n) }), {
    minLength: 1,
    maxLength: 6,
  }),
  compression: fc.constantFrom(...COMPRESSIONS),
  newEpoch: fc.boolean(),
});
const step = fc.oneof(
  { weight: 12, arbitrary: append },
  { weight: 1, arbitrary: fc.constant({ kind: 'reopen' as const }) },
  { weight: 1, arbitrary: fc.constant({ kind: 'crash' as const }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('truncate' as const), at: fc.nat() }) },
  {
    weight: 1,
    arbitrary: fc.record({ kind: fc.constant('cut' as const), at: fc.nat(), zeroFill: fc.boolean() }),
  },
);
const settings = fc.record({
  'segment.bytes': fc.integer({ min: 1024, max: 3000 }),
  'segment.ms': fc.constantFrom(250, 1e9),
  'segment.index.bytes': fc.constantFrom(4, 60, 1e6),
  'index.interval.bytes': fc.constantFrom(0, 150, 4096),
});

interface ModelBatch {
  size: number;
  epoch: number;
  records: { value: string; timestamp: bigint }[];
}

test('the log matches a list of batches through appends, rolls, truncations, reopenings, crashes and cuts at any byte', async () => {
  const root = scratchFolder();
  const { system } = testSystem();
  const property = fc.asyncProperty(
    settings,
    fc.array(step, { minLength: 10, maxLength: 70, size: 'max' }),
    async (overrides, steps) => {
      const directory = fs.mkdtempSync(join(root, 'log-'));
      const config = logConfig(overrides);
      let log = PartitionLog.create(system, directory, config);
      let model: ModelBatch[] = [];
      let epoch = 0;
      let written = 0;

      for (const step of steps) {
        if (step.kind === 'append') {
          const records = step.records.map(({ length, timestamp }) => ({
            value: `${written++}`.padEnd(length, '.'),
            timestamp,
          }));
          const next = model.flatMap((batch) => batch.records).length;
          const batch = buildBatch(
            records.map(({ value, timestamp }) => ({
              timestamp,
              key: null,
              value: Buffer.from(value),
              headers: [],
            })),
            // The sequence is accepted only if the producer's state has followed every cut.
            { compression: step.compression, producer: { id: 7n, epoch: 0, baseSequence: next } },
          );
          if (step.newEpoch) epoch++;
          expect(appendAsLeader(log, batch, epoch).baseOffset).toBe(BigInt(next));
          model.push({ size: batch.bytes.length, epoch, records });
          continue;
        }
        if (step.kind === 'truncate') {
          const offset = step.at % (Number(log.logEndOffset) + 1);
          log.truncateTo(BigInt(offset));
          let end = 0;
          model = model.filter(({ records }) => (end += records.length) <= offset);
          expectAgreement(log, model);
          continue;
        }
        await (step.kind === 'reopen' ? log.close() : log.abandon());
        let recoveryPoint = step.kind === 'reopen' ? null : log.recoveryPoint;
        if (step.kind === 'cut') {
          model = cut(log, model, step.at % (log.sizeBytes + 1), step.zeroFill);
          // A power cut takes only what was not flushed.
          recoveryPoint = BigInt(Math.max(0, model.flatMap((batch) => batch.records).length - 1));
        }
        log = await PartitionLog.open(system, directory, { config, recoveryPoint });
        expectAgreement(log, model);
      }
      expectAgreement(log, model);
      await log.close();
      fs.rmSync(directory, { recursive: true });
    },
  );
  await checkProperty(property, 120);
});

/** Cuts the segment that holds this byte of the log, and returns the batches that lie wholly before it. */
function cut(log: PartitionLog, model: ModelBatch[], byte: number, zeroFill: boolean): ModelBatch[] {
  let position = byte;
  let intact = byte;
  for (const { log: file, sizeBytes } of log.segments) {
    if (position < sizeBytes) {
      // Zeros written over zeros change nothing.
      const unchanged = fs
        .readFileSync(file.path)
        .subarray(position)
        .findIndex((value) => value !== 0);
      if (zeroFill) intact = unchanged < 0 ? Infinity : byte + unchanged;
      fs.truncateSync(file.path, position);
      if (zeroFill) fs.truncateSync(file.path, sizeBytes);
      break;
    }
    position -= sizeBytes;
  }
  let end = 0;
  return model.filter(({ size }) => (end += size) <= intact);
}

function expectAgreement(log: PartitionLog, model: ModelBatch[]) {
  const records = model.flatMap((batch, index) =>
    batch.records.map((record) => ({ ...record, index, epoch: batch.epoch })),
  );
  expect(log.logEndOffset).toBe(BigInt(records.length));
  expect(allValues(log)).toEqual(records.map(({ value }) => value));

  const offsets = records.map((_, offset) => BigInt(offset));
  expect(offsets.map((offset) => findBatch(log.segments, offset)?.header.baseOffset)).toEqual(
    records.map(({ index }) => BigInt(records.findIndex((other) => other.index === index))),
  );
  expect(offsets.map((offset) => log.epochs.epochAt(offset))).toEqual(records.map(({ epoch }) => epoch));
  expect(log.epochs.latest).toBe(records.at(-1)?.epoch ?? -1);

  const times = [
    0n,
    ...records.map(({ timestamp }) => timestamp + 1n).filter((_, offset) => offset % 3 === 0),
    401n,
  ];
  expect(
    times.map((timestamp) => findRecordByTime(log.segments, { timestamp, startOffset: 0n })?.offset ?? -1n),
  ).toEqual(times.map((time) => BigInt(records.findIndex(({ timestamp }) => timestamp >= time))));

  for (const segment of log.segments) {
    expect(fs.statSync(segment.log.path).size).toBe(segment.sizeBytes);
    expect(segment.sizeBytes).toBeLessThanOrEqual(log.config.segmentBytes);
    expect(segment.scan().next()?.header.baseOffset ?? log.logEndOffset).toBe(segment.baseOffset);
  }
}
