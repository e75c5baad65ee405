import type { BatchTransaction, MarkerPlace } from '../../shared/api/files.ts';
import { FormatError } from '../format/format-error.ts';
import { type BatchHeader, isControl, isTransactional } from '../format/record-batch.ts';
import { AbortLookup } from '../log/aborted-transactions.ts';
import { batchesFrom } from '../log/lookup.ts';
import type { PartitionReader } from './partition-reader.ts';

/** How far to read for a commit marker. A small batch counts for more than its size, as it costs more. */
const MAX_SEARCH_BYTES = 256 * 1024 * 1024;
const MIN_BATCH_COST_BYTES = 1024;

/**
 * How each batch's transaction ended; null for a batch outside any. The headers must ascend. An abort is in a
 * `.txnindex`, but nothing lists commits, so one scan from the first batch looks for all of those markers.
 */
export function findTransactions(
  reader: PartitionReader,
  headers: readonly BatchHeader[],
): (BatchTransaction | null)[] {
  const { openTransactions } = reader.view;
  const aborts = new AbortLookup(reader.segments);
  const sought = new Map<bigint, { header: BatchHeader; transaction: BatchTransaction }[]>();
  const transactions = headers.map((header): BatchTransaction | null => {
    if (!isTransactional(header)) return null;
    const { producerId, baseOffset } = header;
    const transaction: BatchTransaction = {
      producerId,
      outcome: 'open',
      isMarker: isControl(header),
      marker: null,
    };
    if (transaction.isMarker) {
      const ending = header.recordCount > 0 ? markerAt(reader, baseOffset) : undefined;
      return ending ? { ...transaction, ...ending } : null;
    }
    if (baseOffset >= (openTransactions?.get(producerId) ?? Infinity)) return transaction;
    const aborted = aborts.find(header);
    if (aborted) return { ...transaction, outcome: 'aborted', ...markerAt(reader, aborted.lastOffset) };
    if (openTransactions) transaction.outcome = 'committed';
    if (!sought.get(producerId)?.push({ header, transaction })) {
      sought.set(producerId, [{ header, transaction }]);
    }
    return transaction;
  });

  const from = headers[0]?.baseOffset ?? 0n;
  const search = { bytesLeft: MAX_SEARCH_BYTES };
  for (const { producerId, ...ending } of sought.size > 0 ? markersFrom(reader, from, search) : []) {
    const waiting = sought.get(producerId) ?? [];
    while (waiting[0] && waiting[0].header.baseOffset < ending.marker.offset) {
      Object.assign(waiting[0].transaction, ending);
      waiting.shift();
    }
    if (waiting.length === 0) sought.delete(producerId);
    if (sought.size === 0) break;
  }
  if (search.bytesLeft < 0 && !openTransactions) {
    for (const { transaction } of [...sought.values()].flat()) transaction.outcome = 'unknown';
  }
  return transactions;
}

interface Ending {
  producerId: bigint;
  outcome: 'committed' | 'aborted';
  marker: MarkerPlace;
}

function markerAt(reader: PartitionReader, offset: bigint): Ending | undefined {
  const [ending] = markersFrom(reader, offset, { bytesLeft: 0 });
  return ending;
}

/** Ends at a marker that cannot be read, which must not hide the batches before it. */
function* markersFrom(
  { segments }: PartitionReader,
  from: bigint,
  search: { bytesLeft: number },
): Generator<Ending> {
  try {
    for (const batch of batchesFrom(segments, from)) {
      const { header, segment, position, scanner } = batch;
      const marker = scanner.markerIn(batch);
      if (marker) {
        yield {
          producerId: marker.producerId,
          outcome: marker.commit ? 'committed' : 'aborted',
          marker: {
            offset: header.baseOffset,
            segment: segment.baseOffset,
            position,
            coordinatorEpoch: marker.coordinatorEpoch,
          },
        };
      }
      if ((search.bytesLeft -= Math.max(header.sizeBytes, MIN_BATCH_COST_BYTES)) < 0) return;
    }
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
  }
}
