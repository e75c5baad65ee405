import { DeleteRecordsApi } from '../../../../src/main/protocol/generated/delete-records.ts';
import { OFFSETS_TOPIC } from '../../../../src/shared/topic-name.ts';
import { batch, recordsAt } from '../batch.ts';
import { openTransaction } from '../cast/producer.ts';
import { describeProducersOf, fetchAt, listOffset } from '../cast/reading.ts';
import { script, type Stage, TIMEOUT_MS } from '../stage.ts';

function deleteBelow(stage: Stage, ...offsets: bigint[]) {
  const topics = [{ name: stage.topic, partitions: offsets.map((offset) => ({ offset })) }];
  return stage.call(DeleteRecordsApi, { topics, timeoutMs: TIMEOUT_MS });
}

/** Offsets 0-2 and 3-4. */
async function fill(stage: Stage, settings: Record<string, string> = {}) {
  await stage.createTopic(1, settings);
  const keyed = (...deltas: number[]) => recordsAt(...deltas).map((record) => ({ ...record, key: 'key' }));
  await stage.append([batch({ records: keyed(0, 9, 2) }), batch({ records: keyed(3, 4) })]);
}

export const deleteRecords = script(DeleteRecordsApi, {
  async 'into a batch, backwards, and to the end'(stage) {
    await fill(stage);
    for (const offset of [0n, 2n, 1n, -1n]) {
      await deleteBelow(stage, offset);
      for (const time of [-2n, -1n, 0n]) await listOffset(stage, time);
      for (const from of [1n, 2n, 5n]) await fetchAt(stage, from);
    }
    await stage.append([batch()]);
    await fetchAt(stage, 5n);
  },
  async 'offsets out of range, and a partition twice'(stage) {
    await fill(stage);
    for (const offsets of [[6n], [-2n], [3n, 1n], []]) await deleteBelow(stage, ...offsets);
  },
  async 'unknown partitions and topics'(stage) {
    await deleteBelow(stage, 0n);
    await fill(stage);
    const partitions = [0, 1, -1].map((partitionIndex) => ({ partitionIndex, offset: 1n }));
    await stage.call(DeleteRecordsApi, {
      topics: [{ name: stage.topic, partitions }],
      timeoutMs: TIMEOUT_MS,
    });
  },
  async 'a compacted topic'(stage) {
    await fill(stage, { 'cleanup.policy': 'compact' });
    await deleteBelow(stage, 1n);
  },
  async 'a topic that is compacted and deleted'(stage) {
    await fill(stage, { 'cleanup.policy': 'compact,delete' });
    await deleteBelow(stage, 1n);
  },
  async 'a topic without a cleanup policy'(stage) {
    await fill(stage, { 'cleanup.policy': '' });
    await deleteBelow(stage, 1n);
  },
  'an internal topic': (stage) =>
    stage.ask({ topics: [{ name: OFFSETS_TOPIC, partitions: [{ offset: 0n }] }], timeoutMs: TIMEOUT_MS }),
  async 'into an open transaction'(stage) {
    const producer = await openTransaction(stage);
    await producer.send();
    await deleteBelow(stage, 1n);
    await listOffset(stage, -1n);
    await fetchAt(stage, 1n);
    await producer.end(false);
    await fetchAt(stage, 1n);
  },
  async 'a producer goes on after its records are gone'(stage) {
    const producer = await openTransaction(stage);
    await producer.end(true);
    await deleteBelow(stage, -1n);
    await describeProducersOf(stage);
    await producer.transact(true);
  },
});
