import { offsetIndexLayout, timeIndexLayout } from '../../format/index-entry.ts';
import { readBytes } from '../../system/disk.ts';
import { isBlank } from '../file-window.ts';
import type { FoundFile } from '../folders/listing.ts';
import { ifReadable } from '../whole-file.ts';
import type { LogSegment } from './segments.ts';
import { withSource } from './source-file.ts';

/**
 * A closed segment that was cut between two batches, or to nothing, looks compacted, but compaction writes new
 * indexes. Returns an offset from `reached` on that the indexes still know, or null.
 */
export function offsetPastEnd(segment: LogSegment, sizeBytes: number, reached: bigint): bigint | null {
  const { baseOffset, nextOffset, indexes } = segment;
  if (baseOffset === null || nextOffset === null || reached >= nextOffset) return null;
  for (const index of indexes) {
    const layout = index.kind === 'index' ? offsetIndexLayout : timeIndexLayout;
    const bytes = lastSlot(index, layout.entryBytes);
    const entry = bytes && layout.read(bytes, 0, baseOffset);
    if (!entry || ('position' in entry && entry.position < sizeBytes)) continue;
    if (entry.offset >= reached && entry.offset < nextOffset) return entry.offset;
  }
  return null;
}

/** Null if it is unused or unreadable. */
function lastSlot({ path }: FoundFile, entryBytes: number): Buffer | null {
  return ifReadable(() =>
    withSource(path, (file, sizeBytes) => {
      if (sizeBytes === 0 || sizeBytes % entryBytes !== 0) return null;
      const bytes = readBytes(file, sizeBytes - entryBytes, entryBytes);
      return bytes.length < entryBytes || isBlank(bytes) ? null : bytes;
    }),
  );
}
