import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { IncrementalAlterConfigsApi } from '../../src/main/protocol/generated/incremental-alter-configs.ts';
import { batchOf, valuesIn } from '../support/batches.ts';
import {
  consumeAll,
  createTopic,
  describeTopic,
  fetchFrom,
  listOffset,
  produce,
} from '../support/kafka-calls.ts';
import { systemError } from '../support/system-error.ts';
import { offlinePartition, replicatedTopic } from './replicated-topic.ts';

const QUICK_ISR = { 'replica.lag.time.max.ms': '100' };

test('replica j of partition i is on broker (i + j) mod n, with three replicas where they fit', async () => {
  const replicasWith = async (brokers: number) => {
    const { client } = await replicatedTopic({ brokers, topics: [{ name: 't', partitions: 4 }] });
    return (await describeTopic(client, 't')).partitions.map(({ replicaNodes }) => replicaNodes.join(''));
  };
  expect(await replicasWith(4)).toEqual(['012', '123', '230', '301']);
  expect(await replicasWith(2)).toEqual(['01', '10', '01', '10']);
});

test('an acks=all record is in every replica by its reply, and outlives two leaders', async () => {
  const { write, stored, control, connect, state, events } = await replicatedTopic();
  await write('paid');
  expect([0, 1, 2].map(stored)).toEqual([['paid'], ['paid'], ['paid']]);
  await control.applyFault(0, 'crash');
  await control.applyFault(1, 'stop');
  expect(state()).toMatchObject({ leader: 2, isr: [2], leaderEpoch: 2 });
  expect(await consumeAll(await connect(2), 't')).toEqual(['paid']);
  expect(events()).toContain('Broker 1 took over t-0 from broker 0 because broker 0 crashed.');
});

test('consumers see nothing that a follower in the ISR lacks, and acks=all waits for it', async () => {
  const { write, control, client } = await replicatedTopic();
  await control.applyFault(2, 'isolate');
  expect((await write('early', { acks: 1 })).errorCode).toBe(0);
  expect((await write('late', { timeoutMs: 10 })).errorCode).toBe(ErrorCode.REQUEST_TIMED_OUT);
  expect(await fetchFrom(client, 't')).toMatchObject({ highWatermark: 0n, records: Buffer.alloc(0) });
  expect((await listOffset(client, 't', 0n)).offset).toBe(-1n);
  expect(control.partitions({ start: 0, limit: 1 })[0]?.replicas.map(({ lag }) => lag)).toEqual([0n, 0n, 2n]);

  const waiting = write('last');
  await control.applyFault(2, 'rejoin');
  expect((await waiting).baseOffset).toBe(2n);
  expect(await consumeAll(client, 't')).toEqual(['early', 'late', 'last']);
});

test('a follower that stays behind leaves the ISR, and returns once it has caught up', async () => {
  const { write, control, state, isrBecomes, stored } = await replicatedTopic({ settings: QUICK_ISR });
  await control.applyFault(1, 'isolate');
  expect((await write('a')).errorCode).toBe(0);
  expect(state().isr).toEqual([0, 2]);
  await control.applyFault(1, 'rejoin');
  await isrBecomes([0, 1, 2]);
  expect(stored(1)).toEqual(['a']);
});

test('below min.insync.replicas, acks=all is refused, and acks=1 is stored but stays unseen', async () => {
  const { write, control, client, stored, isrBecomes } = await replicatedTopic({
    settings: { ...QUICK_ISR, 'min.insync.replicas': '3' },
  });
  await control.applyFault(2, 'isolate');
  expect((await write('a')).errorCode).toBe(ErrorCode.NOT_ENOUGH_REPLICAS_AFTER_APPEND);
  expect((await write('b')).errorCode).toBe(ErrorCode.NOT_ENOUGH_REPLICAS);
  expect((await write('c', { acks: 1 })).errorCode).toBe(0);
  expect([stored(0), await consumeAll(client, 't')]).toEqual([['a', 'c'], []]);
  await control.applyFault(2, 'rejoin');
  await isrBecomes([0, 1, 2]);
  expect(await consumeAll(client, 't')).toEqual(['a', 'c']);
});

