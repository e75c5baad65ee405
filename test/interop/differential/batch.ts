import { gzipSync } from 'node:zlib';
import { crc32c } from '@node-rs/crc32';

export const BASE_TIMESTAMP = 1_700_000_000_000n;

export interface RecordSpec {
  key?: string;
  value?: string | null;
  timestampDelta?: number;
  offsetDelta?: number;
}

/** Any field may be given a value that no client would send. */
export interface BatchSpec {
  records?: RecordSpec[];
  baseOffset?: bigint;
  magic?: number;
  /** Codec 1 compresses the records with gzip; any other leaves them as they are. */
  attributes?: number;
  lastOffsetDelta?: number;
  baseTimestamp?: bigint;
  maxTimestamp?: bigint;
  producerId?: bigint;
  producerEpoch?: number;
  baseSequence?: number;
  recordCount?: number;
  /** Changes the encoded records before they are compressed and checksummed. */
  edit?: (records: Buffer) => Buffer;
}

function varint(value: number) {
  const bytes = [];
  let rest = (value << 1) ^ (value >> 31);
  for (; rest >= 0x80; rest >>>= 7) bytes.push((rest & 0x7f) | 0x80);
  return Buffer.from([...bytes, rest]);
}

function sized(content: Buffer | string | null | undefined) {
  if (content === undefined || content === null) return varint(-1);
  return Buffer.concat([varint(Buffer.byteLength(content)), Buffer.from(content)]);
}

function encodeRecord({ key, value = 'value', timestampDelta = 0, offsetDelta }: RecordSpec, index: number) {
  const deltas = [varint(timestampDelta), varint(offsetDelta ?? index)];
  return sized(Buffer.concat([Buffer.of(0), ...deltas, sized(key), sized(value), varint(0)]));
}

/** A v2 record batch, written apart from the product's encoder so that it can be wrong on purpose. */
export function batch(spec: BatchSpec = {}): Buffer {
  const { records = [{}], attributes = 0, baseTimestamp = BASE_TIMESTAMP, edit = (bytes) => bytes } = spec;
  const latestDelta = Math.max(0, ...records.map(({ timestampDelta = 0 }) => timestampDelta));
  const plain = edit(Buffer.concat(records.map(encodeRecord)));
  const bytes = Buffer.concat([Buffer.alloc(61), (attributes & 0b111) === 1 ? gzipSync(plain) : plain]);
  bytes.writeBigInt64BE(spec.baseOffset ?? 0n, 0);
  bytes.writeInt32BE(bytes.length - 12, 8);
  bytes.writeInt32BE(-1, 12);
  bytes.writeInt8(spec.magic ?? 2, 16);
  bytes.writeInt16BE(attributes, 21);
  bytes.writeInt32BE(spec.lastOffsetDelta ?? records.length - 1, 23);
  bytes.writeBigInt64BE(baseTimestamp, 27);
  bytes.writeBigInt64BE(spec.maxTimestamp ?? baseTimestamp + BigInt(latestDelta), 35);
  bytes.writeBigInt64BE(spec.producerId ?? -1n, 43);
  bytes.writeInt16BE(spec.producerEpoch ?? -1, 51);
  bytes.writeInt32BE(spec.baseSequence ?? -1, 53);
  bytes.writeInt32BE(spec.recordCount ?? records.length, 57);
  bytes.writeUInt32BE(crc32c(bytes.subarray(21)), 17);
  return bytes;
}

/** Records at the given milliseconds after the base timestamp. */
export function recordsAt(...timestampDeltas: number[]): RecordSpec[] {
  return timestampDeltas.map((timestampDelta) => ({ timestampDelta }));
}
