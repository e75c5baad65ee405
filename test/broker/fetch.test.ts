import { expect, test, vi } from 'vitest';
import { buildBatch } from '../../src/main/format/build-batch.ts';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { DeleteTopicsApi } from '../../src/main/protocol/generated/delete-topics.ts';
import { FetchApi } from '../../src/main/protocol/generated/fetch.ts';
import { OffsetForLeaderEpochApi } from '../../src/main/protocol/generated/offset-for-leader-epoch.ts';
import { batchOf, valuesIn } from '../support/batches.ts';
import { createTopic, describeTopic, fetchFrom, listOffset, produce } from '../support/kafka-calls.ts';
import { testCluster } from '../support/test-cluster.ts';

/** Longer than a test may take, so only a wake-up can end the wait. */
const LONG_POLL = { maxWaitMs: 600_000, minBytes: 1 };

async function withBatches(...batches: string[][]) {
  const context = await testCluster({ brokers: 1, topics: [{ name: 't', partitions: 2 }] });
  for (const values of batches) await produce(context.client, 't', batchOf(values).bytes);
  const replica = [...context.cluster.nodes[0]!.broker!.store.all()][0]!;
  const watch = vi.spyOn(replica, 'watch');
  return { ...context, parked: () => vi.waitFor(() => expect(watch).toHaveBeenCalled(), 20_000) };
}

test('a fetch inside a batch gets the whole batch, and the watermarks', async () => {
  const { client } = await withBatches(['a', 'b'], ['c', 'd', 'e'], ['f']);
  const reply = await fetchFrom(client, 't', { fetchOffset: 3n });
  expect(valuesIn(reply.records)).toEqual(['c', 'd', 'e', 'f']);
  expect(reply).toMatchObject({ highWatermark: 6n, lastStableOffset: 6n, logStartOffset: 0n });
});

test('the log end is an empty success, and anything beyond is out of range', async () => {
  const { client } = await withBatches(['a']);
  expect(await fetchFrom(client, 't', { fetchOffset: 1n })).toMatchObject({
    errorCode: 0,
    records: Buffer.alloc(0),
  });
  for (const fetchOffset of [2n, -1n]) {
    expect((await fetchFrom(client, 't', { fetchOffset }, LONG_POLL)).errorCode).toBe(
      ErrorCode.OFFSET_OUT_OF_RANGE,
    );
  }
});

test('only the first partition with data may exceed the limits, and by one batch', async () => {
  const { client } = await withBatches(['a'], ['b']);
  await produce(client, 't', batchOf(['c']).bytes, { partition: 1 });
  const fetchBoth = async (maxBytes: number) => {
    const partitions = [0, 1].map((partition) => ({ partition, partitionMaxBytes: 100 }));
    const { responses } = await client.request(FetchApi, 4, {
      maxBytes,
      topics: [{ topic: 't', partitions }],
    });
    return responses[0]?.partitions.map(({ records }) => valuesIn(records));
  };
  expect(await fetchBoth(10)).toEqual([['a'], []]);
  expect(await fetchBoth(1000)).toEqual([['a'], ['c']]);
});

test('a waiting fetch is woken once min_bytes have come', async () => {
  const { client, connect, parked } = await withBatches();
  const waiting = fetchFrom(await connect(), 't', {}, { ...LONG_POLL, minBytes: 200 });
  await parked();
  for (const value of ['a', 'b', 'c']) await produce(client, 't', batchOf([value]).bytes);
  expect(valuesIn((await waiting).records)).toEqual(['a', 'b', 'c']);
});

test('a waiting fetch returns what there is when its time is up', async () => {
  const { client } = await withBatches(['a']);
  expect(valuesIn((await fetchFrom(client, 't', {}, { maxWaitMs: 20, minBytes: 9999 })).records)).toEqual([
    'a',
  ]);
});

test('a waiting fetch is woken when its topic is deleted', async () => {
  const { client, connect, parked } = await withBatches();
  const waiting = fetchFrom(await connect(), 't', {}, LONG_POLL);
  await parked();
  await client.request(DeleteTopicsApi, 5, { topicNames: ['t'] });
  expect((await waiting).errorCode).toBe(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
});

test('a waiting fetch holds back later requests on its own connection only', async () => {
  const { client, connect, parked } = await withBatches();
  const order: string[] = [];
  const replies = [
    fetchFrom(client, 't', {}, LONG_POLL).then(() => order.push('fetch')),
    describeTopic(client, 't').then(() => order.push('metadata')),
  ];
  await parked();
  const other = await connect();
  await describeTopic(other, 't');
  order.push('other');
  await produce(other, 't', batchOf(['a']).bytes);
  await Promise.all(replies);
  expect(order).toEqual(['other', 'fetch', 'metadata']);
});

test('min_bytes does not hold back a consumer at the end of a closed segment', async () => {
  const { client } = await testCluster({ brokers: 1 });
  await createTopic(client, { name: 't' }, { 'segment.bytes': '1024' });
  for (const value of ['a', 'b']) await produce(client, 't', batchOf([value.repeat(600)]).bytes);
  expect(valuesIn((await fetchFrom(client, 't', {}, { ...LONG_POLL, minBytes: 9999 })).records)).toEqual([
    'a'.repeat(600),
  ]);
});

test('a lookup by time looks inside compressed batches, in offset order', async () => {
  const { client } = await withBatches();
  for (const times of [
    [100n, 300n, 200n],
    [250n, 900n, 400n],
  ]) {
    const records = times.map((timestamp) => ({ timestamp, key: null, value: null, headers: [] }));
    await produce(client, 't', buildBatch(records, { compression: 'lz4' }).bytes);
  }
  const found = [];
  for (const time of [0n, 150n, 301n, 901n, -1n, -2n, -3n]) found.push(await listOffset(client, 't', time));
  expect(found.map(({ offset, timestamp }) => `${offset}@${timestamp}`)).toEqual([
    '0@100',
    '1@300',
    '4@900',
    '-1@-1',
    '6@-1',
    '0@-1',
    '4@900',
  ]);
});

test('a restart begins a new leader epoch, which fences the old and remembers where it ended', async () => {
  const { dataFolder, close } = await withBatches(['a', 'b']);
  await close();
  const { client } = await testCluster({ dataFolder });
  await produce(client, 't', batchOf(['c']).bytes);
  const codes = [];
  for (const currentLeaderEpoch of [0, 1, 2]) {
    codes.push((await fetchFrom(client, 't', { currentLeaderEpoch })).errorCode);
  }
  expect(codes).toEqual([ErrorCode.FENCED_LEADER_EPOCH, ErrorCode.NONE, ErrorCode.UNKNOWN_LEADER_EPOCH]);
  const partitions = [0, 1, 2].map((leaderEpoch) => ({ leaderEpoch }));
  const { topics } = await client.request(OffsetForLeaderEpochApi, 4, {
    topics: [{ topic: 't', partitions }],
  });
  expect(topics[0]?.partitions.map(({ endOffset }) => endOffset)).toEqual([2n, 3n, -1n]);
});
