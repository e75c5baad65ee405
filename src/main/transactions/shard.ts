import type { CoordinatorHost } from '../coordinator/coordinator.ts';
import { quote } from '../coordinator/quote.ts';
import type { StateLog } from '../coordinator/state-log.ts';
import { partitionFolderName, type TopicPartition } from '../format/partition-folder-name.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { Finisher } from './finisher.ts';
import { fenced, stillEnding, unknownProducer } from './refusals.ts';
import {
  isEnding,
  isOpen,
  toRecord,
  toTombstone,
  type Transaction,
  type TransactionStore,
} from './transaction-store.ts';

export interface Producer {
  producerId: bigint;
  producerEpoch: number;
}

/** Who a request says it is from. */
export interface Claim extends Producer {
  transactionalId: string;
}

const MAX_TRANSACTIONAL_IDS = 100_000;
/** Epochs are 16 bits, and the last is kept for fencing the one before it. */
const LAST_GIVEN_EPOCH = 0x7ffe;

/**
 * The transactional ids of one partition of `__transaction_state`.
 *
 *   Empty → Ongoing → PrepareCommit or PrepareAbort → CompleteCommit or CompleteAbort → Ongoing → …
 */
export class TransactionShard {
  /** By id, the producer that may still claim the current epoch: it asked for it, or its transaction timed out. */
  private readonly renewedBy = new Map<string, Producer>();

  constructor(
    private readonly host: CoordinatorHost,
    readonly log: StateLog<TransactionStore>,
    private readonly finisher: Finisher,
  ) {
    for (const transaction of log.state.open()) if (isEnding(transaction.state)) finisher.start(transaction);
  }

  find(id: string): Transaction | undefined {
    return this.log.state.transactions.get(id);
  }

  /** Gives the id to a new producer, or a new epoch to the producer that has it, and fences what came before. */
  async initProducer(id: string, timeoutMs: number, caller: Producer | null): Promise<Producer> {
    const before = this.find(id);
    if (before && caller && !isSame(before, caller) && !isSame(this.renewedBy.get(id), caller)) {
      throw fenced(id);
    }
    if (before?.state === 'Ongoing') {
      if (caller && !isSame(before, caller)) throw fenced(id);
      this.abort(
        before,
        caller ? 'its producer asked for a new epoch' : 'a new producer started with its id',
      );
      if (caller) this.renewedBy.set(id, caller);
    }
    await this.finisher.whenDone(id);
    const producer = this.renew(id, timeoutMs, caller);
    await Promise.all([this.log.committed(), this.host.controller.producerIdsSynced()]);
    return producer;
  }

  /** Begins a transaction, if none is open. */
  async addPartitions(claim: Claim, partitions: readonly TopicPartition[]): Promise<void> {
    await this.finisher.whenDone(claim.transactionalId);
    const transaction = this.requireOwn(claim);
    const { id, state } = transaction;
    if (isEnding(state)) throw stillEnding(id);
    const added = partitions.filter((partition) => this.log.state.enrolledAt(id, partition) === undefined);
    if (state !== 'Ongoing' || added.length > 0) {
      const unique = new Map(added.map((partition) => [partitionFolderName(partition), partition]));
      this.write({
        ...transaction,
        state: 'Ongoing',
        partitions: [...transaction.partitions, ...unique.values()],
        startedAtMs: state === 'Ongoing' ? transaction.startedAtMs : this.host.system.clock.nowMs(),
      });
    }
    await this.log.committed();
  }

  /** Resolves once the outcome is certain. The markers follow. */
  async end(claim: Claim, commit: boolean): Promise<void> {
    const decided = commit ? 'PrepareCommit' : 'PrepareAbort';
    if (this.requireOwn(claim).state === decided) await this.finisher.whenDone(claim.transactionalId);
    const transaction = this.requireOwn(claim);
    const { id, state } = transaction;
    if (state === decided) throw stillEnding(id);
    if (state === 'Ongoing') this.finisher.start(this.write({ ...transaction, state: decided }));
    else if (state !== (commit ? 'CompleteCommit' : 'CompleteAbort')) {
      const verb = commit ? 'commit' : 'abort';
      throw new Refusal(ErrorCode.INVALID_TXN_STATE, `${quote(id)} cannot ${verb}: its state is ${state}.`);
    }
    await this.log.committed();
  }

  /** Refuses a write that no marker would follow, since it would hold consumers back for ever. */
  checkEnrolled(claim: Claim, partition: TopicPartition): void {
    const { id, state } = this.requireOwn(claim);
    if (isEnding(state)) throw stillEnding(id);
    const enrolledAt = this.log.state.enrolledAt(id, partition);
    const name = partitionFolderName(partition);
    if (enrolledAt === undefined) {
      throw new Refusal(
        ErrorCode.TRANSACTION_ABORTABLE,
        `${name} is not in an open transaction of ${quote(id)}.`,
      );
    }
    if (enrolledAt < this.log.leader.replica.highWatermark) return;
    throw new Refusal(ErrorCode.COORDINATOR_NOT_AVAILABLE, `The addition of ${name} is not yet replicated.`);
  }

