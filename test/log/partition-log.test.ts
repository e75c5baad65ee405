import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { assignOffsets, BATCH_HEADER_BYTES, sealBatch } from '../../src/main/format/record-batch.ts';
import { appendAsLeader, appendMarker } from '../../src/main/log/leader-append.ts';
import { findSlice, readSlice } from '../../src/main/log/log-slice.ts';
import { PartitionLog } from '../../src/main/log/partition-log.ts';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { batchOf, splitBatches, valuesIn } from '../support/batches.ts';
import { allValues, logConfig } from '../support/logs.ts';
import { scratchFolder, WORKED_EXAMPLE } from '../support/scratch.ts';
import { systemError } from '../support/system-error.ts';
import { testSystem } from '../support/test-system.ts';

const FIRST = '00000000000000000000';

function newLog(overrides = {}) {
  const directory = scratchFolder();
  const { system, probe } = testSystem();
  const config = logConfig(overrides);
  return {
    log: PartitionLog.create(system, directory, config),
    probe,
    directory,
    path: (name: string) => join(directory, name),
    reopen: (recoveryPoint: bigint | null) => PartitionLog.open(system, directory, { config, recoveryPoint }),
  };
}

const bases = (log: PartitionLog) => log.segments.map(({ baseOffset }) => Number(baseOffset));

/** Appends batches of exactly 500 bytes, one record each. */
function fill(log: PartitionLog, count: number) {
  for (let index = 0; index < count; index++) {
    appendAsLeader(log, batchOf([`${log.logEndOffset}`.padEnd(430, '.')]), 0);
  }
}

test("the worked example's batches give its files byte for byte", async () => {
  const { log, path } = newLog({ 'segment.bytes': 107_718 });
  const names = fs.readdirSync(WORKED_EXAMPLE).sort();
  for (const name of names.filter((file) => file.endsWith('.log'))) {
    for (const batch of splitBatches(fs.readFileSync(join(WORKED_EXAMPLE, name)))) log.append(batch);
  }
  await log.abandon();
  const hex = (file: string) => fs.readFileSync(file, 'hex');
  for (const name of names) expect(hex(path(name)), name).toBe(hex(join(WORKED_EXAMPLE, name)));
});

describe('a segment rolls', () => {
  test('when the next batch would take it past segment.bytes, and not when it just fits', () => {
    const { log } = newLog({ 'segment.bytes': 1500 });
    fill(log, 7);
    expect(log.segments.map(({ sizeBytes }) => sizeBytes)).toEqual([1500, 1500, 500]);
    expect(bases(log)).toEqual([0, 3, 6]);
  });

  test('when a batch is more than segment.ms newer than its first, also after a restart', async () => {
    const { log, reopen } = newLog({ 'segment.ms': 1000 });
    for (const timestamp of [5000n, 6000n]) appendAsLeader(log, batchOf(['a'], { timestamp }), 0);
    await log.close();
    const reopened = await reopen(null);
    for (const timestamp of [6001n, 7001n]) appendAsLeader(reopened, batchOf(['b'], { timestamp }), 0);
    expect(bases(reopened)).toEqual([0, 2]);
  });

  test('when its index is full', () => {
    const { log } = newLog({ 'segment.index.bytes': 40, 'index.interval.bytes': 0 });
    fill(log, 8);
    expect(bases(log)).toEqual([0, 6]);
    expect(log.segments[0]?.offsetIndex.entryCount).toBe(5);
  });
});

