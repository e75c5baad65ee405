import { CordwoodError } from '../../shared/errors.ts';
import { FormatError } from '../format/format-error.ts';
import type { PartitionView } from '../log/partition-view.ts';
import { SegmentReader } from '../log/segment-reader.ts';
import { errorCodeOf, isSystemError } from '../system/disk.ts';
import { FileCache } from '../system/file-cache.ts';
import { realDisk } from '../system/real-disk.ts';

/** A partition's files as a view bounds them. It cannot write. */
export class PartitionReader {
  readonly files = new FileCache(realDisk, 'read');
  readonly segments: SegmentReader[];

  constructor(readonly view: PartitionView) {
    this.segments = view.segments.map((extent) => new SegmentReader(this.files, view.directory, extent));
  }

  segment(baseOffset: bigint): SegmentReader {
    const segment = this.segments.find((candidate) => candidate.baseOffset === baseOffset);
    if (!segment) throw new CordwoodError('not-found', `No segment starts at offset ${baseOffset}.`);
    return segment;
  }
}

/** Holds files open for one question only, so that the broker is free to rename or delete them. */
export function readPartition<Answer>(
  view: PartitionView,
  question: (reader: PartitionReader) => Answer,
): Answer {
  const reader = new PartitionReader(view);
  try {
    return question(reader);
  } finally {
    reader.files.closeAll();
  }
}

export function explainReadError(error: unknown): unknown {
  if (error instanceof FormatError) return new CordwoodError('damaged', `Cannot read ${error.message}.`);
  if (!isSystemError(error)) return error;
  return new CordwoodError(errorCodeOf(error) === 'ENOENT' ? 'not-found' : 'folder-unusable', error.message);
}
