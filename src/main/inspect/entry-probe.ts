/** Whether the bytes at a position are a sound entry of a `.log` file, in any message format. */
import { crc32, crc32c } from '../format/checksums.ts';
import { isLegacy, LegacyField, readLegacyHeader, smallestLegacyBytes } from '../format/legacy-message.ts';
import {
  BATCH_HEADER_BYTES,
  BATCH_PREFIX_BYTES,
  BatchField,
  type BatchHeader,
  MAGIC,
  readBatchHeader,
  readBatchSize,
} from '../format/record-batch.ts';
import { MAX_BATCH_BYTES } from '../log/batch-scanner.ts';
import { type FileWindow, isBlank, WINDOW_BYTES } from './file-window.ts';

export type DamageKind = 'checksum' | 'length' | 'magic' | 'cut' | 'zeros';

export interface Flaw {
  fault: DamageKind;
  /** A clause, without a capital or a full stop. */
  problem: string;
  /** What the bytes claim, if there are enough of them. No field of it can be trusted. */
  claimed: BatchHeader | null;
}

/** Null for a magic that no format has. */
export function smallestEntryBytes(magic: number): number | null {
  return magic === MAGIC
    ? BATCH_HEADER_BYTES
    : magic === 0 || magic === 1
      ? smallestLegacyBytes(magic)
      : null;
}

/** An entry that claims more than `maxBytes` is refused without the cost of its checksum. */
export function probeEntry(window: FileWindow, position: number, maxBytes = Infinity): BatchHeader | Flaw {
  const remaining = window.sizeBytes - position;
  const bytes = window.view(position, BATCH_HEADER_BYTES);
  const flaw = (fault: DamageKind, problem: string, claimed: BatchHeader | null = null): Flaw => ({
    fault,
    problem,
    claimed,
  });
  if (remaining > BatchField.magic && isBlank(bytes)) {
    return flaw('zeros', 'there are zeros, not a batch');
  }
  const magic = remaining > BatchField.magic ? bytes.readInt8(BatchField.magic) : MAGIC;
  const smallest = smallestEntryBytes(magic);
  if (smallest === null) return flaw('magic', `the magic is ${magic}, so this is not a batch`);
  if (remaining < smallest) return flaw('cut', `the file ends ${remaining} bytes into a batch's header`);

  const header = magic === MAGIC ? readBatchHeader(bytes) : readLegacyHeader(bytes);
  const sizeBytes = readBatchSize(bytes, 0);
  if (sizeBytes < smallest || sizeBytes > MAX_BATCH_BYTES) {
    return flaw('length', `a batch cannot have a length of ${sizeBytes - BATCH_PREFIX_BYTES}`, header);
  }
  if (sizeBytes > remaining) {
    return flaw('cut', `the file ends ${remaining} bytes into a batch of ${sizeBytes}`, header);
  }
  if (sizeBytes > maxBytes) {
    return flaw(
      'length',
      `a length of ${sizeBytes - BATCH_PREFIX_BYTES} is not believed after so many false ones`,
      header,
    );
  }
  const computed = checksumOf(window, header, position, position + sizeBytes);
  if (computed === header.crc) return header;
  const problem = `the batch's checksum is ${header.crc.toString(16)}, but its bytes give ${computed.toString(16)}`;
  return flaw('checksum', problem, header);
}

export function isFlaw(probed: BatchHeader | Flaw): probed is Flaw {
  return 'fault' in probed;
}

/** Of an entry taken to lie at `[start, end)`. It goes piece by piece, since a damaged length may be huge. */
export function checksumOf(window: FileWindow, header: BatchHeader, start: number, end: number): number {
  const [update, skipped] = isLegacy(header) ? [crc32, LegacyField.magic] : [crc32c, BatchField.attributes];
  let checksum = 0;
  // From the entry's start, so that the window still holds all of an ordinary one afterwards.
  for (let position = start; position < end; position += WINDOW_BYTES) {
    const piece = window.view(position, Math.min(WINDOW_BYTES, end - position));
    checksum = update(position === start ? piece.subarray(skipped) : piece, checksum);
  }
  return checksum;
}

/** Rules out nearly all chance bytes that have a magic and a length, before their checksum is paid for. */
export function hasLikelyFields(bytes: Buffer, start: number, sizeBytes: number): boolean {
  if (bytes.readInt8(start) < 0) return false;
  const magic = bytes.readInt8(start + BatchField.magic);
  if (magic === MAGIC) {
    const count = bytes.readInt32BE(start + BatchField.recordCount);
    const isKnown = bytes.readUInt16BE(start + BatchField.attributes) < 0x80;
    return isKnown && count >= 0 && count <= bytes.readInt32BE(start + BatchField.lastOffsetDelta) + 1;
  }
  const smallest = smallestLegacyBytes(magic);
  const keyLength = bytes.readInt32BE(start + smallest - 8);
  if (bytes.readUInt8(start + LegacyField.attributes) >= 0x10 || keyLength < -1) return false;
  if (keyLength > 0) return keyLength <= sizeBytes - smallest;
  return Math.max(0, bytes.readInt32BE(start + smallest - 4)) === sizeBytes - smallest;
}