describe('after a crash', () => {
  test('a torn tail is cut, logged and kept in a file', async () => {
    const { log, path, probe, reopen } = newLog();
    fill(log, 3);
    await log.abandon();
    const whole = fs.readFileSync(path(`${FIRST}.log`));
    fs.truncateSync(path(`${FIRST}.log`), 1200);

    expect((await reopen(0n)).logEndOffset).toBe(2n);
    expect(fs.readFileSync(path(`${FIRST}.log`))).toEqual(whole.subarray(0, 1000));
    expect(fs.readFileSync(path(`${FIRST}.log.1000.cut`))).toEqual(whole.subarray(1000, 1200));
    expect(probe.lines).toEqual([expect.stringMatching(/Cut 200 bytes .* at byte 1000: .*\.log\.1000\.cut/)]);
  });

  test('a second cut at the same place does not overwrite the first', async () => {
    const { log, path, reopen } = newLog();
    await log.abandon();
    for (const junk of ['first', 'second']) {
      fs.appendFileSync(path(`${FIRST}.log`), junk);
      await (await reopen(0n)).abandon();
    }
    expect(['0', '0-2'].map((place) => fs.readFileSync(path(`${FIRST}.log.${place}.cut`), 'utf8'))).toEqual([
      'first',
      'second',
    ]);
  });

  test.each([
    ['checksum', 700],
    ['base offset, far too high', 500],
    ['base offset, a little too high', 507],
  ])('a batch with a bad %s ends the log, and every later byte is kept', async (_field, position) => {
    const { log, path, directory, reopen } = newLog({ 'segment.bytes': 1500 });
    fill(log, 7);
    await log.abandon();
    const bytes = fs.readFileSync(path(`${FIRST}.log`));
    bytes[position]! ^= 0x40;
    fs.writeFileSync(path(`${FIRST}.log`), bytes);

    const recovered = await reopen(0n);
    expect([recovered.logEndOffset, bases(recovered)]).toEqual([1n, [0]]);
    const kept = fs.readdirSync(directory).filter((name) => name.endsWith('.cut'));
    expect(kept.map((name) => fs.statSync(path(name)).size)).toEqual([1000, 1500, 500]);
  });

  test('segments below the recovery point are not read', async () => {
    const { log, probe, reopen } = newLog({ 'segment.bytes': 5000 });
    fill(log, 95);
    await log.flush();
    await log.abandon();
    probe.logBytesRead = 0;
    expect((await reopen(log.recoveryPoint)).logEndOffset).toBe(95n);
    expect(probe.logBytesRead).toBe(2500);
  });
});

test('gaps survive a crash whatever the cleanup policy is by then, and segments still meet', async () => {
  const { log, reopen } = newLog({ 'segment.bytes': 1024 });
  for (const offset of [40n, 50n, 60n, 61n]) {
    const batch = batchOf(['x'.repeat(400)]);
    assignOffsets(batch, offset, 0);
    log.append(batch);
  }
  await log.abandon();
  const recovered = await reopen(0n);
  expect([bases(recovered), recovered.logEndOffset]).toEqual([[0, 51], 62n]);
});

test('the batch just written is found without a read, and not once it has been cut', () => {
  const { log, probe } = newLog();
  const range = { from: 1n, until: null, maxBytes: 1000, atLeastOneBatch: true };
  for (const value of ['first', 'second']) appendAsLeader(log, batchOf([value]), 0);
  probe.logBytesRead = 0;
  const slice = findSlice(log.segments, range)!;
  expect([probe.logBytesRead, valuesIn(readSlice(slice))]).toEqual([0, ['second']]);
  log.truncateTo(1n);
  expect(findSlice(log.segments, range)).toBeNull();
});

test('damage to the length of the batch just written is told', () => {
  const { log, path } = newLog();
  appendAsLeader(log, batchOf(['value']), 0);
  const bytes = fs.readFileSync(path(`${FIRST}.log`));
  fs.writeFileSync(path(`${FIRST}.log`), bytes.fill(0x7f, 8, 9));
  expect(() => allValues(log)).toThrow('at byte 0: the batch is not as it was written');
});

describe('after a clean stop', () => {
  test('only the batches after the last index entry are read', async () => {
    const { log, probe, reopen } = newLog();
    fill(log, 2000);
    await log.close();
    probe.logBytesRead = 0;
    expect((await reopen(null)).logEndOffset).toBe(2000n);
    expect(probe.logBytesRead).toBeLessThanOrEqual(4096 + 1000);
  });

  test('deleted indexes, snapshots and epochs are rebuilt as they were', async () => {
    const { log, directory, path, reopen } = newLog({ 'segment.bytes': 5000, 'index.interval.bytes': 600 });
    fill(log, 25);
    await log.close();
    const names = fs.readdirSync(directory).sort();
    const contents = () => names.map((name) => fs.readFileSync(path(name), 'hex'));
    const before = contents();
    for (const name of names) if (/index$|checkpoint$|25\.snapshot$/.test(name)) fs.rmSync(path(name));
    await (await reopen(null)).close();
    expect(contents()).toEqual(before);
  });

  test('bytes added to the active segment are set aside rather than appended after', async () => {
    const { log, path, reopen } = newLog();
    appendAsLeader(log, batchOf(['a']), 0);
    await log.close();
    fs.appendFileSync(path(`${FIRST}.log`), 'scribble');
    const reopened = await reopen(null);
    appendAsLeader(reopened, batchOf(['b']), 0);
    expect(allValues(reopened)).toEqual(['a', 'b']);
  });
});

