import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { splitBatches } from '../support/batches.ts';
import { fetchFrom, produce } from '../support/kafka-calls.ts';
import { keyedBatch } from '../support/keyed.ts';
import { testCluster } from '../support/test-cluster.ts';
import { keyedTopic, PLACE, WAIT_MS } from './keyed-topic.ts';

const COMPACT = { 'log.cleanup.policy': 'compact' };
const EAGER = { ...COMPACT, 'log.cleaner.backoff.ms': '10' };
const BROKERS = [0, 1, 2];
const READ_COMMITTED = 1;
const becomes = (read: () => unknown, expected: unknown) =>
  vi.waitFor(async () => expect(await read()).toEqual(expected), WAIT_MS);

test('every replica compacts by itself once it is dirty enough, and then leaves the disk alone', async () => {
  const { put, run, stored, logDir, events, probe, control, replica } = await keyedTopic(EAGER);
  await put(['a=1', 'b=1', 'a=2', ...Array.from({ length: 20 }, (_, index) => `c=${index}`)]);
  await run('roll');
  await becomes(() => BROKERS.map((broker) => replica(broker).log.cleanedBelow), [23n, 23n, 23n]);
  expect(BROKERS.map(stored)).toEqual(BROKERS.map(() => ['1', '2', '19']));
  await becomes(() => readFileSync(join(logDir(2), 'cleaner-offset-checkpoint'), 'utf8'), '0\n1\nt 0 23\n');
  expect(events().filter((text) => text.startsWith('Compaction'))).toEqual([
    'Compaction removed old records from t-0.',
  ]);

  await put(['a=3']);
  await run('roll');
  await Promise.all(BROKERS.map((broker) => replica(broker).log.flush()));
  const syncs = probe.synced.length;
  const { cleaner } = control.strip(PLACE);
  expect(cleaner).toMatchObject({ cleanedBelow: 23n, cleanableBelow: 24n, minDirtyRatio: 0.5 });
  expect(cleaner!.dirtyRatio).toBeCloseTo(70 / (70 + 89));
  // Many checks pass meanwhile.
  await new Promise((resolve) => setTimeout(resolve, 100));
  expect([probe.synced.length, stored(0)]).toEqual([syncs, ['1', '2', '19', '3']]);
});

test('"compact now" does what its preview said, and stops at an open transaction', async () => {
  const { put, end, run, preview, consume, stored, client, configure } = await keyedTopic();
  await put(['=keyless', 'a=1', 'b=1']);
  await expect(preview('compact')).rejects.toThrow('does not include compact');
  await configure({ 'cleanup.policy': 'compact' });
  expect((await produce(client, 't', keyedBatch(['=keyless']).bytes)).errorCode).toBe(
    ErrorCode.INVALID_RECORD,
  );
  await put(['b=aborted'], { producerId: 7n });
  await end(7n, 'abort');
  await put(['a=2']);
  await put(['a=open'], { producerId: 8n });
  await put(['b=2']);
  expect((await preview('compact')).summary).toMatch(
    /^There is nothing to compact away in t-0.* in the active segment\.$/,
  );

  const planned = await preview('compact', true);
  expect(planned.summary).toMatch(
    /^This would remove 1 older value, 1 aborted record and 1 record without a key from t-0, .* from offset 6 on .* is open\.$/,
  );
  expect(stored(0)).toContain('keyless');
  expect((await run('compact', true)).partitions).toEqual(planned.partitions);
  expect(await consume()).toEqual(['2 b=1', '5 a=2', '6 a=open', '7 b=2']);
  expect(BROKERS.map(stored)).toEqual(BROKERS.map(() => stored(0)));
  await end(8n, 'abort');
  expect(await consume(READ_COMMITTED)).toEqual(['2 b=1', '5 a=2', '7 b=2']);
});

