import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { DeleteRecordsApi } from '../../src/main/protocol/generated/delete-records.ts';
import { fetchFrom, listOffset } from '../support/kafka-calls.ts';
import type { WireClient } from '../support/wire-client.ts';
import { keyedTopic, PLACE, WAIT_MS } from './keyed-topic.ts';

const OFTEN = { 'log.retention.check.interval.ms': '10' };
const HOUR_MS = 3_600_000;
const BROKERS = [0, 1, 2];
/** 671 bytes as a batch, so each gets a segment. */
const LARGE = `k=${'x'.repeat(600)}`;
const hoursAgo = (hours: number) => ({ timestamp: BigInt(Date.now() - hours * HOUR_MS) });
const becomes = (read: () => unknown, expected: unknown) =>
  vi.waitFor(async () => expect(await read()).toEqual(expected), WAIT_MS);

async function deleteRecords(
  client: WireClient,
  offset: bigint,
  { name = 't', partitionIndex = 0, timeoutMs = 30_000 } = {},
) {
  const { topics } = await client.request(DeleteRecordsApi, 2, {
    topics: [{ name, partitions: [{ partitionIndex, offset }] }],
    timeoutMs,
  });
  const { errorCode, lowWatermark } = topics[0]!.partitions[0]!;
  return [errorCode, lowWatermark];
}

describe('retention', () => {
  test('takes old segments from every replica, and stops at the first that is young', async () => {
    const { put, configure, bases, client, folder, logDir, events } = await keyedTopic(OFTEN);
    for (const hours of [5, 4, 0, 5, 0]) await put([LARGE], hoursAgo(hours));
    await configure({ 'retention.ms': String(HOUR_MS) });
    await becomes(
      () => BROKERS.map(bases),
      BROKERS.map(() => [2, 3, 4]),
    );
    await becomes(() => readdirSync(folder(2)).filter((name) => parseInt(name) < 2), []);
    expect(readFileSync(join(logDir(1), 'log-start-offset-checkpoint'), 'utf8')).toBe('0\n1\nt 0 2\n');
    expect((await fetchFrom(client, 't', { fetchOffset: 1n })).errorCode).toBe(ErrorCode.OFFSET_OUT_OF_RANGE);
    expect(await fetchFrom(client, 't', { fetchOffset: 2n })).toMatchObject({
      errorCode: 0,
      logStartOffset: 2n,
    });
    expect((await listOffset(client, 't', -2n)).offset).toBe(2n);
    expect(events().filter((text) => text.startsWith('Retention'))).toEqual([
      'Retention deleted the oldest segments of t-0, as retention.ms says.',
    ]);
  });

  test('is first checked soon after a start, which a short run would otherwise never reach', async () => {
    const { put, skip, replica } = await keyedTopic();
    for (const offset of [0, 1]) {
      await put([`a=${offset}`], hoursAgo(200));
      await skip(60_000);
      expect(replica(0).log.logStartOffset).toBe(1n);
    }
    await skip(300_000);
    expect(replica(0).log.logStartOffset).toBe(2n);
  });

  test.each([
    [1342, [3, 4]],
    [1343, [2, 3, 4]],
    [0, [5]],
  ])('by size leaves at least %i bytes', async (limit, kept) => {
    const { put, configure, bases } = await keyedTopic(OFTEN);
    for (let count = 0; count < 5; count++) await put([LARGE]);
    await configure({ 'retention.bytes': String(limit) });
    await becomes(() => BROKERS.map(bases), [kept, kept, kept]);
  });

  test('rolls an expired active segment, and offsets and epochs go on after a restart', async () => {
    const before = await keyedTopic(OFTEN);
    await before.put(['a=1', 'b=2'], hoursAgo(200));
    await becomes(() => BROKERS.map(before.bases), [[2], [2], [2]]);
    await before.close();
    const { put, consume, replica, state } = await keyedTopic({}, before.dataFolder);
    expect([state().isr, replica(1).log.epochs.latest]).toEqual([BROKERS, 0]);
    await put(['c=3']);
    expect(await consume()).toEqual(['2 c=3']);
  });

  test('spares what is not yet replicated, a compacted topic, and records without a time that were just written', async () => {
    const { put, control, preview, configure } = await keyedTopic();
    await put([LARGE], { timestamp: -1n });
    expect((await preview('retention')).summary).toContain('still within retention');
    await control.setLatency(1, 60_000);
    await put([LARGE]);
    await configure({ 'retention.bytes': '0' });
    expect((await preview('retention')).partitions[0]!.offsets).toEqual({ from: 0n, until: 1n });
    await configure({ 'retention.bytes': '0', 'cleanup.policy': 'compact' });
    await expect(preview('retention')).rejects.toThrow('does not include delete');
  });

  test('the strip says when the oldest segment goes, and "now" does what its preview said', async () => {
    const { put, control, preview, run, configure, bases, events } = await keyedTopic();
    const old = hoursAgo(2);
    for (const age of [old, old, hoursAgo(0)]) await put([LARGE], age);
    await configure({ 'retention.ms': String(3 * HOUR_MS), 'retention.bytes': '2000' });
    const strip = control.strip(PLACE);
    expect(strip.retention).toEqual({
      segment: 0n,
      endOffset: 1n,
      due: null,
      expiresAt: old.timestamp + BigInt(3 * HOUR_MS),
      bytesToGo: 2000 - 1342,
      awaitsReplication: false,
    });
    expect(strip.segments.map(({ endOffset, sizeBytes }) => [endOffset, sizeBytes])).toEqual([
      [1n, 671],
      [2n, 671],
      [3n, 671],
    ]);

    await configure({ 'retention.ms': String(HOUR_MS) });
    expect(control.strip(PLACE).retention?.due).toBe('retention.ms');
    const planned = await preview('retention');
    expect([planned.summary, bases(0)]).toEqual([
      'This would delete 2 offsets and 2 segments from t-0, freeing 1,342 bytes on each replica.',
      [0, 1, 2],
    ]);
    const done = await run('retention');
    expect([done.partitions, BROKERS.map(bases)]).toEqual([planned.partitions, [[2], [2], [2]]]);
    expect(events().at(-1)).toBe(
      'Deleted 2 offsets and 2 segments from t-0, freeing 1,342 bytes on each replica.',
    );
  });
});

