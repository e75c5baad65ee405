import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { CordwoodError } from '../../shared/errors.ts';
import { parsePartitionFolderName } from '../format/partition-folder-name.ts';
import { LogDamage } from '../log/batch-scanner.ts';
import type { PartitionView } from '../log/partition-view.ts';
import { listOffsets, measureSegment, type SegmentReader } from '../log/segment-reader.ts';
import { realDisk } from '../system/real-disk.ts';
import { readPartition } from './partition-reader.ts';

/**
 * A view of a partition folder that no cluster of ours describes. A broker may be writing to it or
 * may have crashed, so preallocated index slots and a torn last batch are left out.
 */
export function viewFolder(path: string): PartitionView {
  const directory = resolve(path);
  const bases = findSegments(directory);
  const logStartOffset = bases[0] ?? 0n;
  const measured = {
    directory,
    segments: bases.map((baseOffset) => measureSegment(realDisk, directory, baseOffset)),
    logStartOffset,
    highWatermark: logStartOffset,
    logEndOffset: logStartOffset,
  };
  return readPartition(measured, ({ segments }) => {
    for (const segment of segments) dropUnusedSlots(segment);
    const last = segments.at(-1);
    const logEndOffset = last ? findEnd(last) : logStartOffset;
    return {
      ...measured,
      segments: segments.map((segment) => segment.extent()),
      highWatermark: logEndOffset,
      logEndOffset,
    };
  });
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
