/** Reads batches straight from the files, sharing no code with the log that wrote them. */
import { join } from 'node:path';
import { MemoryFile, type MemoryFiles } from './memory-files.ts';

export const DATA_FOLDER = join('/', 'data');
const HEADER_BYTES = 61;

export interface StoredBatch {
  baseOffset: number;
  /** Exclusive. */
  endOffset: number;
  leaderEpoch: number;
  /** Covers all but the offset and the leader epoch, so it tells which batch a producer sent. */
  checksum: number;
  /** -1 unless its producer is idempotent. */
  producerId: number;
  baseSequence: number;
  /** Where it lies among the bytes that it was read from. */
  start: number;
  end: number;
}

export type LogEnd = Pick<StoredBatch, 'leaderEpoch' | 'endOffset'>;

export function logDirectoryOf(brokerId: number) {
  return join(DATA_FOLDER, `broker-${brokerId}`);
}

export function isSegment(name: string) {
  return /^\d+\.log$/.test(name);
}

/** Stops at a torn tail. Offsets and ids here fit in their lower 32 bits. */
export function batchesIn(bytes: Buffer) {
  const batches: StoredBatch[] = [];
  for (let start = 0; start + HEADER_BYTES <= bytes.length;) {
    const end = start + 12 + bytes.readUInt32BE(start + 8);
    if (end > bytes.length || end < start + HEADER_BYTES) break;
    const baseOffset = bytes.readInt32BE(start + 4);
    batches.push({
      baseOffset,
      endOffset: baseOffset + bytes.readInt32BE(start + 23) + 1,
      leaderEpoch: bytes.readInt32BE(start + 12),
      checksum: bytes.readUInt32BE(start + 17),
      producerId: bytes.readInt32BE(start + 47),
      baseSequence: bytes.readInt32BE(start + 53),
      start,
      end,
    });
    start = end;
  }
  return batches;
}

/** A folder's segments end to end, from the one that holds `offset`. A missing folder reads as empty. */
export function readSegments(files: MemoryFiles, path: string, offset = 0) {
  const folder = files.find(path);
  const segments = [...(folder instanceof Map ? folder : [])]
    .filter(([name]) => isSegment(name))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const first = segments.findLastIndex(([name]) => parseInt(name) <= offset);
  return Buffer.concat(
    segments
      .slice(Math.max(0, first))
      .flatMap(([, file]) => (file instanceof MemoryFile ? [file.bytes] : [])),
  );
}

export function readReplica(files: MemoryFiles, brokerId: number, partitionName: string) {
  const bytes = readSegments(files, join(logDirectoryOf(brokerId), partitionName));
  const batches = batchesIn(bytes);
  const bytesBelow = (offset: number) =>
    bytes.subarray(0, batches.findLast(({ endOffset }) => endOffset <= offset)?.end ?? 0);
  return { bytes, batches, bytesBelow, endOffset: batches.at(-1)?.endOffset ?? 0 };
}

/** A broker that was down may still have the folder of a deleted topic of the same name, which counts as empty. */
export function readLogEnd(
  files: MemoryFiles,
  brokerId: number,
  partitionName: string,
  topicId: string,
): LogEnd {
  const label = files.find(join(logDirectoryOf(brokerId), partitionName, 'partition.metadata'));
  const isOurs = label instanceof MemoryFile && label.bytes.includes(topicId);
  return (
    (isOurs && readReplica(files, brokerId, partitionName).batches.at(-1)) || {
      leaderEpoch: -1,
      endOffset: 0,
    }
  );
}
