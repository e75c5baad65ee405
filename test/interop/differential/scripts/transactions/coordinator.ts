import { AddOffsetsToTxnApi } from '../../../../../src/main/protocol/generated/add-offsets-to-txn.ts';
import { AddPartitionsToTxnApi } from '../../../../../src/main/protocol/generated/add-partitions-to-txn.ts';
import { EndTxnApi } from '../../../../../src/main/protocol/generated/end-txn.ts';
import { InitProducerIdApi } from '../../../../../src/main/protocol/generated/init-producer-id.ts';
import { OFFSETS_TOPIC, TRANSACTIONS_TOPIC } from '../../../../../src/shared/topic-name.ts';
import { fetchOffsets } from '../../cast/group-calls.ts';
import { noteTransactionRecords } from '../../cast/internal-records.ts';
import { openTransaction, Producer, readyProducer } from '../../cast/producer.ts';
import { fetchAt } from '../../cast/reading.ts';
import { type Scenario, script } from '../../stage.ts';

/** What a producer asks of its transaction coordinator. */

export const initTransactionalId = script(InitProducerIdApi, {
  async 'a new id, and again'(stage) {
    await (await readyProducer(stage)).describe();
  },
  async 'timeouts at the limits and past them'(stage) {
    for (const transactionTimeoutMs of [-1, 0, 1, 900_000, 900_001]) {
      await new Producer(stage).init({ transactionTimeoutMs });
    }
  },
  async 'a successor aborts the open transaction and fences its producer'(stage) {
    const old = await openTransaction(stage);
    await old.addOffsets();
    await old.commitOffsets();
    await new Producer(stage).init();
    await old.send();
    await old.send({}, 1);
    await old.add();
    await old.addOffsets();
    await old.commitOffsets();
    for (const committed of [true, false]) await old.end(committed);
    await old.describe();
    await fetchAt(stage, 0n);
    await fetchOffsets(stage, { requireStable: true });
  },
  async 'the first answer to a successor'(stage) {
    await openTransaction(stage);
    await stage.call(InitProducerIdApi, { transactionalId: stage.topic, transactionTimeoutMs: 1000 });
  },
  async 'a producer that asks for a new epoch, and repeats the request'(stage) {
    stage.needs(InitProducerIdApi, 3);
    const producer = await readyProducer(stage);
    const before = producer.claim;
    await producer.init(before);
    await producer.init(before);
    await producer.init(producer.claim);
    await producer.init(before);
  },
  async 'a producer that asks for a new epoch in a transaction'(stage) {
    stage.needs(InitProducerIdApi, 3);
    const producer = await openTransaction(stage);
    await producer.init(producer.claim);
    await producer.describe();
    await producer.transact(true);
    await fetchAt(stage, 0n);
  },
  async 'wrong claims'(stage) {
    stage.needs(InitProducerIdApi, 3);
    const producer = await readyProducer(stage);
    for (const claim of producer.impostors()) await new Producer(stage).init({ ...producer.claim, ...claim });
  },
  async "a fenced producer during its successor's transaction"(stage) {
    stage.needs(InitProducerIdApi, 3);
    const successor = await openTransaction(stage);
    await new Producer(stage).init({ ...successor.claim, producerEpoch: 0 });
    await successor.end(true);
  },
  async 'a producer whose transaction timed out'(stage) {
    stage.needs(InitProducerIdApi, 3);
    await stage.createTopic();
    const producer = new Producer(stage);
    await producer.init({ transactionTimeoutMs: 50 });
    await producer.add();
    await producer.untilState(/CompleteAbort/);
    await producer.describe();
    await producer.send();
    await producer.add();
    for (const committed of [true, false]) await producer.end(committed);
    await producer.init(producer.claim);
    await fetchAt(stage, 0n);
  },
});

export const addPartitionsToTxn = script(AddPartitionsToTxnApi, {
  async 'one partition, again, and another'(stage) {
    const producer = await readyProducer(stage);
    for (const partitions of [[0], [0], [1, 0, 1]]) {
      await producer.add(partitions);
      await producer.describe();
    }
  },
  async 'no partitions'(stage) {
    const producer = await readyProducer(stage);
    await producer.add([], {}, []);
    await producer.describe();
    await producer.add([]);
    await producer.end(true);
  },
  async 'unknown partitions among known ones'(stage) {
    const producer = await readyProducer(stage);
    await producer.add([0, 2, -1]);
    await producer.add(
      [],
      {},
      [stage.topic, 'unknown'].map((name) => ({ name, partitions: [0] })),
    );
    await producer.describe();
  },
  async 'an internal topic'(stage) {
    const producer = await readyProducer(stage);
    for (const name of [OFFSETS_TOPIC, TRANSACTIONS_TOPIC]) {
      await producer.add([], {}, [{ name, partitions: [0] }]);
    }
    await producer.describe();
  },
  async 'wrong claims'(stage) {
    const producer = await readyProducer(stage);
    for (const claim of producer.impostors()) await producer.add([0], claim);
  },
});

export const addOffsetsToTxn = script(AddOffsetsToTxnApi, {
  async 'groups, known or not'(stage) {
    const producer = await readyProducer(stage);
    for (const groupId of ['a', 'a', '', 'polygenelubricants', 'größe']) {
      await producer.addOffsets({ groupId });
      await producer.describe();
    }
    await producer.end(false);
  },
  async 'wrong claims'(stage) {
    const producer = await readyProducer(stage);
    for (const claim of producer.impostors()) await producer.addOffsets(claim);
  },
});

function ending(committed: boolean): Scenario {
  return async (stage) => {
    const producer = await openTransaction(stage);
    await producer.add([1]);
    for (const outcome of [committed, committed, !committed]) await producer.end(outcome);
    await producer.describe();
    for (const partition of [0, 1]) await fetchAt(stage, 0n, { partition });
  };
}

export const endTxn = script(EndTxnApi, {
  'a commit, repeated and then reversed': ending(true),
  'an abort, repeated and then reversed': ending(false),
  async 'with nothing begun'(stage) {
    const producer = await readyProducer(stage);
    for (const committed of [true, false]) await producer.end(committed);
  },
  async 'wrong claims'(stage) {
    const producer = await openTransaction(stage);
    for (const claim of producer.impostors()) await producer.end(true, claim);
    await producer.describe();
  },
  async 'the records of a commit, an abort and a fencing'(stage) {
    const producer = await openTransaction(stage);
    await producer.addOffsets();
    await producer.end(true);
    await producer.transact(false);
    await producer.add();
    await new Producer(stage).init();
    await noteTransactionRecords(stage);
  },
});