describe('DeleteRecords', () => {
  test('moves the start into a batch on every replica before it answers, and that survives their crash', async () => {
    const { put, client, control, consume, connect, state } = await keyedTopic();
    await put(['a=1'], hoursAgo(0));
    await put(['b=2', 'c=3'], hoursAgo(1));
    expect(await deleteRecords(client, 2n)).toEqual([0, 2n]);
    expect(await deleteRecords(client, 1n)).toEqual([0, 2n]);
    for (const broker of BROKERS) await control.applyFault(broker, 'crash');
    await control.applyFault(2, 'start');
    expect(await consume()).toEqual(['2 c=3']);
    const leader = await connect(state().leader);
    for (const time of [0n, -2n, -3n]) expect((await listOffset(leader, 't', time)).offset).toBe(2n);
  });

  test("refuses with Kafka's codes", async () => {
    const { put, client, connect, configure } = await keyedTopic();
    await put(['a=1']);
    expect(await deleteRecords(client, 2n)).toEqual([ErrorCode.OFFSET_OUT_OF_RANGE, -1n]);
    expect(await deleteRecords(client, -2n)).toEqual([ErrorCode.OFFSET_OUT_OF_RANGE, -1n]);
    expect(await deleteRecords(client, 0n, { name: 'none' })).toEqual([
      ErrorCode.UNKNOWN_TOPIC_OR_PARTITION,
      -1n,
    ]);
    expect(await deleteRecords(client, 0n, { partitionIndex: 1 })).toEqual([
      ErrorCode.UNKNOWN_TOPIC_OR_PARTITION,
      -1n,
    ]);
    expect(await deleteRecords(await connect(1), 0n)).toEqual([ErrorCode.NOT_LEADER_OR_FOLLOWER, -1n]);
    await configure({ 'cleanup.policy': 'compact' });
    expect(await deleteRecords(client, 1n)).toEqual([ErrorCode.POLICY_VIOLATION, -1n]);
    await configure({ 'cleanup.policy': 'compact,delete' });
    expect(await deleteRecords(client, -1n)).toEqual([0, 1n]);
  });

  test('times out while an in-sync replica has not followed', async () => {
    const { put, client, control } = await keyedTopic();
    await put(['a=1']);
    await control.setLatency(1, 60_000);
    await put(['b=2']);
    expect(await deleteRecords(client, -1n, { timeoutMs: 20 })).toEqual([ErrorCode.REQUEST_TIMED_OUT, 0n]);
    const waiting = deleteRecords(client, 1n);
    await control.setLatency(1, 0);
    expect(await waiting).toEqual([0, 1n]);
  });
});

