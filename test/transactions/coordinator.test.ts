import { expect, test } from 'vitest';
import { InitProducerIdApi } from '../../src/main/protocol/generated/init-producer-id.ts';
import { toRecord } from '../../src/main/transactions/transaction-store.ts';
import { commit, committed, coordinatedCluster } from '../support/group-calls.ts';
import { ID, openTransaction, Producer, stableView, TIMEOUT_MS } from './producer.ts';

const OPEN = { stable: 0n, aborted: [] };
const COMMITTED = { stable: 2n, aborted: [] };
const ABORTED = { stable: 2n, aborted: [0n] };

test.each([
  [true, COMMITTED],
  [false, ABORTED],
])(
  'with commit %s, every partition gets the same marker, and only that outcome can be repeated',
  async (commit, view) => {
    const cluster = await coordinatedCluster();
    const producer = await openTransaction(cluster, 0, 1, 2);
    expect(await stableView(cluster, 1)).toEqual(OPEN);
    expect(await producer.end(commit)).toBe('NONE');
    expect([await producer.end(commit), await producer.end(!commit)]).toEqual(['NONE', 'INVALID_TXN_STATE']);
    for (const partition of [0, 1, 2]) expect(await stableView(cluster, partition)).toEqual(view);
  },
);

test('a write that no marker would follow is refused', async () => {
  const cluster = await coordinatedCluster();
  const producer = await openTransaction(cluster, 0);
  expect([await producer.send(1), await producer.commitOffset(1n)]).toEqual([
    'TRANSACTION_ABORTABLE',
    'TRANSACTION_ABORTABLE',
  ]);
  await producer.end(true);
  await producer.end(true);
  expect(await producer.send(0)).toBe('TRANSACTION_ABORTABLE');
});

test('a successor aborts what is open and fences the old producer, which cannot strike back', async () => {
  const cluster = await coordinatedCluster();
  const old = await openTransaction(cluster, 0);
  const next = await openTransaction(cluster, 1);
  expect(next.claim.producerId).toBe(old.claim.producerId);
  expect(await stableView(cluster, 0)).toEqual(ABORTED);
  expect([await old.send(0), await old.add(2), await old.end(true), await old.init()]).toEqual([
    'INVALID_PRODUCER_EPOCH',
    'PRODUCER_FENCED',
    'PRODUCER_FENCED',
    'PRODUCER_FENCED',
  ]);
  expect(await next.end(true)).toBe('NONE');
});

test('a producer that asks for a new epoch twice, having lost the reply, gets the same one', async () => {
  const producer = await openTransaction(await coordinatedCluster(), 0);
  const { claim } = producer;
  await producer.init();
  const renewed = producer.claim;
  producer.claim = claim;
  expect([await producer.init(), producer.claim]).toEqual(['NONE', renewed]);
  expect(renewed.producerEpoch).toBeGreaterThan(claim.producerEpoch);
});

test('when its epochs run out, an id gets a new producer', async () => {
  const cluster = await coordinatedCluster({}, { brokers: 1 });
  const client = await cluster.connectTo(ID, 1);
  const init = () =>
    client.request(InitProducerIdApi, 5, { transactionalId: ID, transactionTimeoutMs: 1000 });
  const replies = await Promise.all(Array.from({ length: 0x8000 }, init));
  expect(replies.slice(-2).map(({ producerId, producerEpoch }) => [producerId, producerEpoch])).toEqual([
    [0n, 0x7ffe],
    [1n, 0],
  ]);
});

test('a transaction is aborted once it outlasts its timeout, and an idle id is forgotten', async () => {
  const cluster = await coordinatedCluster({
    'transactional.id.expiration.ms': '100000',
    'transaction.remove.expired.transaction.cleanup.interval.ms': '10000',
  });
  expect(await new Producer(cluster).init(900_001)).toBe('INVALID_TRANSACTION_TIMEOUT');
  const producer = await openTransaction(cluster, 0);
  await cluster.skip(TIMEOUT_MS / 2);
  expect(await stableView(cluster, 0)).toEqual(OPEN);
  await cluster.skip(TIMEOUT_MS / 2 + 10_001);
  await expect.poll(() => stableView(cluster, 0)).toEqual(ABORTED);
  expect(await producer.end(true)).toBe('PRODUCER_FENCED');
  await cluster.skip(120_000);
  expect(await producer.end(true)).toBe('INVALID_PRODUCER_ID_MAPPING');
});

