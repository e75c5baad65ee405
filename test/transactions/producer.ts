import { AddOffsetsToTxnApi } from '../../src/main/protocol/generated/add-offsets-to-txn.ts';
import { AddPartitionsToTxnApi } from '../../src/main/protocol/generated/add-partitions-to-txn.ts';
import { EndTxnApi } from '../../src/main/protocol/generated/end-txn.ts';
import { InitProducerIdApi } from '../../src/main/protocol/generated/init-producer-id.ts';
import { ProduceApi } from '../../src/main/protocol/generated/produce.ts';
import { TxnOffsetCommitApi } from '../../src/main/protocol/generated/txn-offset-commit.ts';
import { batchOf } from '../support/batches.ts';
import { codeOf, type CoordinatedCluster, GROUP } from '../support/group-calls.ts';
import { fetchFrom, produceRequest } from '../support/kafka-calls.ts';

export const ID = 'x';
export const TIMEOUT_MS = 60_000;

function leaderOf({ control, connect }: CoordinatedCluster, partition: number) {
  return connect(control.partitions({ topic: 't', start: partition, limit: 1 })[0]!.leader!);
}

/** What a `read_committed` consumer of a partition of `t` is told. */
export async function stableView(cluster: CoordinatedCluster, partition: number) {
  const reply = await fetchFrom(
    await leaderOf(cluster, partition),
    't',
    { partition },
    { isolationLevel: 1 },
  );
  return {
    stable: reply.lastStableOffset,
    aborted: reply.abortedTransactions?.map(({ firstOffset }) => firstOffset),
  };
}

/** A transactional producer that takes one step at a time. Each step gives the name of its error code. */
export class Producer {
  claim = { transactionalId: ID, producerId: -1n, producerEpoch: -1 };
  private readonly sequences = new Map<number, number>();

  constructor(private readonly cluster: CoordinatedCluster) {}

  private coordinator() {
    return this.cluster.connectTo(ID, 1);
  }

  async init(transactionTimeoutMs = TIMEOUT_MS) {
    const reply = await (
      await this.coordinator()
    ).request(InitProducerIdApi, 5, { ...this.claim, transactionTimeoutMs });
    if (reply.errorCode) return codeOf(reply);
    this.claim = { transactionalId: ID, producerId: reply.producerId, producerEpoch: reply.producerEpoch };
    this.sequences.clear();
    return codeOf(reply);
  }

  async add(...partitions: number[]) {
    const reply = await (
      await this.coordinator()
    ).request(AddPartitionsToTxnApi, 3, {
      v3AndBelowTransactionalId: ID,
      v3AndBelowProducerId: this.claim.producerId,
      v3AndBelowProducerEpoch: this.claim.producerEpoch,
      v3AndBelowTopics: [{ name: 't', partitions }],
    });
    return codeOf({
      errorCode: reply.resultsByTopicV3AndBelow[0]!.resultsByPartition[0]!.partitionErrorCode,
    });
  }

  async send(partition: number) {
    const baseSequence = this.sequences.get(partition) ?? 0;
    const producer = { id: this.claim.producerId, epoch: this.claim.producerEpoch, baseSequence };
    const request = produceRequest('t', batchOf(['v'], { producer, transactional: true }).bytes, {
      partition,
    });
    const leader = await leaderOf(this.cluster, partition);
    const { responses } = await leader.request(ProduceApi, 11, { ...request, transactionalId: ID });
    const answer = responses[0]!.partitionResponses[0]!;
    if (!answer.errorCode) this.sequences.set(partition, baseSequence + 1);
    return codeOf(answer);
  }

  async addOffsets() {
    await this.cluster.coordinatorOf();
    return codeOf(
      await (await this.coordinator()).request(AddOffsetsToTxnApi, 4, { ...this.claim, groupId: GROUP }),
    );
  }

  async commitOffset(committedOffset: bigint) {
    const request = {
      ...this.claim,
      groupId: GROUP,
      topics: [{ name: 't', partitions: [{ committedOffset }] }],
    };
    const { topics } = await (await this.cluster.connectTo()).request(TxnOffsetCommitApi, 4, request);
    return codeOf(topics[0]!.partitions[0]!);
  }

  async end(committed: boolean) {
    return codeOf(await (await this.coordinator()).request(EndTxnApi, 4, { ...this.claim, committed }));
  }
}

/** With one record in each of these partitions. */
export async function openTransaction(cluster: CoordinatedCluster, ...partitions: number[]) {
  const producer = new Producer(cluster);
  await producer.init();
  await producer.add(...partitions);
  for (const partition of partitions) await producer.send(partition);
  return producer;
}
