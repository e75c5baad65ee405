import type { AbortedTransaction } from '../../shared/api/files.ts';
import type { Marker } from '../format/control-batch.ts';
import type { ProducerEntry } from '../format/producer-snapshot.ts';
import { type BatchHeader, isControl, isTransactional, SEQUENCE_RANGE } from '../format/record-batch.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { Refusal } from '../protocol/refusal.ts';
import { UnstableTransactions } from './unstable-transactions.ts';

/** An idempotent producer has at most this many batches in flight to a partition. */
const REMEMBERED_BATCHES = 5;
const NO_BATCH = { lastSequence: -1, lastOffset: -1n, offsetDelta: 0 };

/** A coordinator writes on a producer's behalf, and numbers nothing. */
export type AppendOrigin = 'client' | 'coordinator';

type ProducerBatch = Pick<ProducerEntry, 'lastSequence' | 'lastOffset' | 'offsetDelta' | 'timestamp'>;

interface Producer {
  epoch: number;
  /** Oldest first, and all of this epoch. */
  batches: ProducerBatch[];
  coordinatorEpoch: number;
  lastTimestamp: bigint;
}

export interface OpenTransaction {
  producerId: bigint;
  producerEpoch: number;
  firstOffset: bigint;
  lastTimestamp: bigint;
  coordinatorEpoch: number;
}

/** Each producer's epoch, its open transaction, and its latest batches, which tell a retry from new data. */
export class ProducerState {
  readonly unstable: UnstableTransactions;
  private readonly producers = new Map<bigint, Producer>();

  constructor(entries: readonly ProducerEntry[] = [], highWatermark = 0n) {
    this.unstable = new UnstableTransactions(highWatermark);
    for (const entry of entries) {
      const producer = this.touch(entry, entry.timestamp);
      producer.coordinatorEpoch = entry.coordinatorEpoch;
      if (entry.lastOffset >= 0n) remember(producer, entry);
    }
    const open = entries
      .filter((entry) => entry.currentTxnFirstOffset >= 0n)
      .sort((a, b) => Number(a.currentTxnFirstOffset - b.currentTxnFirstOffset));
    for (const entry of open) this.unstable.begin(entry.producerId, entry.currentTxnFirstOffset);
  }

  /** The batch already in the log if this one repeats it, or null if it may be appended. */
  check(header: BatchHeader, origin: AppendOrigin, logStartOffset: bigint): ProducerBatch | null {
    const { producerId } = header;
    const producer = this.producers.get(producerId);
    // An unknown producer may start anywhere, as its earlier batches may have been deleted.
    if (!producer) return null;
    refuseStaleEpoch(header, producer);
    // So may one that is known only by a marker, which is all that a new replica may have found to copy.
    const mayHaveBeenDeleted =
      logStartOffset > 0n && producer.batches.length === 0 && producer.epoch === header.producerEpoch;
    const original = origin === 'client' && !mayHaveBeenDeleted ? checkSequence(header, producer) : null;
    if (original || isTransactional(header) || !this.unstable.open.has(producerId)) return original;
    throw new Refusal(
      ErrorCode.INVALID_TXN_STATE,
      `Producer ${producerId} has a transaction open here, and sent a batch that is not part of it.`,
    );
  }

  checkMarker(marker: Marker): void {
    const producer = this.producers.get(marker.producerId);
    if (!producer) return;
    refuseStaleEpoch(marker, producer);
    if (marker.coordinatorEpoch >= producer.coordinatorEpoch) return;
    throw new Refusal(
      ErrorCode.TRANSACTION_COORDINATOR_FENCED,
      `The marker for producer ${marker.producerId} has coordinator epoch ${marker.coordinatorEpoch}, ` +
        `but one has come from epoch ${producer.coordinatorEpoch}.`,
    );
  }

  /**
   * What restored records say of a producer is out of date, or is about another cluster's producer of the same id.
   * librdkafka would never recover from the gap in its sequence, so it starts afresh.
   */
  forgetIfBelow(producerId: bigint, offset: bigint): void {
    if (offset === 0n || this.unstable.open.has(producerId)) return;
    const last = this.producers.get(producerId)?.batches.at(-1) ?? NO_BATCH;
    if (last.lastOffset < offset) this.producers.delete(producerId);
  }

  knowsSequenceOf(producerId: bigint): boolean {
    return Boolean(this.producers.get(producerId)?.batches.length);
  }

  /** Whether a replica that copies the log needs this batch in order to learn its producer's state. */
  restsOn(header: BatchHeader): boolean {
    const producer = this.producers.get(header.producerId);
    if (!producer) return false;
    const last = producer.batches.at(-1);
    return last
      ? last.lastOffset === header.lastOffset
      : isControl(header) && header.producerEpoch === producer.epoch;
  }

  /** What the `.txnindex` must say of a batch. Ask before `apply`. */
  abortedBy({ producerId, lastOffset }: BatchHeader, marker: Marker | null): AbortedTransaction | null {
    const firstOffset = marker && !marker.commit ? this.unstable.open.get(producerId) : undefined;
    if (firstOffset === undefined) return null;
    const lastStableOffset = this.unstable.firstOpenBesides(producerId) ?? lastOffset + 1n;
    return { producerId, firstOffset, lastOffset, lastStableOffset };
  }

