import { expect } from 'vitest';
import type { Draft } from '../../../../src/main/protocol/api-codec.ts';
import { ErrorCode } from '../../../../src/main/protocol/error-code.ts';
import {
  AddOffsetsToTxnApi,
  type AddOffsetsToTxnRequest,
} from '../../../../src/main/protocol/generated/add-offsets-to-txn.ts';
import { AddPartitionsToTxnApi } from '../../../../src/main/protocol/generated/add-partitions-to-txn.ts';
import { DescribeTransactionsApi } from '../../../../src/main/protocol/generated/describe-transactions.ts';
import { EndTxnApi } from '../../../../src/main/protocol/generated/end-txn.ts';
import {
  InitProducerIdApi,
  type InitProducerIdRequest,
} from '../../../../src/main/protocol/generated/init-producer-id.ts';
import { ProduceApi } from '../../../../src/main/protocol/generated/produce.ts';
import {
  TxnOffsetCommitApi,
  type TxnOffsetCommitRequest,
} from '../../../../src/main/protocol/generated/txn-offset-commit.ts';
import { batch, type BatchSpec } from '../batch.ts';
import { type Stage, TIMEOUT_MS } from '../stage.ts';
import { PATIENT_MS } from './classic-member.ts';
import { offsetsOf } from './group-calls.ts';

const TRANSACTIONAL = 0x10;

type Claim = Partial<Producer['claim']>;

/** A transactional producer. It remembers its id, its epoch and its sequences. */
export class Producer {
  producerId = -1n;
  producerEpoch = -1;
  private readonly sequences = new Map<number, number>();

  constructor(
    private readonly stage: Stage,
    readonly transactionalId = stage.topic,
  ) {}

  get claim() {
    const { transactionalId, producerId, producerEpoch } = this;
    return { transactionalId, producerId, producerEpoch };
  }

  /** Asks again while Kafka aborts the transaction that was open, as clients do. */
  async init(request: Draft<InitProducerIdRequest> = {}) {
    const { stage, transactionalId } = this;
    const whole = { transactionalId, transactionTimeoutMs: PATIENT_MS, ...request };
    const reply = await stage.until(async () => {
      const attempt = await stage.client.request(
        InitProducerIdApi,
        stage.versionOf(InitProducerIdApi),
        whole,
      );
      expect(attempt.errorCode).not.toBe(ErrorCode.CONCURRENT_TRANSACTIONS);
      return attempt;
    });
    stage.note(InitProducerIdApi.name, { ...reply, keepsId: reply.producerId === this.producerId });
    if (reply.errorCode !== ErrorCode.NONE) return;
    this.producerId = reply.producerId;
    this.producerEpoch = reply.producerEpoch;
    this.sequences.clear();
  }

  add(partitions = [0], claim: Claim = {}, topics = [{ name: this.stage.topic, partitions }]) {
    const { transactionalId, producerId, producerEpoch } = { ...this.claim, ...claim };
    return this.stage.call(AddPartitionsToTxnApi, {
      v3AndBelowTransactionalId: transactionalId,
      v3AndBelowProducerId: producerId,
      v3AndBelowProducerEpoch: producerEpoch,
      v3AndBelowTopics: topics,
    });
  }

  async send(spec: BatchSpec & Claim = {}, index = 0) {
    const { stage, sequences } = this;
    const baseSequence = sequences.get(index) ?? 0;
    const whole = { ...this.claim, attributes: TRANSACTIONAL, baseSequence, ...spec };
    const { responses } = await stage.call(ProduceApi, {
      transactionalId: whole.transactionalId,
      acks: -1,
      timeoutMs: TIMEOUT_MS,
      topicData: [{ name: stage.topic, partitionData: [{ index, records: batch(whole) }] }],
    });
    if (responses[0]!.partitionResponses[0]!.errorCode !== ErrorCode.NONE) return;
    sequences.set(index, whole.baseSequence + (spec.records?.length ?? 1));
  }

  addOffsets(request: Draft<AddOffsetsToTxnRequest> = {}) {
    return this.stage.call(AddOffsetsToTxnApi, { ...this.claim, groupId: this.stage.topic, ...request });
  }

  commitOffsets(request: Draft<TxnOffsetCommitRequest> = {}) {
    const { topic } = this.stage;
    return this.stage.call(TxnOffsetCommitApi, {
      ...this.claim,
      groupId: topic,
      topics: offsetsOf(topic, 7n),
      ...request,
    });
  }

  /** Resolves once the markers are written. */
  async end(committed: boolean, claim: Claim = {}) {
    await this.stage.call(EndTxnApi, { ...this.claim, committed, ...claim });
    await this.untilState(/^(?!Prepare)/);
  }

  /** A whole transaction in partition 0. */
  async transact(committed: boolean, spec: BatchSpec = {}) {
    await this.add();
    await this.send(spec);
    await this.end(committed);
  }

  describe() {
    return this.stage.call(DescribeTransactionsApi, { transactionalIds: [this.transactionalId] });
  }

  async untilState(state: RegExp) {
    await this.stage.until(async () => {
      const reply = await this.stage.peek(DescribeTransactionsApi, {
        transactionalIds: [this.transactionalId],
      });
      expect(reply.transactionStates[0]!.transactionState).toMatch(state);
    });
  }

  /** Claims that are not its own, each in one way. */
  impostors(): Claim[] {
    return [
      { transactionalId: '' },
      { transactionalId: `${this.transactionalId}.unknown` },
      { producerId: this.producerId + 1_000_000n },
      { producerEpoch: this.producerEpoch - 1 },
      { producerEpoch: this.producerEpoch + 1 },
    ];
  }
}

/** At epoch 1, so that there is an older one, with a topic of two partitions. */
export async function readyProducer(stage: Stage, settings: Record<string, string> = {}) {
  await stage.createTopic(2, settings);
  const producer = new Producer(stage);
  await producer.init();
  await producer.init();
  return producer;
}

/** With one record in partition 0. */
export async function openTransaction(stage: Stage) {
  const producer = await readyProducer(stage);
  await producer.add();
  await producer.send();
  return producer;
}

export async function otherProducer(stage: Stage) {
  const producer = new Producer(stage, `${stage.topic}.other`);
  await producer.init();
  return producer;
}
