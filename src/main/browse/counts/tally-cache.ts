import { NO_GENERATION } from '../../log/generation.ts';
import type { SegmentTally } from './segment-tally.ts';

/** In tallies' entries: about 80 MiB. */
const MAX_SIZE = 1_000_000;
/** A log that is still being asked about stays, or a count that outgrows the cache would never end. */
const IN_USE_MS = 10_000;

export interface LogTallies {
  /** By base offset. */
  bySegment: Map<bigint, SegmentTally>;
  /** The log's, when they were last revised. */
  generation: number;
  /** The log start and the number of sealed segments that had been counted, when that was last done. */
  coarsenedAt?: string;
}

interface Entry extends LogTallies {
  size: number;
  usedAtMs: number;
}

/** Least recently used first. */
const entries = new Map<string, Entry>();
let latest: Entry | undefined;
let totalSize = 0;

/** The caller changes them in place. They are weighed when the next log is asked for. */
export function talliesOf(path: string): LogTallies {
  const nowMs = performance.now();
  if (latest) {
    const size = [...latest.bySegment.values()].reduce((sum, tally) => sum + tally.size, 1);
    totalSize += size - latest.size;
    latest.size = size;
  }
  latest = entries.get(path) ?? { bySegment: new Map(), generation: NO_GENERATION, size: 0, usedAtMs: 0 };
  latest.usedAtMs = nowMs;
  entries.delete(path);
  entries.set(path, latest);
  for (const [oldest, { size, usedAtMs }] of entries) {
    if (totalSize <= MAX_SIZE || nowMs - usedAtMs < IN_USE_MS) break;
    entries.delete(oldest);
    totalSize -= size;
  }
  return latest;
}
