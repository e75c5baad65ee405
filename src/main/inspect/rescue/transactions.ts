import type { AbortedTransaction } from '../../../shared/api/files.ts';
import type { DoubtfulTransaction, OffsetRange } from '../../../shared/api/health.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { MAX_INT64 } from '../../../shared/offsets.ts';
import { buildMarker, type Marker } from '../../format/control-batch.ts';
import { transactionIndexLayout } from '../../format/index-entry.ts';
import { formatProducerSnapshot } from '../../format/producer-snapshot.ts';
import { assignOffsets, type Batch, type BatchHeader, isTransactional } from '../../format/record-batch.ts';
import { ProducerState } from '../../log/producer-state.ts';
import type { FoundFile } from '../folders/listing.ts';
import { parseIfSound } from '../whole-file.ts';

const MAX_PRODUCERS = 100_000;
/** An entry further than this past the log's end is itself damaged. */
const MAX_LOST_END = 2n ** 30n;

/**
 * Follows producers and their transactions through a log with holes. A lost marker would join two transactions into
 * one, and let the later outcome decide for both, so the old `.txnindex` is asked what it knew.
 */
export class Transactions {
  hasAny = false;
  private readonly producers = new ProducerState([], MAX_INT64);
  private newcomers = 0;
  /** The source segment's aborts, by their markers' offsets. */
  private witnessed = new Map<bigint, AbortedTransaction>();
  /** Those that no loss has passed yet, last first. */
  private ahead: AbortedTransaction[] = [];
  /** The first offset of the latest loss. Transactions that began below it were under way then. */
  private lostAt = -1n;

  constructor(private readonly doubt: (transaction: DoubtfulTransaction) => void) {}

  consult(transactionIndex: FoundFile | undefined): void {
    this.witnessed = new Map();
    parseIfSound(transactionIndex, (bytes) => {
      const { entryBytes } = transactionIndexLayout;
      for (let at = 0; at + entryBytes <= bytes.length; at += entryBytes) {
        const entry = transactionIndexLayout.read(bytes, at, 0n);
        this.witnessed.set(entry.lastOffset, entry);
      }
    });
    this.ahead = [...this.witnessed.values()].sort((a, b) => Number(b.lastOffset - a.lastOffset));
  }

  /** Yields the abort markers that are known to have been among the lost offsets. Apply each before the next. */
  *lose({ first, last }: OffsetRange, leaderEpoch: number): Generator<Batch> {
    // Losses come in order, so each entry is looked at once.
    for (
      let entry;
      (entry = this.ahead.at(-1)) && entry.lastOffset <= (last ?? first + MAX_LOST_END);
      this.ahead.pop()
    ) {
      const { producerId, firstOffset, lastOffset } = entry;
      if (lastOffset < first) continue;
      const open = this.producers.openTransactionOf(producerId);
      // A later transaction of the producer may lie in the same hole as this one's commit.
      if (!open || firstOffset >= first) continue;
      const { producerEpoch, coordinatorEpoch, lastTimestamp } = open;
      const marker = buildMarker(
        { producerId, producerEpoch, commit: false, coordinatorEpoch: Math.max(0, coordinatorEpoch) },
        lastTimestamp,
      );
      assignOffsets(marker, lastOffset, leaderEpoch);
      yield marker;
    }
    this.lostAt = first;
  }

  /** Returns what the new `.txnindex` must say of the batch. */
  apply(header: BatchHeader, marker: Marker | null): AbortedTransaction | null {
    const { producers } = this;
    const { producerId, lastOffset } = header;
    if (producerId < 0n) return null;
    this.hasAny ||= isTransactional(header);
    let aborted = producers.abortedBy(header, marker);
    const firstOffset = marker ? producers.unstable.open.get(producerId) : undefined;
    if (marker && firstOffset !== undefined && firstOffset < this.lostAt) {
      const known = this.witnessed.get(lastOffset);
      const began =
        known?.producerId === producerId && known.firstOffset <= lastOffset ? known.firstOffset : null;
      if (aborted && began !== null && began > firstOffset) {
        aborted = { ...aborted, firstOffset: began };
        const message =
          `Its commit marker was lost. The new .txnindex keeps it apart from the transaction that aborts at offset ${lastOffset}, ` +
          'but if Kafka rebuilds that index, it counts both as aborted.';
        this.doubt({ producerId, firstOffset, outcome: 'committed', message });
      } else if (marker.commit || began === null) {
        const outcome = marker.commit ? 'committed' : 'aborted';
        const message = `It was under way where batches were lost, and counts as ${outcome} by the marker at offset ${lastOffset}. Some of its records may be missing, or that marker may be a later transaction’s.`;
        this.doubt({ producerId, firstOffset, outcome, message });
      }
    }
    if (!producers.knowsSequenceOf(producerId) && ++this.newcomers > MAX_PRODUCERS / 2) {
      this.forgetOldProducers();
    }
    producers.apply(header, marker);
    return aborted;
  }

  /** Without a snapshot, a broker that had stopped cleanly takes it that no transaction is open. */
  finish(): Buffer {
    for (const { producerId, firstOffset } of this.producers.openTransactions()) {
      const message =
        firstOffset < this.lostAt
          ? 'Its marker may have been lost. Consumers with read_committed wait here until it is ended, for which see kafka-transactions find-hanging.'
          : 'It was open in the source too. Consumers with read_committed wait here until its coordinator ends it.';
      this.doubt({ producerId, firstOffset, outcome: 'open', message });
    }
    return formatProducerSnapshot(this.producers.latestEntries());
  }

  /** Kafka forgets idle producers too. */
  private forgetOldProducers(): void {
    this.newcomers = 0;
    const times = BigInt64Array.from(this.producers.latestEntries(), ({ timestamp }) => timestamp).sort();
    const newestForgotten = times.at(-MAX_PRODUCERS - 1);
    if (newestForgotten !== undefined) this.producers.expireBefore(newestForgotten + 1n);
    if (this.producers.unstable.open.size <= MAX_PRODUCERS) return;
    throw new CordwoodError(
      'refused',
      `A partition has over ${MAX_PRODUCERS} transactions open at once, which is past the limit.`,
    );
  }
}
