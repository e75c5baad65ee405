/** Bytes for the hex pane. Those of a secret never leave this thread unless they were asked for. */
import { type ByteRange, HIDDEN_BYTE, type ShownBytes } from '../../shared/api/files.ts';
import { readBytes } from '../system/disk.ts';
import { decoderOf } from './file-decoder.ts';
import type { InspectedSegment } from './inspected-segment.ts';
import { OpenedBatch, recordsOf } from './opened-batch.ts';

export function bytesOnDisk(segment: InspectedSegment, range: ByteRange, showSecrets = false): ShownBytes {
  const bytes = readBytes(segment.log, range.start, range.length);
  if (showSecrets || decoderOf(segment) !== 'cluster-metadata') return new Uint8Array(bytes);
  // What a broker has written since the view was taken has not been looked at.
  const secrets: ByteRange[] = [{ start: segment.sizeBytes, length: range.start + range.length }];
  for (const stretch of segment.walk(segment.startNear(Math.min(range.start, segment.sizeBytes)))) {
    if (stretch.position >= range.start + range.length) break;
    if (stretch.end <= range.start || stretch.flaw?.fault === 'zeros') continue;
    const batch = new OpenedBatch(stretch, recordsOf(segment, stretch), 'cluster-metadata', false);
    const last = batch.content().fields.at(-1);
    const start = last ? last.start + last.length : stretch.position;
    const whole = { start: 0, length: batch.recordBytes.length };
    if (batch.isUnvetted || (batch.isCompressed && !batch.secretsIn(whole).next().done)) {
      secrets.push({ start, length: stretch.end - start });
    } else if (!batch.isCompressed) for (const secret of batch.secretsIn(range)) secrets.push(secret);
  }
  return masked(bytes, range.start, secrets);
}

export function decompressedBytes(batch: OpenedBatch, range: ByteRange): ShownBytes {
  if (!batch.isCompressed) return new Uint8Array();
  const bytes = batch.recordBytes.subarray(range.start, range.start + range.length);
  return masked(bytes, range.start, batch.isUnvetted ? [range] : [...batch.secretsIn(range)]);
}

function masked(bytes: Buffer, origin: number, secrets: ByteRange[]): ShownBytes {
  const within = secrets.filter(
    ({ start, length }) => start < origin + bytes.length && start + length > origin,
  );
  if (within.length === 0) return new Uint8Array(bytes);
  const shown = [...bytes];
  for (const { start, length } of within) {
    shown.fill(HIDDEN_BYTE, Math.max(0, start - origin), start + length - origin);
  }
  return shown;
}
