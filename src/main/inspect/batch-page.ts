import type { BatchPage, BatchSummary } from '../../shared/api/files.ts';
import { compressionOf } from '../format/record-batch.ts';
import { type LocatedBatch, LogDamage } from '../log/batch-scanner.ts';
import type { SegmentReader } from '../log/segment-reader.ts';
import type { PartitionReader } from './partition-reader.ts';
import { findTransactions } from './transactions.ts';

/**
 * The batches around a byte position. A `.log` can only be read forwards from the start of a batch,
 * so the offset index, whose positions ascend too, supplies a start near enough.
 */
export function readBatchPage(
  reader: PartitionReader,
  segment: SegmentReader,
  query: { position: number; before: number; after: number },
): BatchPage {
  const { position, before, after } = query;
  const nearest = segment.offsetIndex.search((entry) => entry.position <= position).found?.slot ?? -1;
  // Each entry is at least one batch, so going back `before` entries is always enough, and usually far too much.
  for (let entriesBack = 0; ; entriesBack = entriesBack * 4 + 1) {
    const slot = Math.max(nearest - entriesBack, -1);
    const start = slot < 0 ? 0 : (segment.offsetIndex.entries(slot, 1)[0]?.position ?? 0);
    const { upTo, beyond, damage } = scanAround(segment, start, query);
    if (upTo.length <= before && slot >= 0) continue;
    const batches = [...upTo.slice(-(before + 1)), ...beyond.slice(0, after)];
    return { batches: summarizeBatches(reader, segment, batches), segmentBytes: segment.sizeBytes, damage };
  }
}

/** `batches` must be neighbours, in file order. */
export function summarizeBatches(
  reader: PartitionReader,
  segment: SegmentReader,
  batches: readonly LocatedBatch[],
): BatchSummary[] {
  const start = batches[0]?.position ?? 0;
  const firstSlot = (segment.offsetIndex.search((entry) => entry.position < start).found?.slot ?? -1) + 1;
  const indexed = new Set(
    segment.offsetIndex.entries(firstSlot, batches.length).map((entry) => entry.position),
  );
  const transactions = findTransactions(
    reader,
    batches.map(({ header }) => header),
  );
  return batches.map(({ position, header }, place) => ({
    position,
    sizeBytes: header.sizeBytes,
    baseOffset: header.baseOffset,
    lastOffset: header.lastOffset,
    recordCount: header.recordCount,
    maxTimestamp: header.maxTimestamp,
    compression: compressionOf(header) ?? 'none',
    indexed: indexed.has(position),
    transaction: transactions[place] ?? null,
  }));
}

function scanAround(
  segment: SegmentReader,
  start: number,
  { position, before, after }: { position: number; before: number; after: number },
): { upTo: LocatedBatch[]; beyond: LocatedBatch[]; damage: BatchPage['damage'] } {
  const upTo: LocatedBatch[] = [];
  const beyond: LocatedBatch[] = [];
  const scanner = segment.scan(start);
  try {
    for (let batch = scanner.next(); batch; batch = scanner.next()) {
      if (batch.position <= position) upTo.push(batch);
      else if (beyond.push(batch) >= after) break;
      // With a huge index interval the scan is long, and must not keep all that it passes.
      if (upTo.length > 2 * (before + 1)) upTo.splice(0, before + 1);
    }
    return { upTo, beyond, damage: null };
  } catch (error) {
    if (!(error instanceof LogDamage)) throw error;
    return {
      upTo,
      beyond,
      damage: { position: error.position, message: `At byte ${error.position}, ${error.problem}.` },
    };
  }
}