  /** Aborts under a higher epoch, which fences the producer. `cause` completes "… because". */
  abort(transaction: Transaction, cause: string): void {
    const { id, producerEpoch } = transaction;
    this.finisher.start(
      this.write({ ...transaction, state: 'PrepareAbort', producerEpoch: producerEpoch + 1 }),
    );
    this.renewedBy.delete(id);
    const text = `The transaction of ${quote(id)} was aborted because ${cause}.`;
    this.host.report({ kind: 'transaction', severity: 'warning', brokers: [this.host.brokerId], text });
  }

  /** Resolves once the decision is safe, and its markers are written unless a partition is out of reach. */
  async whenEnded(id: string): Promise<void> {
    await this.log.committed();
    await this.finisher.whenDone(id);
  }

  abortOverdue(): void {
    const nowMs = this.host.system.clock.nowMs();
    for (const transaction of this.log.state.open()) {
      const { state, startedAtMs, timeoutMs } = transaction;
      if (state !== 'Ongoing' || nowMs <= startedAtMs + timeoutMs) continue;
      this.abort(transaction, `it was open for longer than its transaction.timeout.ms of ${timeoutMs}`);
      this.renewedBy.set(transaction.id, transaction);
    }
  }

  expireIdle(): void {
    const { system, settings } = this.host;
    const cutoffMs = system.clock.nowMs() - settings.number('transactional.id.expiration.ms');
    // A restored id is no older than its restore.
    if (this.log.leader.replica.log.restored.atMs > cutoffMs) return;
    const idle = [...this.log.state.transactions.values()].filter(
      ({ state, updatedAtMs }) => !isOpen(state) && updatedAtMs <= cutoffMs,
    );
    this.log.appendInParts(idle.map(toTombstone));
    for (const { id } of idle) this.renewedBy.delete(id);
  }

  /** After a restore. What the snapshot caught open has no producer that could finish it. */
  async abortRestored(): Promise<void> {
    const open = this.log.state.open();
    for (const transaction of open) {
      if (transaction.state !== 'Ongoing') continue;
      // Under the same epoch, since the producer may still be running and have ended it long ago.
      this.finisher.start(this.write({ ...transaction, state: 'PrepareAbort' }));
    }
    await Promise.all(open.map(({ id }) => this.whenEnded(id)));
  }

  /** After a restore, gives an id back to the producer that had it just before. One whose transaction was lost is fenced. */
  readmit(before: Transaction): void {
    const known = this.find(before.id);
    const wasCut = before.state === 'Ongoing';
    if (known && (isOpen(known.state) || (isSame(known, before) && !wasCut))) return;
    const producerEpoch = before.producerEpoch + (wasCut ? 1 : 0);
    this.write({ ...before, producerEpoch, state: 'Empty', partitions: [], startedAtMs: -1 });
    if (wasCut) this.renewedBy.set(before.id, before);
  }

  private renew(id: string, timeoutMs: number, caller: Producer | null): Producer {
    const known = this.find(id);
    if (known && isOpen(known.state)) throw stillEnding(id);
    const isCatchingUp = known && caller && !isSame(known, caller);
    if (isCatchingUp && !isSame(this.renewedBy.get(id), caller)) throw fenced(id);
    if (isCatchingUp && known.state === 'Empty') return known;
    if (!known && this.log.state.transactions.size >= MAX_TRANSACTIONAL_IDS) {
      throw new Refusal(
        ErrorCode.POLICY_VIOLATION,
        `${this.log.leader.replica.name} holds ${MAX_TRANSACTIONAL_IDS} transactional ids, which is the limit. ` +
          'Reuse ids, or lower transactional.id.expiration.ms.',
      );
    }
    // The abort of its transaction has raised the epoch already.
    const producerEpoch = (known?.producerEpoch ?? 0) + (isCatchingUp ? 0 : 1);
    const producer =
      known && producerEpoch <= LAST_GIVEN_EPOCH
        ? { producerId: known.producerId, producerEpoch }
        : { producerId: this.allocateProducerId(), producerEpoch: 0 };
    this.write({ ...producer, id, timeoutMs, state: 'Empty', partitions: [], startedAtMs: -1 });
    if (caller) this.renewedBy.set(id, caller);
    else this.renewedBy.delete(id);
    return producer;
  }

  private allocateProducerId(): bigint {
    try {
      return this.host.controller.allocateProducerId();
    } catch (error) {
      throw error instanceof Refusal
        ? new Refusal(ErrorCode.COORDINATOR_NOT_AVAILABLE, error.message)
        : error;
    }
  }

  private requireOwn({ transactionalId: id, producerId, producerEpoch }: Claim): Transaction {
    const transaction = this.find(id);
    if (transaction?.producerId !== producerId) throw unknownProducer(id, producerId);
    if (transaction.producerEpoch !== producerEpoch || producerEpoch > LAST_GIVEN_EPOCH) throw fenced(id);
    return transaction;
  }

  private write(change: Omit<Transaction, 'updatedAtMs'>): Transaction {
    const transaction = { ...change, updatedAtMs: this.host.system.clock.nowMs() };
    this.log.append([toRecord(transaction)]);
    return transaction;
  }
}

function isSame(a: Producer | undefined, b: Producer): boolean {
  return a?.producerId === b.producerId && a.producerEpoch === b.producerEpoch;
}
