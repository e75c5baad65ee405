import { basename, dirname, relative, sep } from 'node:path';
import { groupBy } from '../../../shared/group-by.ts';
import { isWithin } from '../../system/paths.ts';
import type { Found, FoundPartition } from '../folders/discover.ts';
import type { FoundFile } from '../folders/listing.ts';

export interface LogSegment {
  file: FoundFile;
  /** Null for a file whose name does not tell. */
  baseOffset: bigint | null;
  /** Of the next segment. Null for the last. */
  nextOffset: bigint | null;
  /** Of the next segment that holds any bytes. */
  nextFilledOffset: bigint | null;
  /** Its offset and time index. None while compaction replaces it, since they may then be another file's. */
  indexes: FoundFile[];
}

/**
 * The files that make up a partition's log, each offset once. A crash in the midst of compaction can leave records
 * only in a finished `.swap` file, which then stands in for the segment that it was about to replace.
 */
export function segmentsOf(files: readonly FoundFile[]): LogSegment[] {
  const logs = files.filter(({ kind }) => kind === 'log');
  const plain = new Set(logs.filter(({ leftover }) => leftover === null).map(({ offset }) => offset));
  const unfinished = files.find(({ leftover }) => leftover === 'cleaned')?.offset ?? null;
  const standsIn = ({ leftover, offset }: FoundFile): boolean =>
    leftover === 'swap' && !plain.has(offset) && (unfinished === null || (offset ?? 0n) < unfinished);

  const replaced = new Set(files.filter(({ leftover }) => leftover).map(({ offset }) => offset));
  const indexes = groupBy(files, ({ kind, offset }) =>
    !replaced.has(offset) && (kind === 'index' || kind === 'timeindex') ? [offset] : [],
  );

  let nextOffset: bigint | null = null;
  let nextFilledOffset: bigint | null = null;
  const segments: LogSegment[] = [];
  for (const file of logs.filter((log) => log.leftover === null || standsIn(log)).toReversed()) {
    segments.push({
      file,
      baseOffset: file.offset,
      nextOffset,
      nextFilledOffset,
      indexes: indexes.get(file.offset) ?? [],
    });
    nextOffset = file.offset;
    if (file.sizeBytes > 0) nextFilledOffset = file.offset;
  }
  return segments.toReversed();
}

export function loneSegment(file: FoundFile, baseOffset = file.offset): LogSegment {
  return { file, baseOffset, nextOffset: null, nextFilledOffset: null, indexes: [] };
}

/** The segments that were asked for: those of a partition, or the one file. */
export function chosenSegments({ file }: Found, partition: FoundPartition | undefined): LogSegment[] {
  const all = segmentsOf(partition?.files ?? []);
  if (!file) return all;
  if (file.kind !== 'log') return [];
  return [all.find((segment) => segment.file.path === file.path) ?? loneSegment(file)];
}

export function bytesOf(segments: readonly LogSegment[]): number {
  return segments.reduce((sum, { file }) => sum + file.sizeBytes, 0);
}

/** How a report names a path: from what was asked for, or in full if it lies elsewhere. */
export function nameWithin({ path: root, scope }: Pick<Found, 'path' | 'scope'>, path: string): string {
  if (scope === 'file' && dirname(path) === dirname(root)) return basename(path);
  return isWithin(root, path) ? relative(root, path).replaceAll(sep, '/') || '.' : path;
}