test('tombstones age out with nothing more written, also after a restart, but not while a replica is away', async () => {
  const before = await keyedTopic({ ...COMPACT, 'log.cleaner.delete.retention.ms': '0' });
  await before.put(['a=1', 'b=1']);
  await before.control.applyFault(2, 'stop');
  await before.put(['a', 'c=1']);
  for (let pass = 0; pass < 2; pass++) await before.run('compact', true);
  expect(await before.consume()).toEqual(['1 b=1', '2 a', '3 c=1']);
  await before.close();

  const { consume, run, isrBecomes, stored } = await keyedTopic(EAGER, before.dataFolder);
  await isrBecomes(BROKERS);
  await becomes(consume, ['1 b=1', '3 c=1']);
  await run('compact', true);
  expect(stored(2)).toEqual(['1', '1']);
});

test('min.compaction.lag.ms spares young segments, and max.compaction.lag.ms rolls and compacts an idle log', async () => {
  const { put, run, configure, consume } = await keyedTopic({
    ...EAGER,
    'log.cleaner.min.cleanable.ratio': '1',
  });
  await configure({ 'min.compaction.lag.ms': '3600000' });
  await put(['a=1', 'a=2'], { timestamp: BigInt(Date.now() - 7_200_000) });
  await run('roll');
  await put(['a=3', 'a=4']);
  expect((await run('compact', true)).partitions[0]!.note).toMatch(
    /offset 2 on .* within min.compaction.lag.ms/,
  );
  expect(await consume()).toEqual(['1 a=2', '2 a=3', '3 a=4']);
  await put(['a=5']);
  await configure({ 'min.compaction.lag.ms': '0', 'max.compaction.lag.ms': '1' });
  await becomes(consume, ['4 a=5']);
});

test('a new follower copies gaps and empty batches, survives a crash under another policy, and can lead', async () => {
  const { put, end, run, control, folder, isrBecomes, consume, configure, events, probe, state } =
    await keyedTopic(COMPACT);
  for (let round = 0; round < 40; round++) await put([`a=${round}`, `b=${round}`]);
  await put(['a=lost'], { producerId: 7n });
  await end(7n, 'abort');
  await put(['b=last']);
  await run('compact', true);
  await configure({ 'cleanup.policy': 'delete' });
  await control.applyFault(1, 'crash');
  rmSync(folder(1), { recursive: true });
  for (const fault of ['start', 'crash', 'start'] as const) {
    await control.applyFault(1, fault);
    if (fault === 'start') await isrBecomes(BROKERS);
  }
  await control.applyFault(0, 'crash');
  expect([state().leader, await consume(READ_COMMITTED)]).toEqual([1, ['78 a=39', '82 b=last']]);
  expect(
    [...events(), ...probe.lines].filter((text) => /Cut|Removed .*\.log|lost files|truncated/.test(text)),
  ).toEqual([]);
});

test('a replica that is smaller for having compacted is not taken for damaged, but one that lost a segment is', async () => {
  const before = await keyedTopic(COMPACT);
  for (let round = 0; round < 6; round++) await before.put([`k${round % 4}=${'x'.repeat(600)}`]);
  await before.control.applyFault(2, 'stop');
  await before.run('compact');
  await before.control.applyFault(2, 'start');
  await before.isrBecomes(BROKERS);
  await before.close();
  const second = await keyedTopic(COMPACT, before.dataFolder);
  expect(second.state()).toMatchObject({ leader: 0, isr: BROKERS });
  await second.close();

  rmSync(join(before.folder(0), '00000000000000000003.log'));
  const { state, isrBecomes, events } = await keyedTopic(COMPACT, before.dataFolder);
  expect(state().leader).toBe(1);
  await isrBecomes(BROKERS);
  expect(events().filter((text) => text.includes('lost files'))).toEqual([
    'Broker 0 has lost files of t-0, and is copying the partition afresh.',
  ]);
});

test('a new follower of a log that has lost its first segment begins where that log does', async () => {
  const before = await keyedTopic(COMPACT);
  for (let round = 0; round < 3; round++) await before.put([`k${round}=${'x'.repeat(600)}`]);
  await before.close();
  rmSync(join(before.folder(0), '00000000000000000000.log'));
  for (const id of [1, 2]) rmSync(before.folder(id), { recursive: true });

  const { isrBecomes, control, state, connect } = await keyedTopic(COMPACT, before.dataFolder);
  await isrBecomes(BROKERS);
  await control.applyFault(0, 'crash');

  const answer = await fetchFrom(await connect(state().leader), 't', { fetchOffset: 0n });
  expect(answer.errorCode).toBe(ErrorCode.OFFSET_OUT_OF_RANGE);
});