test.each([
  [true, 9n],
  [false, 2n],
])(
  'with commit %s, an offset in the transaction is unstable until it ends, across a failover',
  async (isCommit, offset) => {
    const cluster = await coordinatedCluster();
    await commit(await cluster.connectTo(), 2n);
    const producer = await openTransaction(cluster, 0);
    await producer.addOffsets();
    expect(await producer.commitOffset(9n)).toBe('NONE');
    await cluster.control.applyFault(await cluster.coordinatorOf(), 'crash');
    const client = await cluster.connectTo();
    const stable = () => committed(client, { requireStable: true });
    expect([await committed(client), await stable()]).toEqual([2n, 'UNSTABLE_OFFSET_COMMIT']);
    await producer.end(isCommit);
    await expect.poll(stable).toBe(offset);
  },
);

test('an idle id is forgotten also in a run that is shorter than the interval of that check', async () => {
  const cluster = await coordinatedCluster({ 'transactional.id.expiration.ms': '1' });
  const producer = new Producer(cluster);
  await producer.init();
  await cluster.skip(60_000);
  expect(await producer.add(0)).toBe('INVALID_PRODUCER_ID_MAPPING');
});

test('a plain commit made after the transactional one outlasts it, as it would in compaction', async () => {
  const cluster = await coordinatedCluster();
  const producer = await openTransaction(cluster, 0);
  await producer.addOffsets();
  await producer.commitOffset(9n);
  const client = await cluster.connectTo();
  await commit(client, 5n);
  await producer.end(true);
  await expect.poll(() => committed(client, { requireStable: true })).toBe(5n);
});

test('a commit waits out an offline partition and the crash of its coordinator', async () => {
  const cluster = await coordinatedCluster();
  const { control } = cluster;
  const coordinator = await cluster.coordinatorOf(ID, 1);
  const away = (coordinator + 1) % 3;
  await control.move([{ topic: 't', partition: 1, to: [away] }]);
  await expect.poll(() => control.partitions({ topic: 't', start: 1, limit: 1 })[0]!.replicas.length).toBe(1);
  const producer = await openTransaction(cluster, 0, 1);
  await control.applyFault(away, 'crash');
  expect(await producer.end(true)).toBe('NONE');
  expect(await producer.add(2)).toBe('CONCURRENT_TRANSACTIONS');
  await expect(control.abortTransaction(producer.claim.producerId)).rejects.toThrow('is committed');

  await control.applyFault(coordinator, 'crash');
  await control.applyFault(away, 'start');
  await expect.poll(() => stableView(cluster, 1), { timeout: 10_000 }).toEqual(COMMITTED);
  expect((await stableView(cluster, 0)).aborted).toEqual([]);
  await expect.poll(() => producer.add(2)).toBe('NONE');
});

test('the epoch that is kept for fencing cannot be claimed', async () => {
  const cluster = await coordinatedCluster({}, { brokers: 1 });
  await cluster.coordinatorOf(ID, 1);
  const shard = cluster.cluster.requireNode(0).broker!.services.transactions.shardFor(ID);
  const producer = new Producer(cluster);
  await producer.init();
  producer.claim.producerEpoch = 0x7ffe;
  shard.log.append([toRecord({ ...shard.find(ID)!, producerEpoch: 0x7ffe })]);
  expect(await producer.add(0)).toBe('NONE');
  await cluster.control.abortTransaction(producer.claim.producerId);
  producer.claim.producerEpoch = 0x7fff;
  expect(await producer.add(0)).toBe('PRODUCER_FENCED');
});
