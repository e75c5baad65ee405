import { InflationError } from '../../format/compression/codec.ts';
import { type Marker, readMarker } from '../../format/control-batch.ts';
import { FormatError } from '../../format/format-error.ts';
import { isLegacy, openLegacy } from '../../format/legacy-message.ts';
import type { Batch } from '../../format/record-batch.ts';
import { openRecords } from '../../format/records.ts';

export interface Contents {
  /** A wrapper's header has only its last offset. */
  firstOffset: bigint;
  recordCount: number;
  /** Its records were too large to decompress, and only its checksum vouches for them. */
  isUnopened: boolean;
}

/** Decompresses a batch and walks its records. A string says why a consumer could not. */
export function examine(batch: Batch): (Contents & { plainBytes: number }) | string {
  const { baseOffset, recordCount, lastOffsetDelta } = batch.header;
  try {
    if (isLegacy(batch.header)) {
      const { firstOffset, count, bytes } = openLegacy(batch);
      return { firstOffset, recordCount: count, isUnopened: false, plainBytes: bytes.length };
    }
    if (recordCount < 0) return `it claims ${recordCount} records`;
    // Kafka does not open an empty batch, whatever codec it names.
    const cursor = recordCount === 0 ? null : openRecords(batch);
    for (let previous = -1; cursor?.next(); previous = cursor.offsetDelta) {
      if (cursor.offsetDelta > previous && cursor.offsetDelta <= lastOffsetDelta) continue;
      return `record ${cursor.index} has the offset delta ${cursor.offsetDelta}, which is out of order`;
    }
    return { firstOffset: baseOffset, recordCount, isUnopened: false, plainBytes: cursor?.bytes.length ?? 0 };
  } catch (error) {
    if (error instanceof InflationError) {
      return { firstOffset: baseOffset, recordCount, isUnopened: true, plainBytes: Infinity };
    }
    if (error instanceof FormatError) return error.message;
    throw error;
  }
}

export function markerOf(batch: Batch & Contents): Marker | null {
  return batch.isUnopened || batch.recordCount === 0 ? null : readMarker(batch);
}
