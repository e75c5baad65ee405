import { type RawRecord, RecordSchema } from '../coordinator/record-schema.ts';
import type { ReplayedState } from '../coordinator/state-log.ts';
import { indexesByTopic, partitionFolderName, type TopicPartition } from '../format/partition-folder-name.ts';
import type { StoredRecord } from '../format/records.ts';
import { TransactionLogKeyCodec } from '../protocol/generated/transaction-log-key.ts';
import { TransactionLogValueCodec } from '../protocol/generated/transaction-log-value.ts';

/** By their number in the log. We never write the last two. */
export const TRANSACTION_STATES = [
  'Empty',
  'Ongoing',
  'PrepareCommit',
  'PrepareAbort',
  'CompleteCommit',
  'CompleteAbort',
  'Dead',
  'PrepareEpochFence',
] as const;

export type TransactionState = (typeof TRANSACTION_STATES)[number];

/** A transactional id's producer, and its latest transaction. */
export interface Transaction {
  readonly id: string;
  readonly producerId: bigint;
  readonly producerEpoch: number;
  readonly timeoutMs: number;
  readonly state: TransactionState;
  readonly partitions: readonly TopicPartition[];
  /** -1 before its first. */
  readonly startedAtMs: number;
  readonly updatedAtMs: number;
}

const transactionRecord = new RecordSchema(0, TransactionLogKeyCodec, TransactionLogValueCodec, 0);

/** What one partition of `__transaction_state` says. */
export class TransactionStore implements ReplayedState {
  readonly transactions = new Map<string, Transaction>();
  /** By id and partition name, the offset of the record that first listed the partition. */
  private readonly enrolments = new Map<string, Map<string, bigint>>();

  apply(record: StoredRecord): void {
    const decoded = transactionRecord.decode(record);
    if (!decoded) return;
    const { transactionalId: id } = decoded.key;
    const { value } = decoded;
    const state = value && TRANSACTION_STATES[value.transactionStatus];
    const before = this.enrolments.get(id);
    this.enrolments.delete(id);
    if (!value || !state || state === 'Dead') return void this.transactions.delete(id);

    const partitions = (value.transactionPartitions ?? []).flatMap(({ topic, partitionIds }) =>
      partitionIds.map((partition) => ({ topic, partition })),
    );
    this.transactions.set(id, {
      id,
      producerId: value.producerId,
      producerEpoch: value.producerEpoch,
      timeoutMs: value.transactionTimeoutMs,
      state,
      partitions,
      startedAtMs: Number(value.transactionStartTimestampMs),
      updatedAtMs: Number(value.transactionLastUpdateTimestampMs),
    });
    if (!isOpen(state)) return;
    const names = partitions.map(partitionFolderName);
    this.enrolments.set(id, new Map(names.map((name) => [name, before?.get(name) ?? record.offset])));
  }

  /** Those whose markers are not all written. */
  open(): Transaction[] {
    return [...this.enrolments.keys()].flatMap((id) => this.transactions.get(id) ?? []);
  }

  enrolledAt(id: string, partition: TopicPartition): bigint | undefined {
    return this.enrolments.get(id)?.get(partitionFolderName(partition));
  }
}

export function isOpen(state: TransactionState): boolean {
  return state === 'Ongoing' || isEnding(state);
}

/** Its outcome is decided, and its markers are on their way. */
export function isEnding(state: TransactionState): boolean {
  return state === 'PrepareCommit' || state === 'PrepareAbort';
}

export function toRecord(transaction: Transaction): RawRecord {
  const { id, state, partitions } = transaction;
  return transactionRecord.encode(
    { transactionalId: id },
    {
      producerId: transaction.producerId,
      producerEpoch: transaction.producerEpoch,
      transactionTimeoutMs: transaction.timeoutMs,
      transactionStatus: TRANSACTION_STATES.indexOf(state),
      transactionPartitions:
        state === 'Empty'
          ? null
          : [...indexesByTopic(partitions)].map(([topic, partitionIds]) => ({ topic, partitionIds })),
      transactionStartTimestampMs: BigInt(transaction.startedAtMs),
      transactionLastUpdateTimestampMs: BigInt(transaction.updatedAtMs),
    },
  );
}

export function toTombstone({ id }: Transaction): RawRecord {
  return transactionRecord.encode({ transactionalId: id }, null);
}
