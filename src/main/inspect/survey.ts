/**
 * Stands in for indexes that are missing or wrong: one quick pass over a file's headers, only as far as
 * a question needs, notes a batch in every half megabyte. The notes are kept for later questions.
 */
import { statSync } from 'node:fs';
import type { TimeIndexEntry } from '../../shared/api/files.ts';
import { keepRecent } from '../../shared/keep-recent.ts';
import { LegacyField } from '../format/legacy-message.ts';
import {
  BATCH_HEADER_BYTES,
  BatchField,
  type BatchHeader,
  MAGIC,
  NO_TIMESTAMP,
  readBatchSize,
} from '../format/record-batch.ts';
import { isFlaw, probeEntry, smallestEntryBytes } from './entry-probe.ts';
import { FileShrank, FileWindow } from './file-window.ts';
import { type BatchFile, type FlawedStretch, walkLog } from './stretches.ts';

export const LANDMARK_BYTES = 512 * 1024;
const REMEMBERED_FILES = 128;

/** The start of the file, or of a sound batch. */
export interface Landmark {
  position: number;
  header: BatchHeader | null;
  /** Every batch before it ends below this. Null where offsets are out of order. */
  offset: bigint | null;
  /** The largest timestamp before it. */
  newest: TimeIndexEntry;
}

const START: Landmark = {
  position: 0,
  header: null,
  offset: null,
  newest: { timestamp: NO_TIMESTAMP, offset: 0n },
};

export class Survey {
  readonly damage = new Map<number, FlawedStretch>();
  private landmarks = [START];
  private stamp = '';

  /** The last landmark that `isBefore` the goal, going on with the pass while that is the last one known. */
  last(file: BatchFile, isBefore: (landmark: Landmark) => boolean | null): Landmark {
    const window = new FileWindow(file.log, file.sizeBytes);
    for (let last = this.landmarks.at(-1) ?? START; last === START || isBefore(last) !== false;) {
      const next = unlessShrunk(() => hop(window, last)) ?? walk(file, last);
      if (!next) break;
      this.landmarks.push((last = next));
    }
    return this.landmarks.findLast(isBefore) ?? START;
  }

  /** A file that has only grown keeps its landmarks. */
  refresh(file: BatchFile, stamp: string): void {
    if (stamp === this.stamp) return;
    this.stamp = stamp;
    this.damage.clear();
    const { position, header } = this.landmarks.at(-1) ?? START;
    const now = unlessShrunk(() => soundAt(new FileWindow(file.log, file.sizeBytes), position));
    if (now?.crc !== header?.crc || now?.baseOffset !== header?.baseOffset) this.landmarks = [START];
  }
}

/** Least recently asked first. */
const surveys = new Map<string, Survey>();

export function surveyOf(path: string, file: BatchFile): Survey {
  const { ino, mtimeNs } = statSync(path, { bigint: true });
  const key = `${ino} ${path}`;
  const survey = keepRecent(surveys, key, surveys.get(key) ?? new Survey(), REMEMBERED_FILES);
  survey.refresh(file, `${mtimeNs} ${file.sizeBytes}`);
  return survey;
}

/** Follows lengths alone, and checks only the batches that the landmark rests on. Null if one is unsound. */
function hop(window: FileWindow, from: Landmark): Landmark | null {
  const bytes = window.view(from.position, LANDMARK_BYTES + BATCH_HEADER_BYTES);
  let [at, lastAt, newestAt, newestTime] = [0, 0, 0, -Infinity];
  while (at < LANDMARK_BYTES) {
    if (at + BATCH_HEADER_BYTES > bytes.length) return null;
    const magic = bytes[at + BatchField.magic] ?? -1;
    const sizeBytes = readBatchSize(bytes, at);
    if (sizeBytes < (smallestEntryBytes(magic) ?? Infinity)) return null;
    const field = at + (magic === MAGIC ? BatchField.maxTimestamp : LegacyField.timestamp);
    const time = magic === 0 ? -1 : bytes.readInt32BE(field) * 2 ** 32 + bytes.readUInt32BE(field + 4);
    if (time > newestTime) [newestTime, newestAt] = [time, at];
    lastAt = at;
    at += sizeBytes;
  }
  const newest = soundAt(window, from.position + newestAt);
  const previous = lastAt === newestAt ? newest : soundAt(window, from.position + lastAt);
  const header = soundAt(window, from.position + at);
  return (
    newest && previous && header && landmark(from.position + at, header, previous, newer(from.newest, newest))
  );
}

function walk(file: BatchFile, from: Landmark): Landmark | null {
  let { newest } = from;
  let previous: BatchHeader | null = null;
  for (const { position, header, flaw } of walkLog(file, from.position)) {
    if (flaw) continue;
    if (position >= from.position + LANDMARK_BYTES) return landmark(position, header, previous, newest);
    newest = newer(newest, (previous = header));
  }
  return null;
}

function landmark(
  position: number,
  header: BatchHeader,
  previous: BatchHeader | null,
  newest: TimeIndexEntry,
): Landmark {
  const isInOrder = previous !== null && previous.lastOffset < header.lastOffset;
  return { position, header, offset: isInOrder ? previous.lastOffset + 1n : null, newest };
}

export function newer(newest: TimeIndexEntry, { maxTimestamp, lastOffset }: BatchHeader): TimeIndexEntry {
  return maxTimestamp > newest.timestamp ? { timestamp: maxTimestamp, offset: lastOffset } : newest;
}

export function soundAt(window: FileWindow, position: number): BatchHeader | null {
  const probed = position >= 0 && position < window.sizeBytes ? probeEntry(window, position) : null;
  return probed && !isFlaw(probed) ? probed : null;
}

export function unlessShrunk<Answer>(read: () => Answer): Answer | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof FileShrank) return null;
    throw error;
  }
}