describe('an idempotent producer', () => {
  const send = (log: PartitionLog, baseSequence: number, epoch = 0, values = ['a', 'b']) =>
    appendAsLeader(log, batchOf(values, { producer: { id: 9n, epoch, baseSequence } }), 0).baseOffset;
  const refusal = (code: number): Error => expect.objectContaining({ code }) as Error;

  test.each(['clean stop', 'crash', 'crash that tore the snapshot'])(
    'has its last five batches recognised after a %s',
    async (stop) => {
      const { log, directory, path, reopen } = newLog({ 'segment.bytes': 1024 });
      for (let sequence = 0; sequence < 28; sequence += 2) send(log, sequence);
      expect(bases(log)).toEqual([0, 26]);
      await (stop === 'clean stop' ? log.close() : log.abandon());
      if (stop.includes('tore')) {
        for (const name of fs.readdirSync(directory)) {
          if (name.endsWith('.snapshot')) fs.truncateSync(path(name), 20);
        }
      }
      const reopened = await reopen(stop === 'clean stop' ? null : 26n);
      expect([18, 20, 22, 24, 26].map((sequence) => send(reopened, sequence))).toEqual([
        18n,
        20n,
        22n,
        24n,
        26n,
      ]);
      expect(() => send(reopened, 16)).toThrow(refusal(ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER));
      expect(reopened.logEndOffset).toBe(28n);
    },
  );

  test('may not skip a sequence, must restart at 0 in a new epoch, and may not go back to an old one', () => {
    const { log } = newLog();

    send(log, 0);
    expect(() => send(log, 3)).toThrow(refusal(ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER));
    expect(() => send(log, 2, 1)).toThrow(refusal(ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER));
    expect(send(log, 0, 1)).toBe(2n);
    expect(() => send(log, 2, 0)).toThrow(refusal(ErrorCode.INVALID_PRODUCER_EPOCH));
  });

  test('wraps its sequence inside a batch', () => {
    const { log } = newLog();
    fill(log, 1);
    expect([send(log, 2 ** 31 - 1), send(log, 1), send(log, 2 ** 31 - 1)]).toEqual([1n, 3n, 1n]);
  });
});

test('recovery cuts at a marker whose record is malformed behind a sound checksum', async () => {
  const { log, path, reopen, probe } = newLog();
  appendAsLeader(log, batchOf(['kept']), 0);
  const position = log.active.sizeBytes;
  appendMarker(log, { producerId: 1n, producerEpoch: 0, commit: true, coordinatorEpoch: 0 }, 0);
  await log.abandon();
  const bytes = fs.readFileSync(path(`${FIRST}.log`));
  bytes[position + BATCH_HEADER_BYTES] = 0x7e;
  sealBatch(bytes.subarray(position));
  fs.writeFileSync(path(`${FIRST}.log`), bytes);

  expect(allValues(await reopen(0n))).toEqual(['kept']);
  expect(probe.lines).toEqual([expect.stringContaining(`at byte ${position}: record 0`)]);
});

test.each([false, true])(
  'a marker above the high watermark still holds readers back after a stop (roll: %s)',
  async (rolls) => {
    const { log, directory } = newLog();
    const producer = { id: 1n, epoch: 0, baseSequence: 0 };
    appendAsLeader(log, batchOf(['plain']), 0);
    appendAsLeader(log, batchOf(['ended'], { producer, transactional: true }), 0);
    appendMarker(log, { producerId: 1n, producerEpoch: 0, commit: true, coordinatorEpoch: 0 }, 0);
    if (rolls) log.roll();
    await log.close();

    const options = { config: log.config, recoveryPoint: null };
    const firstUnstable = async (highWatermark: bigint) =>
      (await PartitionLog.open(log.system, directory, { ...options, highWatermark })).producers.unstable
        .firstOffset;
    expect([await firstUnstable(2n), await firstUnstable(3n)]).toEqual([1n, undefined]);
  },
);

