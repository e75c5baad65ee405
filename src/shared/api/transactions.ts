export interface TransactionList {
  /** Oldest first. */
  transactions: OpenTransaction[];
  total: number;
  /** Partitions of `__transaction_state` that no broker serves now. */
  unavailablePartitions: number[];
}

export interface OpenTransaction {
  /** Null when no coordinator that is up knows the producer. */
  transactionalId: string | null;
  producerId: bigint;
  producerEpoch: number;
  /**
   * The first three are Kafka's. A `Hanging` one is open in a log while its coordinator has no such
   * transaction, so that only an admin can end it. It is `Unknown` while a coordinator is unavailable.
   */
  state: 'Ongoing' | 'PrepareCommit' | 'PrepareAbort' | 'Hanging' | 'Unknown';
  startedAtMs: number;
  /** It is aborted this long after it started. Null without a coordinator. */
  timeoutMs: number | null;
  coordinator: number | null;
  partitions: TransactionPartition[];
}

export interface TransactionPartition {
  topic: string;
  partition: number;
  /** Its first record here. Null if it has written none, or its marker is written. */
  firstOffset: bigint | null;
  /**
   * If it is the oldest one open here, `read_committed` consumers wait at `firstOffset`, and this many
   * offsets lie between there and the high watermark. Otherwise null.
   */
  offsetsHeldBack: bigint | null;
}
