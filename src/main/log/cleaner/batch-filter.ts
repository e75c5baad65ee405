import type { RemovedRecords } from '../../../shared/api/cleanup.ts';
import type { AbortedTransaction } from '../../../shared/api/files.ts';
import { lowest, MAX_INT64 } from '../../../shared/offsets.ts';
import { readMarker } from '../../format/control-batch.ts';
import { type Batch, isControl, isTransactional } from '../../format/record-batch.ts';
import type { RecordCursor } from '../../format/record-cursor.ts';
import { deleteHorizonOf, emptyBatch, type RecordPlace, thinBatch } from '../../format/thin-batch.ts';
import { AbortLookup } from '../aborted-transactions.ts';
import type { PartitionLog } from '../partition-log.ts';
import { type NewestOffsets, openCounted } from './newest-offsets.ts';
import type { Pacer } from './pacer.ts';
import { dueAt } from './schedule.ts';

export interface Filtered {
  /** The same object if nothing has changed; null if the batch goes. */
  batch: Batch | null;
  /** For the new `.txnindex`. */
  aborted: AbortedTransaction | null;
}

export interface FilterOptions {
  newest: NewestOffsets;
  nowMs: bigint;
  /** Whether tombstones and markers whose time has come may go. */
  mayExpire: boolean;
  pacer: Pacer;
  /** Counted up as records go. */
  removed: RemovedRecords;
}

/** The second half of a pass: what stays of each batch. It must see them all, in order, from the log's first. */
export class BatchFilter {
  /** When the first of the tombstones and markers that stayed may go. */
  nextHorizon: bigint | null = null;
  private readonly aborts: AbortLookup;
  /** The producers of whose current transaction a batch has stayed. */
  private readonly withData = new Set<bigint>();
  private leaderEpoch = 0;

  constructor(
    private readonly log: PartitionLog,
    private readonly options: FilterOptions,
  ) {
    this.aborts = new AbortLookup(log.segments);
  }

  /** The same object if nothing has changed; null if no record stays. `settle` must follow. */
  remainsOf(batch: Batch): Batch | null {
    return isControl(batch.header) ? this.filterControl(batch) : this.filterData(batch);
  }

  /**
   * An emptied batch leaves its header if it is its producer's last, which holds the sequence; if it begins a
   * leader epoch, which a follower learns from it; or if it ends the pass or the new segment (`isLast`).
   */
  settle(batch: Batch, remains: Batch | null, isLast: boolean): Filtered {
    const { header } = batch;
    const { producerId, lastOffset, partitionLeaderEpoch } = header;
    const beginsEpoch = partitionLeaderEpoch > this.leaderEpoch;
    if (beginsEpoch) this.leaderEpoch = partitionLeaderEpoch;
    const leavesHeader =
      isLast ||
      beginsEpoch ||
      lastOffset + 1n >= this.options.newest.until ||
      this.log.producers.restsOn(header);

    const hasData = isControl(header) && header.recordCount > 0 && this.withData.delete(producerId);
    const kept = remains ?? (leavesHeader ? (header.recordCount === 0 ? batch : emptyBatch(batch)) : null);
    if (kept && isTransactional(header) && !isControl(header)) this.withData.add(producerId);
    // A marker that is not yet in reach stays as it is, and so does its entry.
    const isIndexed = isControl(header) && (hasData || lastOffset >= this.options.newest.until);
    return { batch: kept, aborted: isIndexed ? this.aborts.find(header) : null };
  }

  /** A marker stays while any batch of its transaction does, and then ages as a tombstone. */
  private filterControl(batch: Batch): Batch | null {
    const hasData = this.withData.has(batch.header.producerId);
    if (batch.header.recordCount === 0) return null;
    if (hasData || batch.header.lastOffset >= this.options.newest.until || !readMarker(batch)) return batch;
    if (this.hasExpired(batch)) {
      this.options.removed.markers++;
      return null;
    }
    const cursor = openCounted(batch, this.options.pacer);
    cursor.next();
    return this.rebuild(batch, cursor, [placeOf(cursor)], true);
  }

  private filterData(batch: Batch): Batch | null {
    const { header } = batch;
    const { removed } = this.options;
    const { keys, from, until } = this.options.newest;
    if (header.recordCount === 0) return null;
    if (header.baseOffset >= until) return batch;
    if (this.aborts.find(header)) {
      removed.aborted += header.recordCount;
      return null;
    }
    const base = Number(header.baseOffset - from);
    const span = Number(until - from);
    const hasExpired = this.hasExpired(batch);
    const cursor = openCounted(batch, this.options.pacer);
    const kept: RecordPlace[] = [];
    let hasTombstone = false;
    while (cursor.next()) {
      const offset = base + cursor.offsetDelta;
      if (offset < span && !cursor.hasKey) removed.keyless++;
      else if (offset < span && keys.get(cursor.bytes, cursor.keyStart, cursor.keyEnd) > offset) {
        removed.superseded++;
      } else if (hasExpired && !cursor.hasValue) removed.tombstones++;
      else {
        kept.push(placeOf(cursor));
        hasTombstone ||= !cursor.hasValue;
      }
    }
    return kept.length > 0 ? this.rebuild(batch, cursor, kept, hasTombstone) : null;
  }

  private rebuild(batch: Batch, cursor: RecordCursor, kept: RecordPlace[], ages: boolean): Batch {
    const { header } = batch;
    const { nowMs, newest } = this.options;
    const stored = deleteHorizonOf(header);
    // A tombstone's time starts only once the values that it deletes are gone.
    const starts = header.lastOffset < newest.until;
    const fresh = starts ? lowest(nowMs + this.log.config.deleteRetentionMs, MAX_INT64) : null;
    const horizon = ages ? (stored ?? fresh) : null;
    if (horizon !== null && starts) {
      const due = dueAt(this.log, horizon, header);
      this.nextHorizon = lowest(due, this.nextHorizon ?? due);
    }
    if (kept.length === header.recordCount && horizon === stored) return batch;
    return thinBatch(batch, cursor.bytes, kept, horizon);
  }

  private hasExpired({ header }: Batch): boolean {
    const { nowMs, mayExpire, newest } = this.options;
    const horizon = deleteHorizonOf(header);
    if (!mayExpire || horizon === null || header.lastOffset >= newest.until) return false;
    return dueAt(this.log, horizon, header) <= nowMs;
  }
}

function placeOf({ start, timestampEnd, end, timestampDelta }: RecordCursor): RecordPlace {
  return { start, timestampEnd, end, timestampDelta };
}
