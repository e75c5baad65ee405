import type { Result } from '../../../shared/api/calls.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import type { Remote } from '../../../shared/rpc.ts';
import { isInternalTopic } from '../../../shared/topic-name.ts';
import type { ClusterControl } from '../../cluster/control.ts';
import type { Batch } from '../../format/record-batch.ts';
import { orderBatches } from './orders.ts';
import { paymentTransactions } from './payments.ts';
import { PRICE_UPDATES, priceBatch } from './prices.ts';
import { numberedBatch, WORKED_EXAMPLE_SEGMENT_BYTES, workedExampleBatches } from './worked-example.ts';

type Control = Remote<ClusterControl>;

/** Small segments, so that there are rolls and index entries to look at. */
const TOPICS = {
  first: { partitions: 3, configs: { 'segment.bytes': WORKED_EXAMPLE_SEGMENT_BYTES } },
  orders: { partitions: 6, configs: { 'segment.bytes': 8192, 'index.interval.bytes': 1024 } },
  // The ratio keeps the cleaner away, so that "Compact now" has something to do.
  prices: {
    partitions: 1,
    configs: { 'segment.bytes': 4096, 'cleanup.policy': 'compact', 'min.cleanable.dirty.ratio': 0.99 },
  },
  payments: { partitions: 1, configs: {} },
};
const GROUP = 'shipping';

export async function addSampleData(control: Control): Promise<Result<'cluster.addSampleData'>> {
  await checkRoom(control);
  for (const [name, { partitions, configs }] of Object.entries(TOPICS)) {
    const entries = Object.entries({ ...configs, 'retention.ms': -1 });
    await control.createTopic({
      name,
      partitions,
      configs: entries.map(([name, value]) => ({ name, value: String(value) })),
    });
  }
  await addNumbers(control);
  await addOrders(control);
  await addPrices(control);
  for (const transaction of paymentTransactions(Date.now())) {
    await control.runTransaction({ topic: 'payments', partition: 0 }, transaction);
  }
  return { topic: 'first', partition: 0, offset: 2490n };
}

async function checkRoom(control: Control): Promise<void> {
  const refuse = (message: string): CordwoodError => new CordwoodError('refused', message);
  const { topics, brokers } = await control.overview();
  if (brokers.every(({ state }) => state !== 'up')) throw refuse('Start a broker first: none is up.');
  const taken = topics.find(({ name }) => Object.hasOwn(TOPICS, name));
  if (taken) throw refuse(`The sample data needs the name "${taken.name}", and a topic has it already.`);
  const offline = topics.find(
    ({ name, offlinePartitions }) => isInternalTopic(name) && offlinePartitions > 0,
  );
  if (offline) throw refuse(`Start the brokers that are down first: part of ${offline.name} is offline.`);
}

async function addNumbers(control: Control): Promise<void> {
  for (const batch of workedExampleBatches()) await produce(control, 'first', 0, batch);
  for (let partition = 1; partition < TOPICS.first.partitions; partition++) {
    for (let first = 0; first < 1000 * partition; first += 25) {
      const numbers = Array.from({ length: 25 }, (_, index) => first + index);
      await produce(control, 'first', partition, numberedBatch(numbers));
    }
  }
}

/** With a group that has read all of the first partition, and less of each after it. */
async function addOrders(control: Control): Promise<void> {
  const counts = new Map<number, number>();
  for (const { partition, batch } of orderBatches(TOPICS.orders.partitions, Date.now())) {
    await produce(control, 'orders', partition, batch);
    counts.set(partition, (counts.get(partition) ?? 0) + batch.header.recordCount);
  }
  const offsets = [...counts].map(([partition, count]) => ({
    topic: 'orders',
    partition,
    offset: BigInt(count - partition * partition * 9),
  }));
  // A group of that name is the user's own, and stays as it is.
  const { groups } = await control.groups({ start: 0, limit: Infinity });
  if (!groups.some(({ id }) => id === GROUP)) await control.setOffsets({ group: GROUP, offsets });
}

/** The older half is compacted, and the newer is not yet. */
async function addPrices(control: Control): Promise<void> {
  for (let index = 0; index < PRICE_UPDATES; index++) {
    if (index === PRICE_UPDATES / 2) {
      await control.cleanUp({ action: 'compact', topic: 'prices', rollFirst: true });
    }
    await produce(control, 'prices', 0, priceBatch(index, Date.now()));
  }
}

function produce(control: Control, topic: string, partition: number, { bytes }: Batch): Promise<unknown> {
  return control.produce({ topic, partition }, new Uint8Array(bytes));
}