describe('a failing disk', () => {
  test.each(['.log', '.index', '.timeindex'])(
    'leaves no trace of a batch whose %s write failed',
    async (suffix) => {
      const { log, probe, reopen } = newLog({ 'index.interval.bytes': 0 });
      appendAsLeader(log, batchOf(['a'], { timestamp: 1n }), 0);
      probe.fullDiskFor = suffix;
      expect(() => appendAsLeader(log, batchOf(['lost'.repeat(50)], { timestamp: 9n }), 0)).toThrow('ENOSPC');
      probe.fullDiskFor = null;
      appendAsLeader(log, batchOf(['b'], { timestamp: 2n }), 0);
      await log.close();
      const reopened = await reopen(null);
      expect(allValues(reopened)).toEqual(['a', 'b']);
      expect(reopened.segments[0]?.timeIndex.entries(0, 9)).toEqual([{ timestamp: 2n, offset: 1n }]);
      expect(probe.lines).toEqual([]);
    },
  );

  test('leaves no transaction index open whose first write failed', () => {
    const { log, probe } = newLog();
    const { transactionIndex } = log.active;
    const release = vi.spyOn(log.system.files, 'release');
    probe.fullDiskFor = '.txnindex';
    transactionIndex.add({ producerId: 1n, firstOffset: 0n, lastOffset: 1n, lastStableOffset: 2n });
    log.system.disk.writeFile(transactionIndex.file.path, '');
    expect(() => transactionIndex.write()).toThrow('ENOSPC');
    log.active.close();
    expect(release).toHaveBeenCalledWith(transactionIndex.file);
  });

  test('takes no more writes after a failed sync, and does not claim a clean stop', async () => {
    const { log, probe } = newLog();
    fill(log, 1);
    probe.sync = () => Promise.reject(systemError('EIO', 'fsync'));
    await expect(log.flush()).rejects.toThrow('EIO');
    probe.sync = () => Promise.resolve();
    expect(() => fill(log, 1)).toThrow('EIO');
    await expect(log.close()).rejects.toThrow('EIO');
    expect(log.recoveryPoint).toBe(0n);
  });
});

test('flush.ms syncs the log without being asked', async () => {
  const { log, probe, path } = newLog({ 'flush.ms': 1 });
  fill(log, 2);
  await vi.waitFor(() => expect(log.recoveryPoint).toBe(2n), 20_000);
  expect(probe.synced).toContain(path(`${FIRST}.log`));
});

test('rebuilding every index of a log without snapshots reads it in linear time', async () => {
  const { log, probe, directory, path, reopen } = newLog({ 'segment.bytes': 1024 });
  fill(log, 200);
  await log.close();
  for (const name of fs.readdirSync(directory)) if (/\.(index|snapshot)$/.test(name)) fs.rmSync(path(name));
  probe.logBytesRead = 0;

  const reopened = await reopen(null);

  expect(probe.logBytesRead).toBeLessThan(10 * 200 * 500);
  expect(allValues(reopened)).toHaveLength(200);
});

test('rebuilding the indexes of a transactional log far above its high watermark takes linear time', async () => {
  const { log, probe, directory, path } = newLog({ 'segment.bytes': 1024 });
  appendMarker(log, { producerId: 1n, producerEpoch: 0, commit: true, coordinatorEpoch: 0 }, 0);
  fill(log, 200);
  await log.close();
  for (const name of fs.readdirSync(directory)) if (name.endsWith('.index')) fs.rmSync(path(name));
  probe.logBytesRead = 0;

  await PartitionLog.open(log.system, directory, {
    config: log.config,
    recoveryPoint: null,
    highWatermark: 1n,
  });

  expect(probe.logBytesRead).toBeLessThan(10 * 200 * 500);
});
