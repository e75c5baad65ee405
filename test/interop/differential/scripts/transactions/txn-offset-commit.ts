import { OffsetFetchApi } from '../../../../../src/main/protocol/generated/offset-fetch.ts';
import { TxnOffsetCommitApi } from '../../../../../src/main/protocol/generated/txn-offset-commit.ts';
import { joinedPair, STATIC_PAIR } from '../../cast/classic-member.ts';
import { consumerPair } from '../../cast/consumer.ts';
import { commit, deleteOffsets, describeClassic, fetchOffsets, offsetsOf } from '../../cast/group-calls.ts';
import { noteGroupRecords } from '../../cast/internal-records.ts';
import { Producer, readyProducer } from '../../cast/producer.ts';
import { type Scenario, script, type Stage } from '../../stage.ts';

async function enrolled(stage: Stage) {
  const producer = new Producer(stage);
  await producer.init();
  await producer.addOffsets();
  return producer;
}

async function fetchBothWays(stage: Stage) {
  stage.needs(OffsetFetchApi, 7);
  for (const requireStable of [false, true]) {
    await fetchOffsets(stage, { requireStable });
    await fetchOffsets(stage, { requireStable, topics: null });
  }
}

function ending(committed: boolean): Scenario {
  return async (stage) => {
    await stage.createTopic(2);
    await commit(stage);
    const producer = await enrolled(stage);
    await producer.commitOffsets({ topics: offsetsOf(stage.topic, 7n, [0, 1]) });
    await fetchBothWays(stage);
    await producer.end(committed);
    await fetchBothWays(stage);
    await noteGroupRecords(stage);
  };
}

export const txnOffsetCommit = script(TxnOffsetCommitApi, {
  committed: ending(true),
  aborted: ending(false),
  async 'overtaken by a plain commit'(stage) {
    await stage.createTopic(2);
    const producer = await enrolled(stage);
    await producer.commitOffsets();
    await commit(stage);
    await producer.end(true);
    await fetchOffsets(stage);
  },
  async 'deleted before the transaction commits'(stage) {
    await stage.createTopic(2);
    const producer = await enrolled(stage);
    await producer.commitOffsets();
    await deleteOffsets(stage);
    await fetchBothWays(stage);
    await producer.end(true);
    await fetchOffsets(stage);
  },
  async 'without AddOffsetsToTxn'(stage) {
    const producer = await readyProducer(stage);
    await producer.commitOffsets();
    await producer.add();
    await producer.commitOffsets();
    await describeClassic(stage);
  },
  async 'wrong claims of the producer'(stage) {
    const producer = await readyProducer(stage);
    await producer.addOffsets();
    for (const claim of producer.impostors()) await producer.commitOffsets(claim);
  },
  async 'an empty group id'(stage) {
    const producer = await readyProducer(stage);
    await producer.addOffsets({ groupId: '' });
    await producer.commitOffsets({ groupId: '' });
    await producer.end(false);
  },
  async 'unknown partitions and too much metadata'(stage) {
    await stage.createTopic(2);
    const producer = await enrolled(stage);
    await producer.commitOffsets({
      topics: [...offsetsOf(stage.topic, 1n, [0, 2]), ...offsetsOf('unknown', 1n)],
    });
    await producer.commitOffsets({
      topics: [{ name: stage.topic, partitions: [{ committedMetadata: 'x'.repeat(4097) }] }],
    });
    await producer.commitOffsets({ topics: [] });
  },
  async 'a member of a group that does not exist'(stage) {
    await stage.createTopic(2);
    await (await enrolled(stage)).commitOffsets({ memberId: 'stranger', generationIdOrMemberEpoch: 1 });
  },
  async 'members of a classic group'(stage) {
    const { a } = await joinedPair(stage, ...STATIC_PAIR);
    const producer = await enrolled(stage);
    await producer.commitOffsets();
    for (const claim of [
      {},
      { generationIdOrMemberEpoch: 1 },
      { generationIdOrMemberEpoch: -1 },
      { memberId: 'stranger' },
      { memberId: 'stranger', groupInstanceId: null },
    ]) {
      await producer.commitOffsets({ ...a.claim, ...claim });
    }
  },
  async 'members of a KIP-848 group'(stage) {
    const { a } = await consumerPair(stage);
    const producer = await enrolled(stage);
    await producer.commitOffsets();
    await producer.commitOffsets({ ...a.claim, memberId: 'stranger' });
    for (const generationIdOrMemberEpoch of [1, 2, 3, 4]) {
      for (const index of [0, 1]) {
        await producer.commitOffsets({
          ...a.claim,
          generationIdOrMemberEpoch,
          topics: offsetsOf(stage.topic, 1n, [index]),
        });
      }
    }
  },
});