test('a fetch passes over segments that hold only empty batches, unless nothing else follows', async () => {
  const { put, end, run, client } = await keyedTopic(COMPACT);
  for (let round = 0; round < 3; round++) await put([`a=${'x'.repeat(600)}`]);
  await run('compact', true);
  const shape = async (fetchOffset: bigint) =>
    splitBatches((await fetchFrom(client, 't', { fetchOffset })).records!).map(({ header }) => [
      header.baseOffset,
      header.recordCount,
    ]);
  expect(await shape(0n)).toEqual([[2n, 1]]);
  await put(['b=1'], { producerId: 7n });
  await end(7n, 'abort');
  await run('compact', true);
  expect(await shape(3n)).toEqual([
    [3n, 0],
    [4n, 1],
  ]);
});

test('a disk that fills up during a compaction leaves the log as it was', async () => {
  const { put, run, probe, consume, client } = await keyedTopic(COMPACT);
  await put(['a=1', 'a=2']);
  probe.fullDiskFor = '.cleaned';
  expect((await run('compact', true)).partitions[0]!.note).toContain('ENOSPC');
  expect(await consume()).toEqual(['0 a=1', '1 a=2']);
  expect((await produce(client, 't', keyedBatch(['a=3']).bytes)).errorCode).toBe(ErrorCode.NONE);
  probe.fullDiskFor = null;
  await run('compact', true);
  expect(await consume()).toEqual(['2 a=3']);
});

test('a topic can be deleted while it is being compacted', async () => {
  const { put, run, probe, control } = await keyedTopic(COMPACT);
  await put(['a=1', 'a=2']);
  let deletion: Promise<void> | undefined;
  probe.sync = async (path) => void (path.endsWith('.cleaned') && (deletion ??= control.deleteTopic('t')));
  expect((await run('compact', true)).partitions[0]!.note).toContain('stopped early');
  await deletion;
  expect(probe.lines.filter((line) => !line.startsWith('info'))).toEqual([]);
});

test('a value that an unfinished compaction removed comes back if an unclean leader lacks its successor', async () => {
  const { put, run, probe, control, isrBecomes, stored } = await keyedTopic(COMPACT);
  const [old, filler] = ['o'.repeat(600), 'f'.repeat(600)];
  await put([`a=${old}`, 'b=1']);
  await put([`c=${filler}`]);
  for (const broker of [1, 2]) await control.applyFault(broker, 'crash');
  await put([`d=${filler}`]);
  await put(['a=new', 'a=newer']);
  let crash: Promise<void> | undefined;
  probe.sync = async (path) => {
    if (path.endsWith('.cleaned') && !stored(0).includes(old)) crash ??= control.applyFault(0, 'crash');
  };
  expect((await run('compact', true)).partitions[0]!.note).toContain('stopped early');
  await crash;
  await control.applyFault(1, 'start');
  await control.forceElection(PLACE);
  await control.applyFault(0, 'start');
  await isrBecomes([0, 1]);
  expect(stored(0)).toEqual([old, '1', filler]);
});

test('compacting many partitions does not rewrite the checkpoints after each', async () => {
  const partitions = 40;
  const { cluster, control, client, dataFolder } = await testCluster({
    brokers: 1,
    settings: COMPACT,
    topics: [{ name: 't', partitions }],
  });
  for (let partition = 0; partition < partitions; partition++) {
    await produce(client, 't', keyedBatch(['a=1', 'a=2']).bytes, { partition });
  }
  const save = vi.spyOn(cluster.requireNode(0).broker!.store, 'saveCheckpoints');
  await control.cleanUp({ action: 'compact', topic: 't', rollFirst: true });
  const checkpoint = readFileSync(join(dataFolder, 'broker-0/cleaner-offset-checkpoint'), 'utf8');
  expect(checkpoint.match(/^t \d+ 2$/gm)).toHaveLength(partitions);
  // The broker's own timer saves too.
  expect(save.mock.calls.length).toBeLessThan(partitions / 2);
});
