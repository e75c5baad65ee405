/**
 * A segment's indexes are runs of fixed-size entries, ascending, with no header.
 *
 *   .index     := (relativeOffset:int32 position:int32)*
 *   .timeindex := (timestamp:int64 relativeOffset:int32)*
 *   .txnindex  := (version:int16 producerId:int64 firstOffset:int64 lastOffset:int64 lastStableOffset:int64)*
 *
 * A relative offset is the offset less the segment's base offset.
 */
import type { AbortedTransaction, OffsetIndexEntry, TimeIndexEntry } from '../../shared/api/files.ts';

export interface IndexLayout<Entry> {
  entryBytes: number;
  read(bytes: Buffer, start: number, baseOffset: bigint): Entry;
  write(bytes: Buffer, start: number, baseOffset: bigint, entry: Entry): void;
}

export const MAX_RELATIVE_OFFSET = 2n ** 31n - 1n;

export const offsetIndexLayout: IndexLayout<OffsetIndexEntry> = {
  entryBytes: 8,
  read: (bytes, start, baseOffset) => ({
    offset: baseOffset + BigInt(bytes.readInt32BE(start)),
    position: bytes.readInt32BE(start + 4),
  }),
  write(bytes, start, baseOffset, { offset, position }) {
    bytes.writeInt32BE(Number(offset - baseOffset), start);
    bytes.writeInt32BE(position, start + 4);
  },
};

export const timeIndexLayout: IndexLayout<TimeIndexEntry> = {
  entryBytes: 12,
  read: (bytes, start, baseOffset) => ({
    timestamp: bytes.readBigInt64BE(start),
    offset: baseOffset + BigInt(bytes.readInt32BE(start + 8)),
  }),
  write(bytes, start, baseOffset, { timestamp, offset }) {
    bytes.writeBigInt64BE(timestamp, start);
    bytes.writeInt32BE(Number(offset - baseOffset), start + 8);
  },
};

export const transactionIndexLayout: IndexLayout<AbortedTransaction> = {
  entryBytes: 34,
  read: (bytes, start) => ({
    producerId: bytes.readBigInt64BE(start + 2),
    firstOffset: bytes.readBigInt64BE(start + 10),
    lastOffset: bytes.readBigInt64BE(start + 18),
    lastStableOffset: bytes.readBigInt64BE(start + 26),
  }),
  write(bytes, start, _baseOffset, entry) {
    bytes.writeInt16BE(0, start);
    bytes.writeBigInt64BE(entry.producerId, start + 2);
    bytes.writeBigInt64BE(entry.firstOffset, start + 10);
    bytes.writeBigInt64BE(entry.lastOffset, start + 18);
    bytes.writeBigInt64BE(entry.lastStableOffset, start + 26);
  },
};
