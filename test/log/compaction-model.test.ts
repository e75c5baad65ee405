import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compressionOf, isControl } from '../../src/main/format/record-batch.ts';
import { appendAsLeader } from '../../src/main/log/leader-append.ts';
import { batchesFrom } from '../../src/main/log/lookup.ts';
import { missingOffsets } from '../../src/main/log/missing-offsets.ts';
import type { PartitionLog } from '../../src/main/log/partition-log.ts';
import { Random } from '../simulation/random.ts';
import { keyedBatch } from '../support/keyed.ts';
import { logConfig } from '../support/logs.ts';
import { checkProperty } from '../support/property.ts';
import { History, showFully, type Written } from './history.ts';
import { MemoryLog } from './memory-log.ts';

const DELETE_RETENTION_MS = 1000;
const CONFIG = logConfig({
  'cleanup.policy': 'compact,delete',
  'segment.bytes': 2048,
  'index.interval.bytes': 200,
  'delete.retention.ms': DELETE_RETENTION_MS,
});

/** The rules, on a list. */
function compacted(records: Written[], until: bigint, nowMs: number, mayExpire: boolean) {
  const seen = records.filter(({ offset, fate }) => offset < until && fate === 'committed');
  const survivors = [...new Map(seen.map((record) => [String(record.key), record])).values()].filter(
    (record) => {
      if (record.value !== null) return true;
      record.horizonMs ??= nowMs + DELETE_RETENTION_MS;
      return !mayExpire || record.horizonMs > nowMs;
    },
  );
  return records.filter((record) => record.offset >= until || survivors.includes(record));
}

function check(subject: MemoryLog, { records }: History) {
  const { log, lastStableOffset } = subject;
  const stable = records.filter(({ fate, offset }) => fate === 'committed' && offset < lastStableOffset);
  expect(subject.read('uncommitted').map(showFully)).toEqual(records.map(showFully));
  expect(subject.read('committed').map(showFully)).toEqual(stable.map(showFully));
  expect(missingOffsets(log.segments, log.deletedBelow)).toBe(0n);
  for (const { header } of batchesFrom(log.segments, log.logStartOffset)) {
    const inside = records.filter(({ offset }) => offset >= header.baseOffset && offset <= header.lastOffset);
    if (inside.length === 0 || header.baseOffset < log.logStartOffset) continue;
    expect(compressionOf(header)).toBe(inside[0]!.compression);
    expect(Number(header.maxTimestamp)).toBe(Math.max(...inside.map(({ timestamp }) => Number(timestamp))));
  }
}

function producersOf({ producers }: PartitionLog) {
  return producers
    .latestEntries()
    .map((entry) =>
      [entry.producerId, entry.producerEpoch, entry.lastSequence, entry.currentTxnFirstOffset].join(),
    )
    .sort();
}

/** A new follower has only the batches to learn from. */
async function checkCopy(subject: MemoryLog, history: History) {
  const { log } = subject;
  const copy = await new MemoryLog(CONFIG).start();
  for (const batch of batchesFrom(log.segments, 0n)) copy.log.append(batch.scanner.readChecked(batch));
  check(copy, history);
  expect(producersOf(copy.log)).toEqual(producersOf(log));
  for (let epoch = 0; epoch <= history.leaderEpoch; epoch++) {
    expect(copy.log.epochs.endOf(epoch, copy.log.logEndOffset)).toEqual(
      log.epochs.endOf(epoch, log.logEndOffset),
    );
  }
}

test('a compacted log matches a list, through transactions, passes, deletions, crashes and copies', async () => {
  const seen = { severalPasses: 0, tombstones: 0, markers: 0, aborted: 0 };
  const property = fc.asyncProperty(fc.noShrink(fc.integer()), async (seed) => {
    const random = new Random(seed);
    const subject = await new MemoryLog(CONFIG, random).start();
    const history = new History(random, random.pick([3, 30, 150]));
    const deletes = random.chance(0.3);
    for (let round = 0; round < 8; round++) {
      for (let step = random.between(0, 30); step > 0; step--) history.step(subject.log, subject.nowMs);
      subject.nowMs += random.pick([0, 400, 1000]);
      if (random.chance(0.5)) subject.log.roll();
      if (deletes && random.chance(0.3)) {
        const start = BigInt(
          random.between(Number(subject.log.logStartOffset), Number(subject.lastStableOffset)),
        );
        subject.deleteBelow(start);
        history.records = history.records.filter(({ offset }) => offset >= start);
      }

      const mayExpire = random.chance(0.8);
      const preview = await subject.compact({ mayExpire: () => mayExpire, isPreview: true });
      const result = await subject.compact({
        mayExpire: () => mayExpire,
        keyMapBytes: random.pick([1024, 1 << 20]),
      });
      if (result.passes === 1) expect(preview).toEqual(result);
      else seen.severalPasses++;
      for (const reason of ['tombstones', 'markers', 'aborted'] as const) {
        seen[reason] += result.removed[reason];
      }
      history.records = compacted(history.records, result.until, subject.nowMs, mayExpire);
      check(subject, history);

      if (random.chance(0.5)) continue;
      const producers = producersOf(subject.log);
      if (random.chance(0.3)) await subject.directory.close();
      else if (random.chance(0.5)) subject.directory.saveCheckpoints();
      await subject.start();
      check(subject, history);
      if (!deletes) expect(producersOf(subject.log)).toEqual(producers);
    }
    if (!deletes) await checkCopy(subject, history);
    expect(subject.lines).toEqual([]);
  });
  await checkProperty(property, 60);
  expect(Object.entries(seen).filter(([, count]) => count < 20)).toEqual([]);
}, 120_000);

test('in the end, only the last values are left', async () => {
  const subject = await new MemoryLog(CONFIG).start();
  const history = new History(subject.random, 10);
  const { log } = subject;
  for (let step = 0; step < 400; step++) history.step(log, subject.nowMs, 0);
  history.endAll(log);
  appendAsLeader(log, keyedBatch(['last=1'], { timestamp: 0n }), 0);
  log.roll();
  log.producers.expireBefore(BigInt(subject.nowMs + 1));
  for (let pass = 0; pass < 5; pass++, subject.nowMs += DELETE_RETENTION_MS) await subject.compact();
  const headers = [...batchesFrom(log.segments, 0n)].map(({ header }) => header);
  expect(headers.filter(({ recordCount }) => recordCount === 0)).toEqual([]);
  expect(subject.read('uncommitted').filter(({ value }) => value === null)).toEqual([]);
  const markers = headers.filter(isControl);
  expect(markers.length).toBeLessThanOrEqual(headers.length - markers.length);
  expect([log.segments.length, log.nextDeleteHorizon]).toEqual([2, null]);
  expect(subject.names.filter((name) => name.endsWith('.txnindex'))).toEqual([]);
});
