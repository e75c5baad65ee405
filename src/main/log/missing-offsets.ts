import { highest } from '../../shared/offsets.ts';
import { isSystemError } from '../system/disk.ts';
import { LogDamage } from './batch-scanner.ts';
import type { SegmentReader } from './segment-reader.ts';

/**
 * How many offsets from `from` on lie in no segment. Each segment ends where the next begins, also after
 * compaction, so these are the ones that lost files held. Sizes cannot tell: each replica compacts by itself.
 */
export function missingOffsets(segments: readonly SegmentReader[], from: bigint): bigint {
  let missing = 0n;
  let covered = from;
  for (const segment of segments) {
    if (segment.baseOffset > covered) missing += segment.baseOffset - covered;
    if (segment !== segments.at(-1)) covered = highest(from, readableEnd(segment));
  }
  return missing;
}

function readableEnd(segment: SegmentReader): bigint {
  try {
    return segment.tail().endOffset;
  } catch (error) {
    if (error instanceof LogDamage || isSystemError(error)) return segment.baseOffset;
    throw error;
  }
}
