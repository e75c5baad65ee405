import { ErrorCode } from '../../../src/main/protocol/error-code.ts';
import { AddOffsetsToTxnApi } from '../../../src/main/protocol/generated/add-offsets-to-txn.ts';
import { AddPartitionsToTxnApi } from '../../../src/main/protocol/generated/add-partitions-to-txn.ts';
import { EndTxnApi } from '../../../src/main/protocol/generated/end-txn.ts';
import { InitProducerIdApi } from '../../../src/main/protocol/generated/init-producer-id.ts';
import { TxnOffsetCommitApi } from '../../../src/main/protocol/generated/txn-offset-commit.ts';
import type { Outcome } from './entries.ts';
import type { Ledger } from './ledger.ts';
import { commitTopics, LEFT_BEHIND, type Member } from './member.ts';
import { type NewRecord, produceCall } from './produce.ts';
import type { Program } from './program.ts';
import { type Attempt, placeOf } from './transaction-history.ts';

const TRANSACTION_TIMEOUT_MS = 2500;

const FENCED = [
  ErrorCode.PRODUCER_FENCED,
  ErrorCode.INVALID_PRODUCER_EPOCH,
  ErrorCode.INVALID_PRODUCER_ID_MAPPING,
];
const NO_PRODUCER = { producerId: -1n, producerEpoch: -1 };

export interface Plan {
  /** Each value gets the transaction's label in front. */
  writes: { partition: Ledger; records: NewRecord[] }[];
  offset?: { partition: Ledger; position: number; group: string; member?: Member };
  outcome: Outcome;
}

/** Once fenced it starts over, as a restarted application would. */
export class TransactionalProducer {
  /** The latest. */
  attempt: Attempt | undefined;
  private identity = NO_PRODUCER;
  private needsEpoch = true;
  private readonly sequences = new Map<Ledger, number>();

  constructor(
    private readonly program: Program,
    private readonly transactionalId: string,
  ) {}

  /** Fences whoever had the id, and ends its transaction. */
  async prepare() {
    const { program, transactionalId } = this;
    while (this.needsEpoch) {
      const { code, producerId, producerEpoch } = await program.insist({
        api: InitProducerIdApi,
        version: 4,
        to: { transactionalId },
        request: () => ({ ...this.claim, transactionTimeoutMs: TRANSACTION_TIMEOUT_MS }),
        expects: this.identity === NO_PRODUCER ? [] : FENCED,
      });
      this.identity = code ? NO_PRODUCER : { producerId, producerEpoch };
      if (code) continue;
      program.note(`is producer ${producerId} at epoch ${producerEpoch}`);
      const { epochs } = program.stage.transactions;
      epochs.set(producerId, Math.max(producerEpoch, epochs.get(producerId) ?? 0));
      this.needsEpoch = false;
      this.sequences.clear();
    }
  }

  /** Null if the producer does not learn the outcome. */
  async transact({ writes, offset, outcome }: Plan) {
    const { stage } = this.program;
    await this.prepare();
    const attempt = (this.attempt = stage.transactions.begin(stage.unique('transaction-')));
    this.program.note(`begins ${attempt.label}`);
    for (const { partition, records } of writes) {
      if (!(await this.send(attempt, partition, records))) return null;
    }
    const label = offset && (await this.sendOffset(attempt, offset));
    if (this.needsEpoch) return null;
    // Asks what the partition's next owner would ask now.
    if (label && stage.world.random.chance(0.15)) await offset?.member?.fetchPosition(offset.partition);
    await this.end(attempt, label === null ? 'abort' : outcome);
    if (offset && label && attempt.told === 'commit') {
      stage.commits.acknowledge(offset.group, offset.partition, label);
    }
    return attempt.told;
  }

  private get claim() {
    return { transactionalId: this.transactionalId, ...this.identity };
  }

