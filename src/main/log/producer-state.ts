import type { ProducerEntry } from '../format/producer-snapshot.ts';
import type { BatchHeader } from '../format/record-batch.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { Refusal } from '../protocol/refusal.ts';

/** An idempotent producer has at most this many batches in flight to a partition. */
const REMEMBERED_BATCHES = 5;
const SEQUENCE_RANGE = 2 ** 31;

/** The latest batches of each idempotent producer, which tell a retry from new data. */
export class ProducerState {
  /** Oldest first, and all of the producer's latest epoch. */
  private readonly batches = new Map<bigint, ProducerEntry[]>();

  constructor(entries: readonly ProducerEntry[] = []) {
    for (const entry of entries) this.remember(entry);
  }

  /** The batch already in the log if this one repeats it, or null if it may be appended. */
  check(header: BatchHeader): ProducerEntry | null {
    const { producerId, producerEpoch, baseSequence } = header;
    if (producerId < 0n) return null;
    const batches = this.batches.get(producerId) ?? [];
    const last = batches.at(-1);
    // An unknown producer may start anywhere, as its earlier batches may have been deleted.
    if (!last) return null;
    if (producerEpoch < last.producerEpoch) {
      throw new Refusal(
        ErrorCode.INVALID_PRODUCER_EPOCH,
        `Producer ${producerId} sent epoch ${producerEpoch}, but has since used epoch ${last.producerEpoch}.`,
      );
    }
    const continues = last.producerEpoch === producerEpoch;
    const expected = continues ? (last.lastSequence + 1) % SEQUENCE_RANGE : 0;
    if (baseSequence === expected) return null;
    const lastSequence = lastSequenceOf(header);
    const original = batches.find(
      (batch) =>
        continues && batch.lastSequence === lastSequence && batch.offsetDelta === header.lastOffsetDelta,
    );
    if (original) return original;
    throw new Refusal(
      ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER,
      `Producer ${producerId} sent sequence ${baseSequence} where ${expected} was due.`,
    );
  }

  knows(producerId: bigint): boolean {
    return this.batches.has(producerId);
  }

  apply(header: BatchHeader): void {
    if (header.producerId < 0n) return;
    this.remember({
      producerId: header.producerId,
      producerEpoch: header.producerEpoch,
      lastSequence: lastSequenceOf(header),
      lastOffset: header.lastOffset,
      offsetDelta: header.lastOffsetDelta,
      timestamp: header.maxTimestamp,
    });
  }

  /** Forgets the producers whose last batch is older than `timestamp`. */
  expireBefore(timestamp: bigint): void {
    for (const [producerId, batches] of this.batches) {
      if ((batches.at(-1)?.timestamp ?? 0n) < timestamp) this.batches.delete(producerId);
    }
  }

  /**
   * Kafka's snapshots hold only a producer's last batch, so after a restart it can take a retry
   * for a gap. Ours hold all five, oldest first; Kafka reads such a file and keeps the last.
   */
  entries(): ProducerEntry[] {
    return [...this.batches.values()].flat();
  }

  private remember(entry: ProducerEntry): void {
    const batches = this.batches.get(entry.producerId);
    if (batches?.[0]?.producerEpoch !== entry.producerEpoch) this.batches.set(entry.producerId, [entry]);
    else if (batches.push(entry) > REMEMBERED_BATCHES) batches.shift();
  }
}

function lastSequenceOf(header: BatchHeader): number {
  return (header.baseSequence + header.lastOffsetDelta) % SEQUENCE_RANGE;
}
