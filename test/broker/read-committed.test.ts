import { expect, test } from 'vitest';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { DescribeProducersApi } from '../../src/main/protocol/generated/describe-producers.ts';
import { ListOffsetsApi } from '../../src/main/protocol/generated/list-offsets.ts';
import { keyedTopic } from '../replication/keyed-topic.ts';
import { valuesIn } from '../support/batches.ts';
import { fetchFrom } from '../support/kafka-calls.ts';
import { keyedBatch } from '../support/keyed.ts';

const COMMITTED = { isolationLevel: 1 };

test('an open transaction holds read_committed back, and its marker wakes a waiting fetch', async () => {
  const { put, end, client, connect, consume } = await keyedTopic();
  await put(['a=1']);
  await put(['b=2'], { producerId: 7n });
  await put(['c=3']);
  expect([await consume(1), await consume(0)]).toEqual([['0 a=1'], ['0 a=1', '1 b=2', '2 c=3']]);
  const latest = { replicaId: -1, ...COMMITTED, topics: [{ name: 't', partitions: [{ timestamp: -1n }] }] };
  expect((await client.request(ListOffsetsApi, 9, latest)).topics[0]!.partitions[0]!.offset).toBe(1n);
  const waiting = fetchFrom(
    await connect(),
    't',
    { fetchOffset: 1n },
    { ...COMMITTED, minBytes: 1, maxWaitMs: 60_000 },
  );
  expect(await fetchFrom(client, 't', { fetchOffset: 1n }, COMMITTED)).toMatchObject({
    lastStableOffset: 1n,
    highWatermark: 3n,
  });
  await end(7n, 'commit');
  expect(valuesIn((await waiting).records).slice(0, 2)).toEqual(['2', '3']);
});

test('a marker counts only once it is replicated', async () => {
  const { put, end, control, replica } = await keyedTopic();
  await put(['a=1'], { producerId: 7n });
  await control.setLatency(1, 60_000);
  await end(7n, 'commit');
  expect([replica(0).highWatermark, replica(0).lastStableOffset]).toEqual([1n, 0n]);
});

test('a reply lists the aborted transactions that overlap it by first offset, on a new leader too', async () => {
  const { put, end, control, connect } = await keyedTopic();
  for (const producerId of [7n, 8n, 7n]) await put(['a=1'], { producerId });
  await end(8n, 'abort');
  await put([`b=${'x'.repeat(800)}`]);
  await end(7n, 'abort');
  for (const [broker, fault] of [
    [1, 'crash'],
    [0, 'crash'],
    [2, 'crash'],
    [2, 'start'],
  ] as const) {
    await control.applyFault(broker, fault);
  }
  const client = await connect(2);
  const listed = async (fetchOffset: bigint, request: object = COMMITTED) =>
    (await fetchFrom(client, 't', { fetchOffset }, request)).abortedTransactions;
  expect(await listed(2n)).toEqual([
    { producerId: 7n, firstOffset: 0n },
    { producerId: 8n, firstOffset: 1n },
  ]);
  expect(await listed(4n)).toEqual([{ producerId: 7n, firstOffset: 0n }]);
  expect(await listed(2n, {})).toBeNull();
});

test('a truncated marker reopens its transaction, and leaves the .txnindex', async () => {
  const { put, end, control, replica, isrBecomes, consume } = await keyedTopic();
  await put(['a=1'], { producerId: 7n });
  for (const broker of [1, 2]) await control.setLatency(broker, 60_000);
  await end(7n, 'abort');
  await control.applyFault(0, 'crash');
  for (const broker of [1, 2]) await control.setLatency(broker, 0);
  await put(['b=2']);
  await control.applyFault(0, 'start');
  await isrBecomes([0, 1, 2]);
  await control.electPreferred();
  expect([replica(0).lastStableOffset, replica(0).log.active.transactionIndex.entryCount]).toEqual([0n, 0]);
  await end(7n, 'commit');
  expect(await consume(1)).toEqual(['0 a=1', '1 b=2']);
});

test('an open transaction outlasts a clean stop, DescribeProducers shows it, and stale writers are fenced', async () => {
  const { put, end, control, connect, leader } = await keyedTopic();
  await put(['a=1'], { producerId: 7n });
  await end(7n, 'commit');
  await put(['b=2', 'c=3'], { producerId: 7n, timestamp: BigInt(Date.now()) });
  for (const broker of [1, 2, 0]) await control.applyFault(broker, 'stop');
  await control.applyFault(0, 'start');
  const client = await connect();
  const { topics } = await client.request(DescribeProducersApi, 0, {
    topics: [{ name: 't', partitionIndexes: [0, 1] }],
  });
  expect(topics[0]!.partitions).toMatchObject([
    {
      activeProducers: [
        { producerId: 7n, producerEpoch: 0, lastSequence: 2, coordinatorEpoch: 4, currentTxnStartOffset: 2n },
      ],
    },
    { errorCode: ErrorCode.UNKNOWN_TOPIC_OR_PARTITION },
  ]);

  const refusal = (code: number) => expect.objectContaining({ code }) as Error;
  const write = (transactional: boolean) => () =>
    leader().append(keyedBatch(['d=4'], { transactional, producer: { id: 7n, epoch: 0, baseSequence: 3 } }), {
      waitsForIsr: false,
    });
  const abort = (coordinatorEpoch: number) =>
    leader().appendMarker({ producerId: 7n, producerEpoch: 1, commit: false, coordinatorEpoch });
  expect(write(false)).toThrow(refusal(ErrorCode.INVALID_TXN_STATE));
  expect(() => abort(3)).toThrow(refusal(ErrorCode.TRANSACTION_COORDINATOR_FENCED));
  abort(5);
  expect(write(true)).toThrow(refusal(ErrorCode.INVALID_PRODUCER_EPOCH));
});
