import type { Disk } from '../system/disk.ts';
import type { System } from '../system/system.ts';
import { findBatch } from './lookup.ts';
import type { ProducerSnapshots } from './producer-snapshots.ts';
import { Segment } from './segment.ts';
import { copyTail, setAsideSegment } from './set-aside.ts';

/**
 * Sets aside the batch that holds `offset` and all after it, and returns the segment that is then the last.
 * Snapshots go before batches, and segments newest first, so that a crash at any step leaves a prefix.
 */
export function truncateSegments(
  disk: Disk,
  segments: Segment[],
  snapshots: ProducerSnapshots,
  offset: bigint,
): Segment {
  const place = Math.max(
    0,
    segments.findLastIndex(({ baseOffset }) => baseOffset <= offset),
  );
  const last = segments[place];
  if (!last) throw new Error('A log always has a segment.');
  const first = findBatch([last], offset);
  const endOffset = first?.header.baseOffset ?? last.tail().endOffset;
  snapshots.removeWhere((snapshot) => snapshot > endOffset);
  const later = segments.splice(place + 1).reverse();
  // All of them, since nothing would close the rest after a failure.
  for (const segment of later) segment.close();
  for (const segment of later) setAsideSegment(disk, segment);
  if (first) {
    copyTail(disk, last, first.position);
    last.truncate(first.position, endOffset);
  }
  return last;
}

/** Sets aside every segment, in the same order, and returns the empty one that the log begins with again. */
export function startOver(
  system: System,
  directory: string,
  segments: Segment[],
  snapshots: ProducerSnapshots,
): Segment {
  snapshots.removeWhere(() => true);
  for (const segment of segments.toReversed()) setAsideSegment(system.disk, segment);
  const first = Segment.create(system, directory, 0n);
  segments.splice(0, segments.length, first);
  return first;
}
