import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { CordwoodError } from '../../shared/errors.ts';
import { highest, lowest } from '../../shared/offsets.ts';
import { segmentFileName } from '../../shared/segment-file-name.ts';
import { parseOffsetCheckpoint } from '../format/checkpoint.ts';
import { partitionFolderName } from '../format/partition-folder-name.ts';
import { openTransactionsOf, parseProducerSnapshot } from '../format/producer-snapshot.ts';
import { NO_GENERATION } from '../log/generation.ts';
import {
  CLEAN_SHUTDOWN_MARKER,
  HIGH_WATERMARK_CHECKPOINT,
  LOG_START_CHECKPOINT,
} from '../log/log-directory.ts';
import { listOffsets, measureSegment, type SegmentReader } from '../log/segment-reader.ts';
import type { SparseIndex } from '../log/sparse-index.ts';
import type { Disk } from '../system/disk.ts';
import { realDisk } from '../system/real-disk.ts';
import type { FolderView } from './folder-files.ts';
import { readPartition } from './partition-reader.ts';
import { ifReadable, parseIfSound } from './whole-file.ts';

/** Takes a file that cannot be measured for a missing one. */
export const forgivingDisk: Disk = { ...realDisk, size: (path) => ifReadable(() => realDisk.size(path)) };

/**
 * A view of a folder, or of one file, that no cluster of ours describes. A broker may be writing to it or
 * may have crashed, so preallocated index slots are left out, and the log ends at its last readable batch.
 */
export function viewFolder(given: string): FolderView {
  const path = resolve(given);
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new CordwoodError('invalid', `${path} does not exist.`);
  if (!found.isDirectory() && !found.isFile()) {
    throw new CordwoodError('invalid', `${path} is neither a file nor a folder.`);
  }
  const only = found.isFile() ? basename(path) : undefined;
  const directory = only === undefined ? path : dirname(path);
  const names = only === undefined ? fileNamesIn(path) : [only];
  const bases = listOffsets(names, 'log');
  const firstOffset = bases[0] ?? 0n;
  const measured = {
    directory,
    only,
    segments: bases.map((baseOffset) => measureSegment(forgivingDisk, directory, baseOffset)),
    generation: NO_GENERATION,
    logStartOffset: firstOffset,
    lastStableOffset: firstOffset,
    highWatermark: firstOffset,
    logEndOffset: firstOffset,
    openTransactions: null,
  };
  return readPartition(measured, ({ segments }) => {
    for (const segment of segments) dropUnusedSlots(segment);
    const last = segments.at(-1);
    const logEndOffset = last ? (ifReadable(() => last.readableEnd()) ?? last.baseOffset) : firstOffset;
    const saved = (name: string): bigint | undefined =>
      only === undefined ? readCheckpoint(directory, name) : undefined;
    const logStartOffset = highest(firstOffset, lowest(saved(LOG_START_CHECKPOINT) ?? 0n, logEndOffset));
    // Otherwise the checkpoint may be seconds old, and would call replicated records unreplicated.
    const checkpointed = hasStoppedCleanly(directory) ? saved(HIGH_WATERMARK_CHECKPOINT) : undefined;
    const highWatermark = highest(logStartOffset, lowest(checkpointed ?? logEndOffset, logEndOffset));
    const openTransactions = only === undefined ? readOpenTransactions(directory, logEndOffset) : null;
    const firstOpen = [...(openTransactions?.values() ?? [])].reduce(
      (low, next) => lowest(low, next),
      highWatermark,
    );
    return {
      ...measured,
      segments: segments.map((segment) => segment.extent()),
      logStartOffset,
      lastStableOffset: highest(logStartOffset, firstOpen),
      highWatermark,
      logEndOffset,
      openTransactions,
    };
  });
}

/** A lone file of batches that is not named like a segment, taken as a log by itself. */
export function viewAsLog(view: FolderView, name: string): FolderView {
  return readPartition(view, (reader) => {
    if (reader.open(name)[1].form !== 'batches') {
      throw new CordwoodError(
        'invalid',
        `${name} holds no records. Give a partition's folder, or a .log file.`,
      );
    }
    const segment = reader.batches({ file: name });
    const end = segment.readableEnd();
    const offsets = {
      logStartOffset: segment.baseOffset,
      lastStableOffset: end,
      highWatermark: end,
      logEndOffset: end,
    };
    return { ...view, ...offsets, segments: [segment.extent()] };
  });
}

/** Of the broker in whose log directory a partition's folder lies. */
export function hasStoppedCleanly(directory: string): boolean {
  return forgivingDisk.size(join(dirname(directory), CLEAN_SHUTDOWN_MARKER)) !== null;
}

function fileNamesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const target = entry.isSymbolicLink() ? ifReadable(() => statSync(join(folder, entry.name))) : entry;
    return target?.isDirectory() ? [] : entry.name;
  });
}

/** The partition's entry in a checkpoint of the log directory that it lies in, if it lies in one. */
function readCheckpoint(directory: string, name: string): bigint | undefined {
  const entries = parseIfSound({ path: join(dirname(directory), name) }, (bytes) =>
    parseOffsetCheckpoint(bytes.toString()),
  );
  return entries?.find((entry) => partitionFolderName(entry) === basename(directory))?.offset;
}

/** From the snapshot that a clean stop leaves; null without one. */
function readOpenTransactions(directory: string, logEndOffset: bigint): Map<bigint, bigint> | null {
  const entries = parseIfSound(
    { path: join(directory, segmentFileName(logEndOffset, 'snapshot')) },
    parseProducerSnapshot,
  );
  return entries && openTransactionsOf(entries);
}

function dropUnusedSlots({ offsetIndex, timeIndex, baseOffset, sizeBytes }: SegmentReader): void {
  narrow(offsetIndex, ({ position }) => position > 0 && position < sizeBytes);
  narrow(timeIndex, ({ timestamp, offset }) => timestamp !== 0n || offset !== baseOffset);
}

/** An index whose last entry is in use is whole, whatever is wrong inside it. */
function narrow<Entry>(index: SparseIndex<Entry>, isUsed: (entry: Entry) => boolean): void {
  const usedCount = (): number => {
    const last = index.last();
    if (last && !isUsed(last)) index.narrow(isUsed);
    return index.entryCount;
  };
  index.entryCount = ifReadable(usedCount) ?? 0;
}
