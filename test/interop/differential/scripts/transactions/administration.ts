import type { Draft } from '../../../../../src/main/protocol/api-codec.ts';
import { DescribeProducersApi } from '../../../../../src/main/protocol/generated/describe-producers.ts';
import { DescribeTransactionsApi } from '../../../../../src/main/protocol/generated/describe-transactions.ts';
import {
  ListTransactionsApi,
  type ListTransactionsRequest,
} from '../../../../../src/main/protocol/generated/list-transactions.ts';
import { OffsetFetchApi } from '../../../../../src/main/protocol/generated/offset-fetch.ts';
import {
  WriteTxnMarkersApi,
  type WriteTxnMarkersRequest,
} from '../../../../../src/main/protocol/generated/write-txn-markers.ts';
import { OFFSETS_TOPIC } from '../../../../../src/shared/topic-name.ts';
import { batch, recordsAt } from '../../batch.ts';
import { fetchOffsets } from '../../cast/group-calls.ts';
import { openTransaction, otherProducer, Producer, readyProducer } from '../../cast/producer.ts';
import { describeProducersOf, fetchAt } from '../../cast/reading.ts';
import { type Scenario, script, type Stage } from '../../stage.ts';

export const describeTransactions = script(DescribeTransactionsApi, {
  'unknown and empty ids': (stage) => stage.ask({ transactionalIds: [stage.topic, '', stage.topic] }),
  'no ids': (stage) => stage.ask({ transactionalIds: [] }),
  async 'in each state'(stage) {
    const producer = await openTransaction(stage);
    for (const step of [
      () => producer.add([1]),
      () => producer.end(true),
      () => producer.transact(false),
      () => producer.init(),
    ]) {
      await step();
      await producer.describe();
    }
  },
});

/** Lists an id with an open transaction and one that has had none, by each filter. */
function listing(filters: (open: Producer) => Draft<ListTransactionsRequest>[]): Scenario {
  return async (stage) => {
    const open = await openTransaction(stage);
    const ids = [open.transactionalId, (await otherProducer(stage)).transactionalId];
    for (const filter of filters(open)) {
      await stage.call(ListTransactionsApi, filter, {
        view: (reply) => ({
          ...reply,
          transactionStates: reply.transactionStates.filter(({ transactionalId }) =>
            ids.includes(transactionalId),
          ),
        }),
      });
    }
  };
}

export const listTransactions = script(ListTransactionsApi, {
  'by state': listing(() =>
    [[], ['Ongoing'], ['Empty', 'unknown', 'unknown'], ['ongoing'], ['Dead', 'PrepareEpochFence']].map(
      (stateFilters) => ({ stateFilters }),
    ),
  ),
  'by producer': listing(({ producerId }) =>
    [[producerId], [-5n]].map((producerIdFilters) => ({ producerIdFilters })),
  ),
  'by duration': listing(() => [-5n, 3_600_000n].map((durationFilter) => ({ durationFilter }))),
  'by pattern': listing(() =>
    ['', '.*other', 'other', '('].map((transactionalIdPattern) => ({ transactionalIdPattern })),
  ),
});

export const describeProducers = script(DescribeProducersApi, {
  async 'unknown partitions and topics'(stage) {
    await describeProducersOf(stage);
    await stage.createTopic();
    await describeProducersOf(stage, [0, 1, -1]);
    await describeProducersOf(stage, []);
    await stage.call(DescribeProducersApi, { topics: [{ name: 'no such name', partitionIndexes: [0] }] });
  },
  async 'an idempotent producer'(stage) {
    await stage.createTopic(2);
    await stage.append([
      batch({ producerId: 7n, producerEpoch: 2, baseSequence: 0, records: recordsAt(0, 1) }),
    ]);
    await describeProducersOf(stage);
  },
  async 'a transaction that is open, committed, and fenced'(stage) {
    const producer = await openTransaction(stage);
    for (const step of [
      () => producer.add([1]),
      () => producer.end(true),
      () => producer.add(),
      () => producer.send(),
      () => producer.init(),
    ]) {
      await step();
      await describeProducersOf(stage);
    }
  },
});

function mark(stage: Stage, marker: Draft<WriteTxnMarkersRequest['markers'][number]>) {
  const topics = [{ name: stage.topic, partitionIndexes: [0] }];
  return stage.call(WriteTxnMarkersApi, { markers: [{ topics, ...marker }] });
}

export const writeTxnMarkers = script(WriteTxnMarkersApi, {
  async 'an admin aborts a transaction'(stage) {
    const producer = await openTransaction(stage);
    await mark(stage, { ...producer.claim, coordinatorEpoch: 0 });
    await fetchAt(stage, 0n);
    await describeProducersOf(stage);
    await producer.describe();
  },
  async 'an older producer, and an older coordinator'(stage) {
    const producer = await openTransaction(stage);
    await mark(stage, { ...producer.claim, producerEpoch: 0 });
    for (const coordinatorEpoch of [5, 4, -1, 5]) await mark(stage, { ...producer.claim, coordinatorEpoch });
    await fetchAt(stage, 0n);
  },
  async 'a producer that the partition does not know'(stage) {
    await stage.createTopic();
    await mark(stage, { producerId: 7n, transactionResult: true });
    await mark(stage, { producerId: 8n, coordinatorEpoch: -1 });
    await fetchAt(stage, 0n);
  },
  async 'unknown partitions and topics'(stage) {
    await mark(stage, { producerId: 7n });
    await stage.createTopic();
    await mark(stage, { producerId: 7n, topics: [{ name: stage.topic, partitionIndexes: [0, 1] }] });
  },
  async 'an admin aborts offsets'(stage) {
    stage.needs(OffsetFetchApi, 7);
    const producer = await readyProducer(stage);
    await producer.addOffsets();
    await producer.commitOffsets();
    const { topics } = (await producer.describe()).transactionStates[0]!;
    await mark(stage, {
      ...producer.claim,
      topics: [{ name: OFFSETS_TOPIC, partitionIndexes: topics[0]!.partitions }],
    });
    await fetchOffsets(stage, { requireStable: true });
  },
});
