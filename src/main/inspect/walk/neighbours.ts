import { readLegacyHeader } from '../../format/legacy-message.ts';
import {
  BATCH_HEADER_BYTES,
  BatchField,
  type BatchHeader,
  MAGIC,
  readBatchHeader,
} from '../../format/record-batch.ts';
import { MAX_BATCH_BYTES } from '../../log/batch-scanner.ts';
import { smallestEntryBytes } from '../entry-probe.ts';
import { FileShrank, type FileWindow } from '../file-window.ts';

/** The header of the batch so many places after the current one, or null if there is none. */
export type LookAhead = (places: 1 | 2) => BatchHeader | null;

/** Checksums are not worth their cost here: they cover neither the offset nor the epoch. */
export function lookAhead(window: FileWindow, position: number): LookAhead {
  return (places) => {
    const next = headerAt(window, position);
    return places === 1 || !next ? next : headerAt(window, position + next.sizeBytes);
  };
}

function headerAt(window: FileWindow, position: number): BatchHeader | null {
  if (position + BatchField.magic >= window.sizeBytes) return null;
  try {
    const bytes = window.view(position, BATCH_HEADER_BYTES);
    const magic = bytes.readInt8(BatchField.magic);
    const smallest = smallestEntryBytes(magic) ?? Infinity;
    if (bytes.length < smallest) return null;
    const header = magic === MAGIC ? readBatchHeader(bytes) : readLegacyHeader(bytes);
    return header.sizeBytes >= smallest && header.sizeBytes <= MAX_BATCH_BYTES ? header : null;
  } catch (error) {
    if (error instanceof FileShrank) return null;
    throw error;
  }
}
