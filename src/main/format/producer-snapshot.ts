/**
 * `N.snapshot`: what is known of each idempotent producer from the offsets below N.
 *
 *   snapshot := version:int16 crc32c:uint32 count:int32 entry*
 *   entry    := producerId:int64 epoch:int16 lastSequence:int32 lastOffset:int64 offsetDelta:int32
 *               timestamp:int64 coordinatorEpoch:int32 currentTxnFirstOffset:int64
 */
import { crc32c } from './checksums.ts';
import { FormatError } from './format-error.ts';

/** One batch of one producer. Its sequence and offset are -1 if the epoch has written only markers. */
export interface ProducerEntry {
  producerId: bigint;
  producerEpoch: number;
  lastSequence: number;
  lastOffset: bigint;
  offsetDelta: number;
  timestamp: bigint;
  /** Of the producer's last marker, or -1. */
  coordinatorEpoch: number;
  /** -1 unless a transaction is open. */
  currentTxnFirstOffset: bigint;
}

const VERSION = 1;
const CHECKSUMMED_FROM = 6;
const HEADER_BYTES = 10;
const ENTRY_BYTES = 46;

export function formatProducerSnapshot(entries: readonly ProducerEntry[]): Buffer {
  const bytes = Buffer.alloc(HEADER_BYTES + entries.length * ENTRY_BYTES);
  bytes.writeInt16BE(VERSION, 0);
  let position = bytes.writeInt32BE(entries.length, CHECKSUMMED_FROM);
  for (const entry of entries) {
    position = bytes.writeBigInt64BE(entry.producerId, position);
    position = bytes.writeInt16BE(entry.producerEpoch, position);
    position = bytes.writeInt32BE(entry.lastSequence, position);
    position = bytes.writeBigInt64BE(entry.lastOffset, position);
    position = bytes.writeInt32BE(entry.offsetDelta, position);
    position = bytes.writeBigInt64BE(entry.timestamp, position);
    position = bytes.writeInt32BE(entry.coordinatorEpoch, position);
    position = bytes.writeBigInt64BE(entry.currentTxnFirstOffset, position);
  }
  bytes.writeUInt32BE(crc32c(bytes.subarray(CHECKSUMMED_FROM)), 2);
  return bytes;
}

export function parseProducerSnapshot(bytes: Buffer): ProducerEntry[] {
  if (bytes.length < HEADER_BYTES) throw new FormatError('it is cut short');
  if (bytes.readInt16BE(0) !== VERSION) throw new FormatError(`its version is not ${VERSION}`);
  if (bytes.readUInt32BE(2) !== crc32c(bytes.subarray(CHECKSUMMED_FROM))) {
    throw new FormatError('its checksum is wrong');
  }
  const count = bytes.readInt32BE(CHECKSUMMED_FROM);
  if (bytes.length !== HEADER_BYTES + count * ENTRY_BYTES) throw new FormatError('its count is wrong');
  return Array.from({ length: count }, (_, index) => {
    const start = HEADER_BYTES + index * ENTRY_BYTES;
    return {
      producerId: bytes.readBigInt64BE(start),
      producerEpoch: bytes.readInt16BE(start + 8),
      lastSequence: bytes.readInt32BE(start + 10),
      lastOffset: bytes.readBigInt64BE(start + 14),
      offsetDelta: bytes.readInt32BE(start + 22),
      timestamp: bytes.readBigInt64BE(start + 26),
      coordinatorEpoch: bytes.readInt32BE(start + 34),
      currentTxnFirstOffset: bytes.readBigInt64BE(start + 38),
    };
  });
}

/** The first offset of each open transaction, by its producer. */
export function openTransactionsOf(entries: readonly ProducerEntry[]): Map<bigint, bigint> {
  const open = entries.filter(({ currentTxnFirstOffset }) => currentTxnFirstOffset >= 0n);
  return new Map(open.map((entry) => [entry.producerId, entry.currentTxnFirstOffset]));
}

export function isSnapshotCutShort(bytes: Buffer): boolean {
  return (
    bytes.length < HEADER_BYTES ||
    bytes.length < HEADER_BYTES + ENTRY_BYTES * bytes.readInt32BE(CHECKSUMMED_FROM)
  );
}
