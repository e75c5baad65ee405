/**
 * A segment's two indexes are runs of fixed-size entries, ascending, with no header.
 *
 *   .index     := (relativeOffset:int32 position:int32)*
 *   .timeindex := (timestamp:int64 relativeOffset:int32)*
 *
 * A relative offset is the offset less the segment's base offset.
 */
import type { OffsetIndexEntry, TimeIndexEntry } from '../../shared/api/files.ts';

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
