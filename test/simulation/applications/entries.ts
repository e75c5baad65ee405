/** Reads the records of uncompressed batches, sharing no code with the log or its cleaner. */
import { batchesIn } from '../log-files.ts';

const RECORDS_START = 61;
const TRANSACTIONAL = 0x10;
const CONTROL = 0x20;

export type Outcome = 'commit' | 'abort';

/** One record, with what its batch says of it. */
export interface Entry {
  offset: number;
  key: Buffer | null;
  value: Buffer | null;
  /** The batch's latest. */
  timestampMs: number;
  /** A batch's first record counts its header too. */
  sizeBytes: number;
  producerId: number;
  isTransactional: boolean;
  marker: Outcome | null;
}

export function entryBatchesIn(bytes: Buffer) {
  return batchesIn(bytes).map((batch) => {
    const own = bytes.subarray(batch.start, batch.end);
    return { ...batch, entries: readEntries(own, batch.baseOffset, batch.producerId) };
  });
}

export function entriesIn(bytes: Buffer) {
  return entryBatchesIn(bytes).flatMap(({ entries }) => entries);
}

export function isSameEntry(a: Entry, b: Entry | undefined) {
  const isSame = (x: Buffer | null, y: Buffer | null) => (x && y ? x.equals(y) : x === y);
  return a.producerId === b?.producerId && isSame(a.key, b.key) && isSame(a.value, b.value);
}

function readEntries(batch: Buffer, baseOffset: number, producerId: number) {
  const attributes = batch.readInt16BE(21);
  const timestampMs = Number(batch.readBigInt64BE(35));
  const isTransactional = (attributes & TRANSACTIONAL) !== 0;
  let at = RECORDS_START;
  const varint = () => {
    let zigzag = 0;
    for (let scale = 1, byte = 0x80; byte & 0x80; scale *= 128) {
      zigzag += ((byte = batch[at++]!) & 0x7f) * scale;
    }
    return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
  };
  const payload = () => {
    const length = varint();
    return length < 0 ? null : batch.subarray(at, (at += length));
  };
  return Array.from({ length: batch.readInt32BE(57) }, (_, place): Entry => {
    const start = place === 0 ? 0 : at;
    const end = varint() + at;
    // The record's attributes and its timestamp.
    at++;
    varint();
    const offset = baseOffset + varint();
    const [key, value] = [payload(), payload()];
    at = end;
    const marker = attributes & CONTROL ? (key!.readInt16BE(2) === 1 ? 'commit' : 'abort') : null;
    return { offset, key, value, timestampMs, sizeBytes: end - start, producerId, isTransactional, marker };
  });
}
