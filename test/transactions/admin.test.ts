import { expect, test } from 'vitest';
import { batchOf } from '../support/batches.ts';
import { type CoordinatedCluster, coordinatedCluster } from '../support/group-calls.ts';
import { produce } from '../support/kafka-calls.ts';
import { ID, openTransaction, stableView, TIMEOUT_MS } from './producer.ts';

const listed = ({ control }: CoordinatedCluster) => control.transactions({ start: 0, limit: 9 }).transactions;

/** Its coordinator forgets it, as a power cut could make it. */
async function hang(cluster: CoordinatedCluster) {
  const { claim } = await openTransaction(cluster, 0);
  await cluster.control.deleteTopic('__transaction_state');
  return claim.producerId;
}

test('the list says which partitions a transaction holds back, and an abort frees them', async () => {
  const cluster = await coordinatedCluster();
  await produce(cluster.client, 't', batchOf(['before']).bytes);
  const producer = await openTransaction(cluster, 0);
  await producer.add(1);
  await produce(cluster.client, 't', batchOf(['after', 'after']).bytes);
  expect(listed(cluster)).toMatchObject([
    {
      transactionalId: ID,
      state: 'Ongoing',
      timeoutMs: TIMEOUT_MS,
      partitions: [
        { topic: 't', partition: 0, firstOffset: 1n, offsetsHeldBack: 3n },
        { topic: 't', partition: 1, firstOffset: null, offsetsHeldBack: null },
      ],
    },
  ]);
  await cluster.control.abortTransaction(producer.claim.producerId);
  await expect.poll(() => stableView(cluster, 0)).toEqual({ stable: 5n, aborted: [1n] });
  expect(await producer.end(true)).toBe('PRODUCER_FENCED');
  await expect.poll(() => listed(cluster)).toEqual([]);
  await expect(cluster.control.abortTransaction(producer.claim.producerId)).rejects.toThrow(
    'no open transaction',
  );
});

test('one that no coordinator knows is hanging, and can be aborted', async () => {
  const cluster = await coordinatedCluster();
  const producerId = await hang(cluster);
  expect(listed(cluster)).toMatchObject([{ producerId, transactionalId: null, state: 'Hanging' }]);
  await cluster.control.abortTransaction(producerId);
  expect(await stableView(cluster, 0)).toEqual({ stable: 2n, aborted: [0n] });
});

test("aborting a hanging one spares its producer's live one", async () => {
  const cluster = await coordinatedCluster();
  const live = await openTransaction(cluster, 1);
  const { producerId: id, producerEpoch: epoch } = live.claim;
  const stray = batchOf(['v'], { producer: { id, epoch, baseSequence: 0 }, transactional: true });
  await cluster.control.produce({ topic: 't', partition: 0 }, stray.bytes);
  expect(
    listed(cluster)
      .map(({ state }) => state)
      .sort(),
  ).toEqual(['Hanging', 'Ongoing']);
  await cluster.control.abortTransaction(id, true);
  expect([listed(cluster).map(({ state }) => state), await live.end(true)]).toEqual([['Ongoing'], 'NONE']);
});

test('one whose coordinator is merely down cannot be aborted, since it may be committed', async () => {
  const cluster = await coordinatedCluster({ 'transaction.state.log.replication.factor': '1' });
  const { claim } = await openTransaction(cluster, 0);
  await cluster.control.applyFault(await cluster.coordinatorOf(ID, 1), 'crash');
  expect(listed(cluster)).toMatchObject([{ state: 'Unknown' }]);
  await expect(cluster.control.abortTransaction(claim.producerId)).rejects.toThrow(
    'coordinator is unavailable',
  );
});

test('start-up aborts a hanging transaction, and leaves a live one to its producer', async () => {
  const first = await coordinatedCluster();
  await hang(first);
  const { claim } = await openTransaction(first, 1);
  await first.close();

  const cluster = await coordinatedCluster({}, { dataFolder: first.dataFolder });
  await expect.poll(() => stableView(cluster, 0)).toEqual({ stable: 2n, aborted: [0n] });
  expect(listed(cluster)).toMatchObject([{ producerId: claim.producerId, state: 'Ongoing' }]);
});
