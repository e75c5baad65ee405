import { decompress } from './compression/index.ts';
import { FormatError } from './format-error.ts';
import {
  type Batch,
  BATCH_HEADER_BYTES,
  BatchAttribute,
  type BatchHeader,
  compressionOf,
} from './record-batch.ts';
import { isPayloadField, RecordCursor } from './record-cursor.ts';

export interface RecordHeader {
  key: string;
  value: Uint8Array | null;
}

export interface RecordContent {
  timestamp: bigint;
  key: Uint8Array | null;
  value: Uint8Array | null;
  headers: readonly RecordHeader[];
}

/** Its payloads are views of the batch's bytes. */
export interface StoredRecord extends RecordContent {
  offset: bigint;
  key: Buffer | null;
  value: Buffer | null;
}

/** A cursor before the batch's first record. Decompresses if need be. */
export function openRecords({ header, bytes }: Batch): RecordCursor {
  const compression = compressionOf(header);
  if (compression === undefined) {
    throw new FormatError(
      `compression type ${header.attributes & BatchAttribute.compressionMask} is unknown`,
    );
  }
  return new RecordCursor(decompress(compression, bytes.subarray(BATCH_HEADER_BYTES)), header.recordCount);
}

export function offsetAt(header: BatchHeader, cursor: RecordCursor): bigint {
  return header.baseOffset + BigInt(cursor.offsetDelta);
}

export function timestampAt(header: BatchHeader, cursor: RecordCursor): bigint {
  if (header.attributes & BatchAttribute.logAppendTime) return header.maxTimestamp;
  return BigInt.asIntN(64, header.baseTimestamp + BigInt(cursor.timestampDelta));
}

/** The record that the cursor is on, in full. */
export function recordAt(header: BatchHeader, cursor: RecordCursor): StoredRecord {
  const payloads: (Buffer | null)[] = [];
  cursor.moveBefore(cursor.index, cursor.start);
  cursor.next((name, start, end, length) => {
    if (isPayloadField(name)) payloads.push(length < 0 ? null : cursor.bytes.subarray(start, end));
  });
  const headers: RecordHeader[] = [];
  for (let at = 2; at < payloads.length; at += 2) {
    headers.push({ key: String(payloads[at]), value: payloads[at + 1] ?? null });
  }
  const [key = null, value = null] = payloads;
  return { offset: offsetAt(header, cursor), timestamp: timestampAt(header, cursor), key, value, headers };
}

export function* readRecords(batch: Batch): Generator<StoredRecord> {
  const cursor = openRecords(batch);
  while (cursor.next()) yield recordAt(batch.header, cursor);
}