  apply(header: BatchHeader, marker: Marker | null): void {
    const { producerId, lastOffset, maxTimestamp: timestamp } = header;
    if (producerId < 0n) return;
    const producer = this.touch(header, timestamp);
    if (marker) {
      producer.coordinatorEpoch = marker.coordinatorEpoch;
      this.unstable.end(producerId, lastOffset);
    } else if (!isControl(header)) {
      const lastSequence = lastSequenceOf(header);
      remember(producer, { lastSequence, lastOffset, offsetDelta: header.lastOffsetDelta, timestamp });
      if (isTransactional(header)) this.unstable.begin(producerId, header.baseOffset);
    }
  }

  /** Oldest first. */
  openTransactions(): OpenTransaction[] {
    return [...this.unstable.open.keys()].flatMap((producerId) => this.openTransactionOf(producerId) ?? []);
  }

  openTransactionOf(producerId: bigint): OpenTransaction | undefined {
    const firstOffset = this.unstable.open.get(producerId);
    const producer = this.producers.get(producerId);
    if (firstOffset === undefined || !producer) return undefined;
    const { epoch: producerEpoch, lastTimestamp, coordinatorEpoch } = producer;
    return { producerId, producerEpoch, firstOffset, lastTimestamp, coordinatorEpoch };
  }

  /** Forgets the producers that last wrote before `timestamp`, unless their transaction is open. */
  expireBefore(timestamp: bigint): void {
    for (const [producerId, { lastTimestamp }] of this.producers) {
      if (lastTimestamp < timestamp && !this.unstable.open.has(producerId)) this.producers.delete(producerId);
    }
  }

  /**
   * Kafka's snapshots hold only a producer's last batch, so after a restart it can take a retry
   * for a gap. Ours hold all five, oldest first; Kafka reads such a file and keeps the last.
   */
  entries(): ProducerEntry[] {
    return [...this.producers].flatMap(([producerId, producer]) => {
      const latest = this.latestOf(producerId, producer);
      return [...producer.batches.slice(0, -1).map((batch) => ({ ...latest, ...batch })), latest];
    });
  }

  /** One entry for each producer. */
  latestEntries(): ProducerEntry[] {
    return [...this.producers].map(([producerId, producer]) => this.latestOf(producerId, producer));
  }

  private latestOf(producerId: bigint, producer: Producer): ProducerEntry {
    return {
      ...(producer.batches.at(-1) ?? NO_BATCH),
      producerId,
      producerEpoch: producer.epoch,
      timestamp: producer.lastTimestamp,
      coordinatorEpoch: producer.coordinatorEpoch,
      currentTxnFirstOffset: this.unstable.open.get(producerId) ?? -1n,
    };
  }

  private touch({ producerId, producerEpoch }: ProducerIdentity, timestamp: bigint): Producer {
    let producer = this.producers.get(producerId);
    if (producer?.epoch !== producerEpoch) {
      const coordinatorEpoch = producer?.coordinatorEpoch ?? -1;
      producer = { epoch: producerEpoch, batches: [], coordinatorEpoch, lastTimestamp: timestamp };
      this.producers.set(producerId, producer);
    }
    producer.lastTimestamp = timestamp;
    return producer;
  }
}

type ProducerIdentity = Pick<BatchHeader, 'producerId' | 'producerEpoch'>;

function remember({ batches }: Producer, batch: ProducerBatch): void {
  const { lastSequence, lastOffset, offsetDelta, timestamp } = batch;
  if (batches.push({ lastSequence, lastOffset, offsetDelta, timestamp }) > REMEMBERED_BATCHES) {
    batches.shift();
  }
}

function refuseStaleEpoch({ producerId, producerEpoch }: ProducerIdentity, { epoch }: Producer): void {
  if (producerEpoch >= epoch) return;
  throw new Refusal(
    ErrorCode.INVALID_PRODUCER_EPOCH,
    `Producer ${producerId} sent epoch ${producerEpoch}, but has since used epoch ${epoch}.`,
  );
}

function checkSequence(header: BatchHeader, producer: Producer): ProducerBatch | null {
  const batches = header.producerEpoch === producer.epoch ? producer.batches : [];
  const expected = ((batches.at(-1) ?? NO_BATCH).lastSequence + 1) % SEQUENCE_RANGE;
  if (header.baseSequence === expected) return null;
  const lastSequence = lastSequenceOf(header);
  const original = batches.find(
    (batch) => batch.lastSequence === lastSequence && batch.offsetDelta === header.lastOffsetDelta,
  );
  if (original) return original;
  throw new Refusal(
    ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER,
    `Producer ${header.producerId} sent sequence ${header.baseSequence} where ${expected} was due.`,
  );
}

function lastSequenceOf({ baseSequence, lastOffsetDelta }: BatchHeader): number {
  return baseSequence < 0 ? -1 : (baseSequence + lastOffsetDelta) % SEQUENCE_RANGE;
}
