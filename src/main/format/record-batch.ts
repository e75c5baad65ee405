/**
 * The v2 record batch: a 61-byte header, then the records, compressed as one stream or not at all.
 * The base offset and the leader epoch lie outside the checksum, so a broker can patch them freely.
 */
import type { Compression } from '../../shared/api/files.ts';
import { crc32c } from './checksums.ts';

/** Where each header field starts, in stored order. */
export const BatchField = {
  baseOffset: 0,
  batchLength: 8,
  partitionLeaderEpoch: 12,
  magic: 16,
  crc: 17,
  attributes: 21,
  lastOffsetDelta: 23,
  baseTimestamp: 27,
  maxTimestamp: 35,
  producerId: 43,
  producerEpoch: 51,
  baseSequence: 53,
  recordCount: 57,
} as const;

/** A producer's sequence numbers go round to 0 here. */
export const SEQUENCE_RANGE = 2 ** 31;
export const BATCH_HEADER_BYTES = 61;
/** The base offset and the length, which `batchLength` does not count. */
export const BATCH_PREFIX_BYTES = 12;
export const MAGIC = 2;
export const NO_TIMESTAMP = -1n;
export const NO_PRODUCER_ID = -1n;

export const BatchAttribute = {
  compressionMask: 0x07,
  logAppendTime: 0x08,
  transactional: 0x10,
  control: 0x20,
  deleteHorizon: 0x40,
} as const;

/** By codec id. */
export const COMPRESSIONS: readonly Compression[] = ['none', 'gzip', 'snappy', 'lz4', 'zstd'];

export interface BatchHeader {
  baseOffset: bigint;
  /** Inclusive, whether or not that record still exists. */
  lastOffset: bigint;
  /** Of the whole batch. */
  sizeBytes: number;
  partitionLeaderEpoch: number;
  magic: number;
  crc: number;
  attributes: number;
  lastOffsetDelta: number;
  baseTimestamp: bigint;
  maxTimestamp: bigint;
  producerId: bigint;
  producerEpoch: number;
  baseSequence: number;
  recordCount: number;
}

/** A whole batch and its parsed header. */
export interface Batch {
  header: BatchHeader;
  bytes: Buffer;
}

export function readBatchSize(bytes: Buffer, start: number): number {
  return BATCH_PREFIX_BYTES + bytes.readInt32BE(start + BatchField.batchLength);
}

/** Needs 61 bytes from `start`, and checks nothing. */
export function readBatchHeader(bytes: Buffer, start = 0): BatchHeader {
  const baseOffset = bytes.readBigInt64BE(start + BatchField.baseOffset);
  const lastOffsetDelta = bytes.readInt32BE(start + BatchField.lastOffsetDelta);
  return {
    baseOffset,
    lastOffset: baseOffset + BigInt(lastOffsetDelta),
    sizeBytes: readBatchSize(bytes, start),
    partitionLeaderEpoch: bytes.readInt32BE(start + BatchField.partitionLeaderEpoch),
    magic: bytes.readInt8(start + BatchField.magic),
    crc: bytes.readUInt32BE(start + BatchField.crc),
    attributes: bytes.readInt16BE(start + BatchField.attributes),
    lastOffsetDelta,
    baseTimestamp: bytes.readBigInt64BE(start + BatchField.baseTimestamp),
    maxTimestamp: bytes.readBigInt64BE(start + BatchField.maxTimestamp),
    producerId: bytes.readBigInt64BE(start + BatchField.producerId),
    producerEpoch: bytes.readInt16BE(start + BatchField.producerEpoch),
    baseSequence: bytes.readInt32BE(start + BatchField.baseSequence),
    recordCount: bytes.readInt32BE(start + BatchField.recordCount),
  };
}

export function toBatch(bytes: Buffer): Batch {
  return { header: readBatchHeader(bytes), bytes };
}

export function isTransactional(header: BatchHeader): boolean {
  return (header.attributes & BatchAttribute.transactional) !== 0;
}

export function isControl(header: BatchHeader): boolean {
  return (header.attributes & BatchAttribute.control) !== 0;
}

/** Undefined for a codec id that Kafka has not assigned. */
export function compressionOf(header: BatchHeader): Compression | undefined {
  return COMPRESSIONS[header.attributes & BatchAttribute.compressionMask];
}

export function computeBatchChecksum(bytes: Buffer): number {
  return crc32c(bytes.subarray(BatchField.attributes));
}

/** Brings the length and the checksum up to date after the checksummed part has changed. */
export function sealBatch(bytes: Buffer): Batch {
  bytes.writeInt32BE(bytes.length - BATCH_PREFIX_BYTES, BatchField.batchLength);
  bytes.writeUInt32BE(computeBatchChecksum(bytes), BatchField.crc);
  return toBatch(bytes);
}

/** Gives a batch its place in a log, in place. */
export function assignOffsets({ bytes, header }: Batch, baseOffset: bigint, leaderEpoch: number): void {
  bytes.writeBigInt64BE(baseOffset, BatchField.baseOffset);
  bytes.writeInt32BE(leaderEpoch, BatchField.partitionLeaderEpoch);
  header.baseOffset = baseOffset;
  header.lastOffset = baseOffset + BigInt(header.lastOffsetDelta);
  header.partitionLeaderEpoch = leaderEpoch;
}

/** The offset after the last of these whole batches. */
export function endOffsetOf(batches: Buffer): bigint {
  let last = 0;
  for (let next = 0; next < batches.length; next += readBatchSize(batches, next)) last = next;
  return readBatchHeader(batches, last).lastOffset + 1n;
}

/** Drops a last batch that is cut short. */
export function wholeBatches(bytes: Buffer): Buffer {
  let end = 0;
  while (end + BATCH_HEADER_BYTES <= bytes.length) {
    const size = readBatchSize(bytes, end);
    if (size < BATCH_HEADER_BYTES || end + size > bytes.length) break;
    end += size;
  }
  return bytes.subarray(0, end);
}
