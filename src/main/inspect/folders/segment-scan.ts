/** Reads found segments past damage. An index only shortens the way, and only where the log bears it out. */
import { type IndexLayout, offsetIndexLayout, timeIndexLayout } from '../../format/index-entry.ts';
import { isLegacy, openLegacy } from '../../format/legacy-message.ts';
import type { Batch, BatchHeader } from '../../format/record-batch.ts';
import { readRecords, type StoredRecord } from '../../format/records.ts';
import { bisect } from '../../log/bisect.ts';
import { type ReadableFile, readBytes } from '../../system/disk.ts';
import { realDisk } from '../../system/real-disk.ts';
import { isFlaw, probeEntry } from '../entry-probe.ts';
import { FileWindow } from '../file-window.ts';
import { type Damage, SalvageScanner, type SoundBatch } from '../salvage-scanner.ts';
import { withSource } from '../walk/source-file.ts';
import type { FoundFile } from './listing.ts';
import { ifReadable, isReadFailure } from '../whole-file.ts';

/** In order of offset, without leftovers. */
export function servedSegments(files: readonly FoundFile[]): FoundFile[] {
  return files.filter(({ kind, leftover }) => kind === 'log' && leftover === null);
}

/** The path of a segment's index, or of an index's segment. */
export function siblingPath({ path }: FoundFile, kind: 'log' | 'index' | 'timeindex'): string | null {
  const [, stem, suffix] = /^(.*\d{20})\.(?:log|index|timeindex)((?:\.[a-z]+)*)$/s.exec(path) ?? [];
  return stem === undefined ? null : `${stem}.${kind}${suffix}`;
}

export function* scanSegment(segment: FoundFile, position = 0): Generator<SoundBatch | Damage> {
  const file = realDisk.open(segment.path, 'read');
  try {
    // A KRaft snapshot is named after its end, and counts from 0.
    const minOffset = segment.kind === 'log' ? (segment.offset ?? 0n) : 0n;
    yield* new SalvageScanner(file, segment.sizeBytes, { position, minOffset });
  } finally {
    file.close();
  }
}

/** In any message format. Throws `FormatError`. */
export function recordsOf(batch: Batch): Iterable<StoredRecord> {
  return isLegacy(batch.header) ? openLegacy(batch).messages : readRecords(batch);
}

/** A batch's position, before which no record reaches `offset`. */
export function positionOfOffset(segment: FoundFile, offset: bigint): number {
  const entry = lastEntry(
    segment,
    'index',
    offsetIndexLayout,
    (at) => at.position > 0 && at.offset <= offset,
  );
  if (!entry || entry.position >= segment.sizeBytes) return 0;
  const header = attempt(segment.path, (file) => {
    const probed = probeEntry(new FileWindow(file, segment.sizeBytes), entry.position);
    return isFlaw(probed) ? null : probed;
  });
  return header && header.baseOffset <= offset ? entry.position : 0;
}

/** A batch's position, before which no record reaches `timestamp`. */
export function positionOfTime(segment: FoundFile, timestamp: bigint): number {
  const isEarlier = (at: { timestamp: bigint }): boolean => at.timestamp > 0n && at.timestamp < timestamp;
  const entry = lastEntry(segment, 'timeindex', timeIndexLayout, isEarlier);
  if (!entry) return 0;
  for (const stretch of scanSegment(segment, positionOfOffset(segment, entry.offset))) {
    if (stretch.kind === 'damage') break;
    if (stretch.header.lastOffset < entry.offset) continue;
    return stretch.header.maxTimestamp === entry.timestamp ? stretch.position : 0;
  }
  return 0;
}

/** The last batch that can be read. */
export function lastBatchOf(segments: readonly FoundFile[]): BatchHeader | null {
  for (const segment of segments.toReversed()) {
    let last: BatchHeader | null = null;
    try {
      for (const stretch of scanSegment(segment, positionOfOffset(segment, 2n ** 63n))) {
        if (stretch.kind === 'batch') last = stretch.header;
      }
    } catch (error) {
      if (!isReadFailure(error)) throw error;
    }
    if (last) return last;
  }
  return null;
}

/** Bisects for the last entry that `isBefore` accepts. Unused slots are zeros, which it must not. */
function lastEntry<Entry>(
  segment: FoundFile,
  kind: 'index' | 'timeindex',
  layout: IndexLayout<Entry>,
  isBefore: (entry: Entry) => boolean,
): Entry | null {
  const path = siblingPath(segment, kind);
  const { entryBytes } = layout;
  if (path === null) return null;
  return attempt(path, (file, sizeBytes) => {
    const entryAt = (slot: number): Entry | null => {
      const bytes = readBytes(file, slot * entryBytes, entryBytes);
      const entry = bytes.length === entryBytes ? layout.read(bytes, 0, segment.offset ?? 0n) : null;
      return entry && isBefore(entry) ? entry : null;
    };
    const slot = bisect(Math.floor(sizeBytes / entryBytes), (at) => entryAt(at) !== null);
    return slot < 0 ? null : entryAt(slot);
  });
}

/** Null if the file is missing, empty or unreadable. A pipe has no size, so it is never opened. */
function attempt<Answer>(
  path: string,
  read: (file: ReadableFile, sizeBytes: number) => Answer,
): Answer | null {
  return ifReadable(() => (realDisk.size(path) ? withSource(path, read) : null));
}
