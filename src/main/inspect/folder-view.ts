import { statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { CordwoodError } from '../../shared/errors.ts';
import { highest, lowest } from '../../shared/offsets.ts';
import { segmentFileName } from '../../shared/segment-file-name.ts';
import { parseOffsetCheckpoint } from '../format/checkpoint.ts';
import { FormatError } from '../format/format-error.ts';
import { parsePartitionFolderName, partitionFolderName } from '../format/partition-folder-name.ts';
import { parseProducerSnapshot } from '../format/producer-snapshot.ts';
import { LogDamage } from '../log/batch-scanner.ts';
import { NO_GENERATION } from '../log/generation.ts';
import {
  CLEAN_SHUTDOWN_MARKER,
  HIGH_WATERMARK_CHECKPOINT,
  LOG_START_CHECKPOINT,
} from '../log/log-directory.ts';
import type { PartitionView } from '../log/partition-view.ts';
import { listOffsets, measureSegment, type SegmentReader } from '../log/segment-reader.ts';
import { isSystemError } from '../system/disk.ts';
import { realDisk } from '../system/real-disk.ts';
import { readPartition } from './partition-reader.ts';

/**
 * A view of a partition folder that no cluster of ours describes. A broker may be writing to it or
 * may have crashed, so preallocated index slots and a torn last batch are left out.
 */
export function viewFolder(path: string): PartitionView {
  const directory = resolve(path);
  const bases = findSegments(directory);
  const firstOffset = bases[0] ?? 0n;
  const measured = {
    directory,
    segments: bases.map((baseOffset) => measureSegment(realDisk, directory, baseOffset)),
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
    const logEndOffset = last ? findEnd(last) : firstOffset;
    const saved = (name: string): bigint | undefined => readCheckpoint(directory, name);
    const logStartOffset = highest(firstOffset, lowest(saved(LOG_START_CHECKPOINT) ?? 0n, logEndOffset));
    // Otherwise the checkpoint may be seconds old, and would call replicated records unreplicated.
    const stoppedCleanly = realDisk.size(join(dirname(directory), CLEAN_SHUTDOWN_MARKER)) !== null;
    const checkpointed = stoppedCleanly ? saved(HIGH_WATERMARK_CHECKPOINT) : undefined;
    const highWatermark = highest(logStartOffset, lowest(checkpointed ?? logEndOffset, logEndOffset));
    const openTransactions = readOpenTransactions(directory, logEndOffset);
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

/** The partition's entry in a checkpoint of the log directory that it lies in, if it lies in one. */
function readCheckpoint(directory: string, name: string): bigint | undefined {
  const entries = parseIfSound(join(dirname(directory), name), (bytes) =>
    parseOffsetCheckpoint(bytes.toString()),
  );
  return entries?.find((entry) => partitionFolderName(entry) === basename(directory))?.offset;
}

/** From the snapshot that a clean stop leaves; null without one. */
function readOpenTransactions(directory: string, logEndOffset: bigint): Map<bigint, bigint> | null {
  const entries = parseIfSound(
    join(directory, segmentFileName(logEndOffset, 'snapshot')),
    parseProducerSnapshot,
  );
  const open = entries?.filter(({ currentTxnFirstOffset }) => currentTxnFirstOffset >= 0n);
  return open ? new Map(open.map((entry) => [entry.producerId, entry.currentTxnFirstOffset])) : null;
}

function parseIfSound<Parsed>(path: string, parse: (bytes: Buffer) => Parsed): Parsed | null {
  try {
    const bytes = realDisk.readFile(path);
    return bytes && parse(bytes);
  } catch (error) {
    if (error instanceof FormatError || isSystemError(error)) return null;
    throw error;
  }
}

function findSegments(directory: string): bigint[] {
  const refuse = (problem: string): never => {
    throw new CordwoodError('invalid', `${directory} ${problem}`);
  };
  const found = statSync(directory, { throwIfNoEntry: false }) ?? refuse('does not exist.');
  if (!found.isDirectory()) refuse(`is a file. Give its partition's folder, ${dirname(directory)}.`);
  const entries = realDisk.list(directory);
  const bases = listOffsets(
    entries.map(({ name }) => name),
    'log',
  );
  if (bases.length > 0) return bases;
  const partition = entries.find(({ name, isDirectory }) => isDirectory && parsePartitionFolderName(name));
  const hint = partition ? ` Try one of its partitions, such as ${join(directory, partition.name)}.` : '';
  return refuse(`is not a partition folder: it has no segment such as 00000000000000000000.log.${hint}`);
}

function dropUnusedSlots(segment: SegmentReader): void {
  const { offsetIndex, timeIndex, baseOffset } = segment;
  offsetIndex.narrow(({ position }) => position > 0 && position < segment.sizeBytes);
  timeIndex.narrow(({ timestamp, offset }) => timestamp !== 0n || offset !== baseOffset);
}

/** The offset after the last readable batch. A torn write is left out of the segment; damage stays in, to be shown. */
function findEnd(segment: SegmentReader): bigint {
  try {
    return segment.tail().endOffset;
  } catch (error) {
    if (!(error instanceof LogDamage)) throw error;
    const { sizeBytes } = segment;
    segment.sizeBytes = error.position;
    dropUnusedSlots(segment);
    const endOffset = findEnd(segment);
    if (!error.isTorn) segment.sizeBytes = sizeBytes;
    return endOffset;
  }
}
