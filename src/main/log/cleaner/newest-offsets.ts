import { type Batch, compressionOf, isControl } from '../../format/record-batch.ts';
import type { RecordCursor } from '../../format/record-cursor.ts';
import { offsetAt, openRecords } from '../../format/records.ts';
import { AbortLookup } from '../aborted-transactions.ts';
import { batchesFrom } from '../lookup.ts';
import type { SegmentReader } from '../segment-reader.ts';
import type { KeyMap } from './key-map.ts';
import type { Pacer } from './pacer.ts';

/** The first half of a pass: where each key of the dirty range last occurs. */
export interface NewestOffsets {
  /** Holds offsets less `from`. */
  keys: KeyMap;
  from: bigint;
  /** Exclusive. Short of what was asked, and perhaps inside a batch, if the keys did not all fit. */
  until: bigint;
}

export async function findNewestOffsets(
  segments: readonly SegmentReader[],
  wanted: NewestOffsets,
  pacer: Pacer,
): Promise<NewestOffsets> {
  const { keys, from, until } = wanted;
  const aborts = new AbortLookup(segments);
  const span = Number(until - from);
  for (const located of batchesFrom(segments, from)) {
    const { header, scanner } = located;
    if (header.baseOffset >= until) break;
    pacer.countBatch(header.sizeBytes);
    // An aborted value never replaced anything.
    if (!isControl(header) && !aborts.find(header)) {
      const base = Number(header.baseOffset - from);
      const cursor = openCounted(scanner.readChecked(located), pacer);
      while (cursor.next()) {
        const offset = base + cursor.offsetDelta;
        if (offset < 0 || offset >= span || !cursor.hasKey) continue;
        if (!keys.set(cursor.bytes, cursor.keyStart, cursor.keyEnd, offset)) {
          return { keys, from, until: offsetAt(header, cursor) };
        }
      }
    }
    if (pacer.isDue) await pacer.pause();
  }
  return wanted;
}

export function openCounted(batch: Batch, pacer: Pacer): RecordCursor {
  const cursor = openRecords(batch);
  pacer.countRecords(
    batch.header.recordCount,
    compressionOf(batch.header) === 'none' ? 0 : cursor.bytes.length,
  );
  return cursor;
}
