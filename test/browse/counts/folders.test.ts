import { appendFileSync, mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { talliesOf } from '../../../src/main/browse/counts/tally-cache.ts';
import { countTasks } from '../../../src/main/browse/counts/tasks.ts';
import { buildBatch } from '../../../src/main/format/build-batch.ts';
import { buildMarker } from '../../../src/main/format/control-batch.ts';
import { assignOffsets, type Batch } from '../../../src/main/format/record-batch.ts';
import { segmentFileName } from '../../../src/shared/segment-file-name.ts';
import { batchOf } from '../../support/batches.ts';
import { browseFolder } from '../../support/browse.ts';
import { mixedEntries } from '../../support/mixed-log.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { range } from '../../support/values.ts';
import { countOffsets, countOverTime, counts } from './counting.ts';

const NOON = Date.UTC(2026, 0, 5, 12);

function numbered(batches: Batch[], from = 0n): Buffer[] {
  let next = from;
  return batches.map((batch) => {
    assignOffsets(batch, next, 0);
    next = batch.header.lastOffset + 1n;
    return batch.bytes;
  });
}

/** `t-0` with nothing but .log files, by their base offsets. */
function folderOf(segments: Record<number, Buffer[]>) {
  const folder = join(scratchFolder(), 't-0');
  mkdirSync(folder);
  const fileAt = (base: number | string) => join(folder, segmentFileName(BigInt(base), 'log'));
  for (const [base, entries] of Object.entries(segments)) writeFileSync(fileAt(base), Buffer.concat(entries));
  return { context: browseFolder(folder), fileAt };
}

const inTransaction = (id: bigint, values: string[]) =>
  batchOf(values, { transactional: true, producer: { id, epoch: 0, baseSequence: 0 } });
const marker = (producerId: bigint, commit: boolean) =>
  buildMarker({ producerId, producerEpoch: 0, commit, coordinatorEpoch: 0 }, 1n);
const stamped = (times: (number | bigint)[], value = Buffer.alloc(0)) =>
  buildBatch(times.map((time) => ({ timestamp: BigInt(time), key: null, value, headers: [] })));

test('old message formats are counted by their inner messages, also from the middle of one', async () => {
  const { context } = folderOf({ 0: mixedEntries() });
  expect((await countOffsets(context)).counts).toEqual(counts({ readable: 39 }));
  const backlogs = [{ topic: 't', partition: 0, from: 16n, until: 39n }];
  expect(await countTasks.countBacklogs(context, { backlogs, findsNext: true })).toMatchObject([
    { count: 23n, next: { offset: 16n } },
  ]);
  expect((await countOverTime(context)).undatedCount).toBe(12);
});

test('damage is called damage, inside a file and at its end, and a gap is not', async () => {
  const first = numbered([batchOf(['a']), batchOf(['b', 'c']), batchOf(['d']), batchOf(['e', 'f', 'g'])]);
  first[1]!.fill(0xff, 62, 66);
  first[3] = first[3]!.subarray(0, 70);
  const { context } = folderOf({ 0: first, 7: numbered([batchOf(['h'])], 11n) });
  expect(await countOffsets(context)).toMatchObject({
    counts: counts({ readable: 3, damaged: 5, removed: 4 }),
    notes: [`t-0 is damaged in 00000000000000000000.log at byte ${first[0]!.length}.`],
  });
});

test('a copy is counted on as it grows, and afresh once it is rewritten', async () => {
  const { context, fileAt } = folderOf({
    0: numbered([batchOf(['a']), inTransaction(7n, ['b', 'c'])]),
    3: numbered([batchOf(['d'])], 3n),
  });
  const counted = async () => (await countOffsets(context)).counts;
  expect(await counted()).toEqual(counts({ readable: 1, open: 2, heldBack: 1 }));
  expect(await context.source.extents('t')).toMatchObject([{ lastStableOffset: 1n }]);

  appendFileSync(fileAt(3), Buffer.concat(numbered([marker(7n, false)], 4n)));
  expect(await counted()).toEqual(counts({ readable: 2, aborted: 2, markers: 1 }));

  writeFileSync(fileAt(3), Buffer.concat(numbered([batchOf(['d']), marker(7n, true)], 3n)));
  utimesSync(fileAt(3), 1, 1);
  expect(await counted()).toEqual(counts({ readable: 4, markers: 1 }));
});

test('a large segment, whose checkpoints and slots are thinned, still counts exactly', async () => {
  const value = Buffer.alloc(4096);
  const batches = Array.from({ length: 1200 }, (_, at) => [
    stamped(
      [0, 1, 2, 3].map((second) => NOON + (at * 4 + second) * 1000),
      value,
    ),
    inTransaction(7n, ['long']),
  ]);
  const { context, fileAt } = folderOf({ 0: numbered(batches.flat()) });
  expect((await countOffsets(context)).counts).toEqual(counts({ readable: 4, heldBack: 4796, open: 1200 }));

  appendFileSync(fileAt(0), Buffer.concat(numbered([marker(7n, false)], 6000n)));
  expect((await countOffsets(context)).counts).toEqual(counts({ readable: 4800, aborted: 1200, markers: 1 }));
  const backlogs = [{ topic: 't', partition: 0, from: 3004n, until: 6001n }];
  expect(await countTasks.countBacklogs(context, { backlogs, findsNext: true })).toMatchObject([
    { count: 599n * 4n, next: { offset: 3005n } },
  ]);
  expect((await countOverTime(context)).bars.map(({ count }) => count)).toEqual(Array(80).fill(60));
});

test('equal timestamps make one bar, and wild ones stand apart from the rest', async () => {
  const spreadOf = (times: (number | bigint)[]) =>
    countOverTime(folderOf({ 0: numbered(times.map((time) => stamped([time]))) }).context);
  expect((await spreadOf([NOON, NOON])).bars).toEqual([
    { from: BigInt(NOON), until: BigInt(NOON + 1), count: 2 },
  ]);

  const usual = Array.from({ length: 100 }, (_, second) => NOON + second * 1000);
  const { bars, ...rest } = await spreadOf([NOON / 1000, ...usual, -1, 2n ** 62n, NOON * 2]);
  expect(bars.map(({ from, count }) => [Number(from), count])).toEqual(usual.map((time) => [time, 1]));
  expect(rest).toMatchObject({
    earlier: { from: BigInt(NOON / 1000), count: 1 },
    later: { from: BigInt(NOON * 2), count: 1 },
    undatedCount: 2,
  });
});

test('segments keep no finer times than their log needs, and regain them when it shrinks', async () => {
  const spaced = (fromMs: number, stepMs: number, base: number) =>
    numbered([stamped(range(0, 900).map((place) => fromMs + place * stepMs))], BigInt(base));
  const recent = Object.fromEntries(
    range(1, 21).map((place) => [place * 900, spaced(NOON + place * 900, 1, place * 900)]),
  );
  const { context, fileAt } = folderOf({ 0: spaced(NOON - 900 * 60_000, 60_000, 0), ...recent });

  const first = await countOverTime(context);
  expect(await countOverTime(context)).toEqual(first);
  const tallies = [...talliesOf(dirname(fileAt(0))).bySegment.values()];
  // At 100 ms, the whole would have 1,080 slots.
  expect(tallies.map(({ times }) => times.slots.committed.widthMs)).toEqual([
    ...range(0, 20).map(() => 500),
    1,
  ]);

  rmSync(fileAt(0));
  expect(await countOverTime(context)).toEqual(await countOverTime(folderOf(recent).context));
});
