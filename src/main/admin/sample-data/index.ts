import type { Result } from '../../../shared/api/calls.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import type { Remote } from '../../../shared/rpc.ts';
import type { ClusterControl } from '../../cluster/control.ts';
import type { Batch } from '../../format/record-batch.ts';
import { orderBatches } from './orders.ts';
import { numberedBatch, WORKED_EXAMPLE_SEGMENT_BYTES, workedExampleBatches } from './worked-example.ts';

const FIRST = {
  name: 'first',
  partitions: 3,
  segmentBytes: WORKED_EXAMPLE_SEGMENT_BYTES,
  indexIntervalBytes: 4096,
};
const ORDERS = { name: 'orders', partitions: 6, segmentBytes: 8192, indexIntervalBytes: 1024 };

/** Two topics with small segments, so that there are rolls and index entries to look at. */
export async function addSampleData(
  control: Remote<ClusterControl>,
): Promise<Result<'cluster.addSampleData'>> {
  const { topics, brokers } = await control.overview();
  if (brokers.every(({ state }) => state !== 'up')) {
    throw new CordwoodError('refused', 'Start a broker first: none is up.');
  }
  const taken = topics.find(({ name }) => name === FIRST.name || name === ORDERS.name);
  if (taken) {
    throw new CordwoodError(
      'refused',
      `The sample data needs the name "${taken.name}", and a topic has it already.`,
    );
  }

  for (const { name, partitions, segmentBytes, indexIntervalBytes } of [FIRST, ORDERS]) {
    const configs = [
      { name: 'segment.bytes', value: String(segmentBytes) },
      { name: 'index.interval.bytes', value: String(indexIntervalBytes) },
      { name: 'retention.ms', value: '-1' },
    ];
    await control.createTopic({ name, partitions, configs });
  }
  const produce = (topic: string, partition: number, { bytes }: Batch): Promise<unknown> =>
    control.produce({ topic, partition }, new Uint8Array(bytes));
  for (const batch of workedExampleBatches()) await produce(FIRST.name, 0, batch);
  for (let partition = 1; partition < FIRST.partitions; partition++) {
    for (let first = 0; first < 1000 * partition; first += 25) {
      await produce(
        FIRST.name,
        partition,
        numberedBatch(Array.from({ length: 25 }, (_, index) => first + index)),
      );
    }
  }
  for (const { partition, batch } of orderBatches(ORDERS.partitions, Date.now())) {
    await produce(ORDERS.name, partition, batch);
  }
  return { topic: FIRST.name, partition: 0, offset: 2490n };
}
