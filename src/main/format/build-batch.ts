import type { Compression } from '../../shared/api/files.ts';
import { compress } from './compression/index.ts';
import {
  type Batch,
  BATCH_HEADER_BYTES,
  BatchAttribute,
  BatchField,
  COMPRESSIONS,
  MAGIC,
  NO_PRODUCER_ID,
  NO_TIMESTAMP,
  sealBatch,
} from './record-batch.ts';
import type { RecordContent } from './records.ts';

/** Below this, a number's zigzag is exact without a bigint. */
const SMALL = 2 ** 52;

export interface BuildOptions {
  compression?: Compression;
  producer?: { id: bigint; epoch: number; baseSequence: number };
  transactional?: boolean;
}

/** A batch as a producer sends it, with offsets from 0. */
export function buildBatch(records: readonly RecordContent[], options: BuildOptions = {}): Batch {
  const { compression = 'none', producer = { id: NO_PRODUCER_ID, epoch: -1, baseSequence: -1 } } = options;
  const baseTimestamp = records[0]?.timestamp ?? NO_TIMESTAMP;
  const maxTimestamp = records.reduce(
    (max, { timestamp }) => (timestamp > max ? timestamp : max),
    NO_TIMESTAMP,
  );

  const header = Buffer.alloc(BATCH_HEADER_BYTES);
  header.writeInt8(MAGIC, BatchField.magic);
  if (options.transactional) header.writeInt16BE(BatchAttribute.transactional, BatchField.attributes);
  header.writeInt32BE(records.length - 1, BatchField.lastOffsetDelta);
  header.writeBigInt64BE(baseTimestamp, BatchField.baseTimestamp);
  header.writeBigInt64BE(maxTimestamp, BatchField.maxTimestamp);
  header.writeBigInt64BE(producer.id, BatchField.producerId);
  header.writeInt16BE(producer.epoch, BatchField.producerEpoch);
  header.writeInt32BE(producer.baseSequence, BatchField.baseSequence);
  header.writeInt32BE(records.length, BatchField.recordCount);
  const body = Buffer.concat(records.flatMap((record, index) => encodeRecord(record, index, baseTimestamp)));
  return assembleBatch(header, body, compression);
}

/** A new batch from the first 61 bytes of `header` and plain records. */
export function assembleBatch(header: Buffer, records: Buffer, compression: Compression): Batch {
  const bytes = Buffer.concat([header.subarray(0, BATCH_HEADER_BYTES), compress(compression, records)]);
  const flags = bytes.readInt16BE(BatchField.attributes) & ~BatchAttribute.compressionMask;
  bytes.writeInt16BE(flags | COMPRESSIONS.indexOf(compression), BatchField.attributes);
  return sealBatch(bytes);
}

function encodeRecord(record: RecordContent, offsetDelta: number, baseTimestamp: bigint): Uint8Array[] {
  const parts = [
    Uint8Array.of(0),
    varint(record.timestamp - baseTimestamp),
    varint(offsetDelta),
    ...payload(record.key),
    ...payload(record.value),
    varint(record.headers.length),
    ...record.headers.flatMap(({ key, value }) => [...payload(Buffer.from(key)), ...payload(value)]),
  ];
  return [varint(parts.reduce((sum, part) => sum + part.length, 0)), ...parts];
}

function payload(bytes: Uint8Array | null): Uint8Array[] {
  return bytes === null ? [varint(-1)] : [varint(bytes.length), bytes];
}

export function varint(value: number | bigint): Uint8Array {
  if (value > -SMALL && value < SMALL) return smallVarint(Number(value));
  const signed = BigInt.asIntN(64, BigInt(value));
  let zigzag = BigInt.asUintN(64, (signed << 1n) ^ (signed >> 63n));
  const bytes: number[] = [];
  for (; zigzag >= 0x80n; zigzag >>= 7n) bytes.push(Number(zigzag & 0x7fn) | 0x80);
  return Uint8Array.of(...bytes, Number(zigzag));
}

function smallVarint(value: number): Uint8Array {
  let zigzag = value < 0 ? -2 * value - 1 : 2 * value;
  const bytes: number[] = [];
  for (; zigzag >= 0x80; zigzag = Math.floor(zigzag / 0x80)) bytes.push((zigzag % 0x80) | 0x80);
  bytes.push(zigzag);
  return new Uint8Array(bytes);
}