test('a deposed leader truncates what only it had, and the timeline counts it', async () => {
  const { write, control, stored, isrBecomes, events } = await replicatedTopic();
  await write('kept');
  await control.applyFault(0, 'isolate');
  for (const value of ['lost', 'lost too']) await write(value, { acks: 1 });
  await control.applyFault(0, 'crash');
  await write('new');
  await control.applyFault(0, 'rejoin');
  await control.applyFault(0, 'start');
  await isrBecomes([0, 1, 2]);
  expect(stored(0)).toEqual(['kept', 'new']);
  expect(events()).toContain(
    'Broker 0 truncated t-0 to offset 1, removing 2 records that the leader, broker 1, does not have.',
  );
});

test('a leader whose truncation has failed halfway does not commit what it has cut', async () => {
  const { write, control, cluster, state } = await replicatedTopic();
  await write('kept');
  await control.applyFault(2, 'isolate');
  await write('cut', { acks: 1 });
  const [replica] = cluster.requireNode(1).broker!.store.all();
  const { log } = replica!;
  expect(log.logEndOffset).toBe(2n);
  // Or it would restart the broker.
  cluster.storage.isChecking = true;
  vi.spyOn(log.active.offsetIndex, 'trim').mockImplementation(() => {
    throw systemError('EIO', 'ftruncate');
  });
  expect(() => log.truncateTo(1n)).toThrow('EIO');

  for (const id of [0, 2]) await control.applyFault(id, 'crash');

  expect([state().isr, replica!.highWatermark]).toEqual([[1], 1n]);
});

test("a retry that reaches the new leader gets the first attempt's offset", async () => {
  const { client, control, connect } = await replicatedTopic();
  const batch = () => batchOf(['once'], { producer: { id: 5n, epoch: 0, baseSequence: 0 } }).bytes;
  await produce(client, 't', batch());
  await control.applyFault(0, 'crash');
  const next = await connect(1);
  expect(await produce(next, 't', batch())).toMatchObject({ errorCode: 0, baseOffset: 0n });
  expect(await consumeAll(next, 't')).toEqual(['once']);
});

test("a new producer's second batch cannot overtake a first that was refused", async () => {
  const { client, control, isrBecomes, stored } = await replicatedTopic({
    settings: { 'min.insync.replicas': '3' },
  });
  const send = async (baseSequence: number) =>
    (
      await produce(
        client,
        't',
        batchOf([`${baseSequence}`], { producer: { id: 5n, epoch: 0, baseSequence } }).bytes,
      )
    ).errorCode;
  await control.applyFault(2, 'stop');
  expect(await send(0)).toBe(ErrorCode.NOT_ENOUGH_REPLICAS);
  await control.applyFault(2, 'start');
  await isrBecomes([0, 1, 2]);
  expect([await send(1), await send(0), await send(1)]).toEqual([
    ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER,
    0,
    0,
  ]);
  expect(stored(0)).toEqual(['0', '1']);
});

test('a stop tells a waiting consumer to move before it closes the connection', async () => {
  const { client, control, cluster } = await replicatedTopic();
  const watch = vi.spyOn([...cluster.requireNode(0).broker!.store.all()][0]!, 'watch');
  const waiting = fetchFrom(client, 't', {}, { maxWaitMs: 600_000, minBytes: 1 });
  await vi.waitFor(() => expect(watch).toHaveBeenCalled(), 20_000);
  await control.applyFault(0, 'stop');
  expect((await waiting).errorCode).toBe(ErrorCode.NOT_LEADER_OR_FOLLOWER);
});

test('with no in-sync replica up, a partition is offline until that one returns', async () => {
  const { control, connect, isrBecomes, stored } = await offlinePartition();
  expect((await describeTopic(await connect(1), 't')).partitions).toMatchObject([
    { errorCode: ErrorCode.LEADER_NOT_AVAILABLE, leaderId: -1, isrNodes: [0], offlineReplicas: [0] },
  ]);
  await control.applyFault(0, 'start');
  await isrBecomes([0, 1, 2]);
  expect(stored(2)).toEqual(['old', 'recent']);
});