describe('a follower that was down', () => {
  test.each([
    ['inside a batch', 4n, ['4 d=4', '5 e=5']],
    ['at the end', 5n, ['5 e=5']],
  ])('goes on from a log start %s, past its own end, and can lead', async (_where, start, expected) => {
    const { put, client, control, isrBecomes, consume, bases, events, replica } = await keyedTopic();
    await put([LARGE], { producerId: 7n });
    await control.applyFault(1, 'crash');
    for (const entries of [[LARGE], [LARGE], ['c=3', 'd=4']]) await put(entries);
    await deleteRecords(client, start);
    await control.applyFault(1, 'start');
    await isrBecomes(BROKERS);
    await put(['e=5']);
    await becomes(() => bases(1), [start === 4n ? 3 : 5]);
    for (const fault of ['crash', 'start'] as const) await control.applyFault(1, fault);
    await isrBecomes(BROKERS);
    await control.applyFault(0, 'crash');
    expect([replica(1).state.leader, await consume(1)]).toEqual([1, expected]);
    expect(events().filter((text) => /truncated|lost|cannot/.test(text))).toEqual([]);
  });

  test('starts over if an unclean leader ends before its log start', async () => {
    const { put, client, control, isrBecomes, stored, replica } = await keyedTopic();
    await put(['a=1']);
    for (const broker of [1, 2]) await control.applyFault(broker, 'crash');
    await put(['b=2', 'c=3']);
    await deleteRecords(client, -1n);
    await control.applyFault(0, 'crash');
    await control.applyFault(1, 'start');
    await control.forceElection(PLACE);
    await put(['d=4']);
    await control.applyFault(0, 'start');
    await isrBecomes([0, 1]);
    expect([stored(0), replica(0).log.logStartOffset]).toEqual([['1', '4'], 0n]);
  });
});

test('a topic is emptied, compacted or not, and the active segment of every replica rolls on request', async () => {
  const { put, run, preview, bases, consume, control } = await keyedTopic({
    'log.cleanup.policy': 'compact',
  });
  expect(await preview('roll')).toMatchObject({
    hasEffect: false,
    summary: 'There is nothing to roll in t-0. The active segment is empty.',
  });
  await put(['a=1', 'b=2']);
  expect([(await run('roll')).summary, BROKERS.map(bases)]).toEqual([
    'Closed 1 active segment of t-0.',
    BROKERS.map(() => [0, 2]),
  ]);
  await put(['c=3']);
  expect((await control.cleanUp({ action: 'empty', topic: 't' })).summary).toMatch(
    /^Deleted 3 offsets and 2 segments from t,/,
  );
  expect([await consume(), BROKERS.map(bases)]).toEqual([[], [[3], [3], [3]]]);
});

test.each(['empty', 'retention'] as const)(
  '"%s" warns when it cuts into an open transaction',
  async (action) => {
    const { put, end, preview } = await keyedTopic();
    await put(['a=1'], { producerId: 7n, ...hoursAgo(200) });
    expect((await preview(action)).summary).toMatch(/delete 1 offset .* An open transaction loses records/);
    await end(7n, 'commit');
    expect((await preview(action)).summary).not.toContain('transaction');
  },
);
