import { join } from 'node:path';
import type { OtherFile } from '../../shared/api/files.ts';
import { CordwoodError } from '../../shared/errors.ts';
import { classifyFile } from '../../shared/log-file-name.ts';
import { FormatError } from '../format/format-error.ts';
import { errorCodeOf, isSystemError, type ReadableFile } from '../system/disk.ts';
import { FileCache } from '../system/file-cache.ts';
import { realDisk } from '../system/real-disk.ts';
import { findFile, type FolderView } from './folder-files.ts';
import { InspectedSegment } from './inspected-segment.ts';
import { leadsWithin } from './real-path.ts';

/** A folder's files as a view bounds them. It cannot write. */
export class PartitionReader {
  readonly files = new FileCache(realDisk, 'read');
  readonly segments: InspectedSegment[];

  constructor(readonly view: FolderView) {
    const { directory, only } = view;
    this.segments = view.segments.map((extent) => new InspectedSegment(this.files, directory, extent, only));
  }

  segment(baseOffset: bigint): InspectedSegment {
    const segment = this.segments.find((candidate) => candidate.baseOffset === baseOffset);
    if (!segment) throw new CordwoodError('not-found', `No segment starts at offset ${baseOffset}.`);
    return segment;
  }

  segmentAfter(segment: InspectedSegment): InspectedSegment | undefined {
    const place = this.segments.indexOf(segment);
    return place < 0 ? undefined : this.segments[place + 1];
  }

  /** The batches of any file by its name, or else of a segment by its base offset. */
  batches({ file, segment = 0n }: { file?: string; segment?: bigint }): InspectedSegment {
    if (file === undefined) return this.segment(segment);
    const { directory } = this.view;
    const [, { kind, offset, sizeBytes }] = this.open(file);
    // A KRaft snapshot is named after where it ends, and numbers its records from 0.
    const baseOffset = (kind === 'log' && offset) || 0n;
    const extent = { baseOffset, sizeBytes, indexEntries: 0, timeIndexEntries: 0, abortedTransactions: 0 };
    const path = join(directory, file);
    return (
      this.segments.find(({ log }) => log.path === path) ??
      new InspectedSegment(this.files, directory, extent, file)
    );
  }

  open(name: string): [ReadableFile, OtherFile] {
    const facts = findFile(this.view, name);
    if (!facts) throw new CordwoodError('not-found', `The folder has no file named "${name}".`);
    const { directory, only } = this.view;
    const path = join(directory, name);
    // Operators link Kafka's files and folders to other disks. Any other link may lead to anything.
    if (only === undefined && classifyFile(name).kind === 'other' && !leadsWithin(directory, path)) {
      throw new CordwoodError(
        'refused',
        `${name} is a link that leads out of its folder, and is not Kafka's.`,
      );
    }
    return [this.files.file(path), facts];
  }
}

/** Holds files open for one question only, so that the broker is free to rename or delete them. */
export function readPartition<Answer>(
  view: FolderView,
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
