import { FetchApi } from '../../../../../src/main/protocol/generated/fetch.ts';
import { ListOffsetsApi } from '../../../../../src/main/protocol/generated/list-offsets.ts';
import { ProduceApi } from '../../../../../src/main/protocol/generated/produce.ts';
import { BASE_TIMESTAMP, batch, recordsAt } from '../../batch.ts';
import { PATIENT_MS } from '../../cast/classic-member.ts';
import { openTransaction, otherProducer, readyProducer } from '../../cast/producer.ts';
import { batchesIn, fetchAt, listOffset, recordsOf } from '../../cast/reading.ts';
import { script, type Stage } from '../../stage.ts';

/** Writing and reading the records of transactions. */

export const transactionalProduce = script(ProduceApi, {
  async 'a partition that is not in the transaction'(stage) {
    const producer = await readyProducer(stage);
    await producer.send();
    await producer.add([1]);
    await producer.send();
    await producer.add();
    await producer.send();
    await producer.end(true);
    await producer.send();
    await fetchAt(stage, 0n);
  },
  async 'wrong claims in a first write'(stage) {
    const producer = await readyProducer(stage);
    await producer.add();
    for (const claim of producer.impostors()) await producer.send(claim);
  },
  async 'wrong claims in a later write'(stage) {
    const producer = await openTransaction(stage);
    for (const claim of producer.impostors()) await producer.send(claim);
  },
  async 'a plain batch in an open transaction'(stage) {
    const producer = await openTransaction(stage);
    await producer.send({ attributes: 0 });
    await producer.end(true);
    await producer.send({ attributes: 0 });
  },
  async 'sequences across transactions and epochs'(stage) {
    const producer = await openTransaction(stage);
    await producer.send({ baseSequence: 5 });
    await producer.end(true);
    await producer.add();
    await producer.send({ baseSequence: 5 });
    await producer.send();
    await producer.init();
    await producer.add();
    await producer.send({ baseSequence: 2 });
    await producer.send();
  },
  async 'a first write that does not begin the sequence'(stage) {
    const producer = await readyProducer(stage);
    await stage.append([batch()]);
    await producer.add();
    await producer.send({ baseSequence: 5 });
  },
  async 'a repeated batch after the commit'(stage) {
    const producer = await openTransaction(stage);
    await producer.end(true);
    await producer.send({ baseSequence: 0 });
  },
});

/** Offsets: 0 aborted, 1 committed, 2 plain, 3 aborted, 4 and 5 markers, 6 aborted, 7 marker, 8 open, 9 plain. */
async function interleave(stage: Stage) {
  const first = await openTransaction(stage);
  const second = await otherProducer(stage);
  await second.add();
  await second.send();
  await stage.append([batch()]);
  await first.send();
  await second.end(true);
  await first.end(false);
  await second.transact(false);
  await first.add();
  await first.send({ records: recordsAt(500) });
  await stage.append([batch({ records: recordsAt(600) })]);
  return first;
}

export const transactionalFetch = script(FetchApi, {
  async 'interleaved transactions, from each offset'(stage) {
    const open = await interleave(stage);
    await fetchAt(stage, 0n, { isolationLevel: 0 });
    for (let offset = 0n; offset <= 10n; offset++) await fetchAt(stage, offset);
    await open.end(true);
    await fetchAt(stage, 8n);
  },
  async 'interleaved transactions, a batch at a time'(stage) {
    await interleave(stage);
    for (let offset = 0n; offset <= 8n; offset++) await fetchAt(stage, offset, { partitionMaxBytes: 1 });
  },
  async 'a waiting fetch is woken by the commit'(stage) {
    const producer = await openTransaction(stage);
    const topics = [{ topic: stage.topic, partitions: [{ partitionMaxBytes: 1 << 20 }] }];
    const request = { topics, isolationLevel: 1, minBytes: 1, maxWaitMs: PATIENT_MS };
    const waiting = (await stage.connect()).request(FetchApi, 12, request);
    await producer.end(true);
    stage.note(
      FetchApi.name,
      batchesIn((await waiting).responses[0]!.partitions[0]!.records!).flatMap(recordsOf),
    );
  },
});

export const transactionalListOffsets = script(ListOffsetsApi, {
  async 'with a transaction open'(stage) {
    stage.needs(ListOffsetsApi, 2);
    await stage.createTopic();
    await stage.append([batch()]);
    const producer = await otherProducer(stage);
    await producer.add();
    await producer.send({ records: recordsAt(500) });
    for (const isolationLevel of [0, 1]) {
      for (const time of [-1n, -2n, -3n, BASE_TIMESTAMP, BASE_TIMESTAMP + 1n]) {
        await listOffset(stage, time, isolationLevel);
      }
    }
    await producer.end(false);
    for (const time of [-1n, BASE_TIMESTAMP + 1n]) await listOffset(stage, time);
  },
});