test.each(['an admin forces it', 'the topic comes to allow it'])(
  'an out-of-sync replica leads when %s',
  async (how) => {
    const { control, connect, state, isrBecomes, stored, events, folder } = await offlinePartition();
    const configs = [{ name: 'unclean.leader.election.enable', value: 'true' }];
    if (how.includes('admin')) await control.forceElection({ topic: 't', partition: 0 });
    else {
      await (
        await connect(1)
      ).request(IncrementalAlterConfigsApi, 1, {
        resources: [{ resourceType: 2, resourceName: 't', configs }],
      });
    }
    expect(state().leader).toBe(1);
    expect(events().join('\n')).toContain('Broker 1 took over t-0 in an unclean election');
    await control.applyFault(0, 'start');
    await isrBecomes([0, 1, 2]);
    expect(stored(0)).toEqual(['old']);
    expect(valuesIn(readFileSync(join(folder(0), '00000000000000000000.log.71.cut')))).toEqual(['recent']);
  },
);

test('after a restart the longest log in the ISR leads, not the preferred one', async () => {
  const before = await replicatedTopic();
  for (const fault of ['crash', 'start'] as const) await before.control.applyFault(0, fault);
  await before.isrBecomes([0, 1, 2]);
  await before.control.applyFault(1, 'isolate');
  await before.write('only on 1', { acks: 1 });
  await before.close();
  const { state, isrBecomes, stored } = await replicatedTopic({ dataFolder: before.dataFolder });
  await isrBecomes([0, 1, 2]);
  expect([state().leader, stored(0)]).toEqual([1, ['only on 1']]);
});

test('a topic created while brokers are down keeps its placement, and they join when they return', async () => {
  const { control, client, connect } = await replicatedTopic();
  await control.applyFault(1, 'crash');
  await createTopic(client, { name: 'single', numPartitions: 2, replicationFactor: 1 });
  expect((await describeTopic(client, 'single')).partitions.map(({ leaderId }) => leaderId)).toEqual([0, -1]);
  await control.applyFault(1, 'start');
  expect((await produce(await connect(1), 'single', batchOf(['a']).bytes, { partition: 1 })).errorCode).toBe(
    0,
  );
});

test('a wait for the ISR that a crash cuts short is not reported as having run out of time', async () => {
  const { write, control, stored } = await replicatedTopic();
  await control.applyFault(2, 'isolate');
  const writing = write('a', { timeoutMs: 30_000 }).catch(() => {});
  await vi.waitFor(() => expect(stored(0)).toEqual(['a']), 20_000);
  await control.applyFault(0, 'crash');
  await writing;
  expect(control.refusals()).toMatchObject([
    { reason: expect.stringContaining('did not all copy the records before the connection closed') },
  ]);
});

test('a slow follower holds up acks=all until the latency is lifted', async () => {
  const { write, control, stored } = await replicatedTopic();
  await control.setLatency(2, 60_000);
  expect((await write('a', { timeoutMs: 20 })).errorCode).toBe(ErrorCode.REQUEST_TIMED_OUT);
  expect([stored(1), stored(2)]).toEqual([['a'], []]);
  await control.setLatency(2, 0);
  expect((await write('b')).errorCode).toBe(0);
  await expect(control.setLatency(2, 60_001)).rejects.toThrow('from 0 to 60000');
});

test('lifting a latency sends the replies that it was holding', async () => {
  const { control, client } = await replicatedTopic();
  await control.setLatency(0, 60_000);
  const reply = describeTopic(client, 't');
  await vi.waitFor(
    () =>
      expect(control.clients({ broker: 0, start: 0, limit: 1 })).toMatchObject([
        { clientId: 'wire-client', lastRequest: 'Metadata' },
      ]),
    20_000,
  );
  await control.setLatency(0, 0);
  expect((await reply).errorCode).toBe(0);
}, 30_000);