  private async send(attempt: Attempt, partition: Ledger, unlabelled: NewRecord[]) {
    const { program, transactionalId } = this;
    const { producerId: id, producerEpoch: epoch } = this.identity;
    const added = await program.insist({
      api: AddPartitionsToTxnApi,
      version: 3,
      to: { transactionalId },
      request: () => ({
        v3AndBelowTransactionalId: transactionalId,
        v3AndBelowProducerId: id,
        v3AndBelowProducerEpoch: epoch,
        v3AndBelowTopics: [{ name: partition.topic, partitions: [partition.index] }],
      }),
      codeOf: (response) => response.resultsByTopicV3AndBelow[0]!.resultsByPartition[0]!.partitionErrorCode,
      expects: FENCED,
    });
    if (!this.accept(added)) return false;

    const records = unlabelled.map(({ key, value }) => ({
      key,
      value: value && `${attempt.label} ${value}`,
    }));
    const baseSequence = this.sequences.get(partition) ?? 0;
    this.sequences.set(partition, baseSequence + records.length);
    attempt.writes.push(...records.flatMap(({ value }) => (value ? placeOf(partition, value) : [])));
    const producer = { transactionalId, id, epoch, baseSequence };
    const call = { ...produceCall(program.stage, partition, records, producer), expects: FENCED };
    const { isStormy, world } = program.stage;
    // One that gives up on a batch cannot know its next sequence, and aborts by asking for a new epoch.
    return this.accept(
      await (isStormy && world.random.chance(0.2) ? program.ask(call) : program.insist(call)),
    );
  }

  /** Returns the commit's label, or null if it was refused. */
  private async sendOffset(
    attempt: Attempt,
    { partition, position, group, member }: NonNullable<Plan['offset']>,
  ) {
    const { program, transactionalId } = this;
    const added = await program.insist({
      api: AddOffsetsToTxnApi,
      version: 3,
      to: { transactionalId },
      request: () => ({ ...this.claim, groupId: group }),
      expects: FENCED,
    });
    if (!this.accept(added)) return null;
    let label = '';
    const { code } = await program.insist({
      api: TxnOffsetCommitApi,
      version: 3,
      to: { group },
      request: () => {
        label = `${attempt.label} ${program.stage.unique('commit-')}`;
        member?.group.expectCommit(member, partition, label);
        return {
          ...this.claim,
          groupId: group,
          ...member?.claim,
          topics: commitTopics(partition, position, label),
        };
      },
      codeOf: ({ topics }) => topics[0]!.partitions[0]!.errorCode,
      expects: [...FENCED, ...LEFT_BEHIND],
    });
    if (LEFT_BEHIND.some((other) => other === code) || !this.accept({ code })) return null;
    attempt.writes.push(placeOf({ name: `the offsets of ${partition.name}` }, label));
    return label;
  }

  private async end(attempt: Attempt, outcome: Outcome) {
    const { program, transactionalId, identity } = this;
    const { transactions, world } = program.stage;
    let requests = 0;
    const answer = await program.insist({
      api: EndTxnApi,
      version: 3,
      to: { transactionalId },
      request: () => {
        requests++;
        attempt.mayCommit ||=
          outcome === 'commit' && transactions.epochs.get(identity.producerId) === identity.producerEpoch;
        return { ...this.claim, committed: outcome === 'commit' };
      },
      expects: FENCED,
    });
    // After a lost reply, being fenced says nothing of what the first request did.
    if (this.accept(answer)) attempt.told = outcome;
    else if (requests === 1) attempt.told = 'abort';
    program.note(`is told of ${attempt.label}: ${attempt.told ?? 'nothing'}`);
    if (attempt.told) {
      world.journal.count(attempt.told === 'commit' ? 'committed transactions' : 'aborted transactions');
    }
  }

  private accept(answer: { code: number } | null) {
    if (answer?.code === ErrorCode.NONE) return true;
    this.needsEpoch = true;
    if (!answer) return false;
    this.program.stage.world.journal.count('fenced producers');
    this.identity = NO_PRODUCER;
    return false;
  }
}
