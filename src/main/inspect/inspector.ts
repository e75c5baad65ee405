import { join } from 'node:path';
import type { Arguments, CallName, Result } from '../../shared/api/calls.ts';
import type { ReplicaFiles } from '../../shared/api/files.ts';
import { CordwoodError } from '../../shared/errors.ts';
import { PAYLOAD_PREVIEW_BYTES } from '../../shared/limits.ts';
import { segmentFileName } from '../../shared/segment-file-name.ts';
import type { PartitionView } from '../log/partition-view.ts';
import { readBytes } from '../system/disk.ts';
import { realDisk } from '../system/real-disk.ts';
import { readBatchPage } from './batch-page.ts';
import { explainSeek } from './explain-seek.ts';
import { viewFolder } from './folder-view.ts';
import { findGaps } from './gaps.ts';
import { openBatch, type OpenedBatch } from './opened-batch.ts';
import { type PartitionReader, readPartition } from './partition-reader.ts';

export type FileCall = Extract<CallName, `files.${string}`>;

const TEXT_FILE = /(-checkpoint|\.metadata|\.properties)(\.tmp)?$/;

const answers: { [Name in FileCall]: (reader: PartitionReader, input: Arguments<Name>) => Result<Name> } = {
  'files.list': ({ view }) => listFiles(view),
  'files.batches': (reader, input) => readBatchPage(reader, reader.segment(input.segment), input),
  'files.batch': (reader, input) => batchAt(reader, input).detail(reader, reader.segment(input.segment)),
  'files.records': (reader, input) => batchAt(reader, input).records(input.start, input.limit),
  'files.recordAtByte': (reader, input) => batchAt(reader, input).recordAtByte(input.byte),
  'files.decompressedBytes': (reader, input) =>
    batchAt(reader, input).decompressedBytes(input.start, input.length),
  'files.offsetIndex': (reader, { segment, start, limit }) =>
    reader.segment(segment).offsetIndex.entries(start, limit),
  'files.timeIndex': (reader, { segment, start, limit }) =>
    reader.segment(segment).timeIndex.entries(start, limit),
  'files.transactionIndex': (reader, { segment, start, limit }) =>
    reader.segment(segment).transactionIndex.entries(start, limit),
  'files.gaps': findGaps,
  'files.seek': (reader, { target }) => explainSeek(reader, target, PAYLOAD_PREVIEW_BYTES),

  'files.bytes'({ view, files }, { file, start, length }) {
    // Only a name from the listing is accepted, so no path can lead out of the folder.
    if (!fileNames(view).includes(file)) {
      throw new CordwoodError('not-found', `The partition has no file named "${file}".`);
    }
    return new Uint8Array(readBytes(files.file(join(view.directory, file)), start, length));
  },
};

/** Answers one of the window's questions about a partition's files, given a view of them or their folder. */
export function inspect<Name extends FileCall>(
  source: PartitionView | string,
  name: Name,
  input: Arguments<Name>,
): Result<Name> {
  if (typeof source === 'string' && realDisk.size(source) === null) {
    throw new CordwoodError(
      'not-found',
      'This replica has no folder. Its broker will copy the partition when it starts.',
    );
  }
  const view = typeof source === 'string' ? viewFolder(source) : source;
  return readPartition(view, (reader) => answers[name](reader, input));
}

function batchAt(
  reader: PartitionReader,
  { segment, batchPosition }: { segment: bigint; batchPosition: number },
): OpenedBatch {
  return openBatch(reader.segment(segment), batchPosition);
}

function fileNames({ directory }: PartitionView): string[] {
  return realDisk.list(directory).flatMap(({ name, isDirectory }) => (isDirectory ? [] : [name]));
}

function listFiles(view: PartitionView): ReplicaFiles {
  const { directory, generation, segments, logStartOffset, highWatermark, logEndOffset } = view;
  const segmentFiles = new Set(
    segments.flatMap(({ baseOffset }) =>
      (['log', 'index', 'timeindex'] as const).map((suffix) => segmentFileName(baseOffset, suffix)),
    ),
  );
  return {
    directory,
    generation,
    logStartOffset,
    highWatermark,
    logEndOffset,
    segments: segments.map((extent, place) => ({
      generation,
      ...extent,
      endOffset: segments[place + 1]?.baseOffset ?? logEndOffset,
    })),
    otherFiles: fileNames(view)
      .filter((name) => !segmentFiles.has(name))
      .sort()
      .map((name) => ({
        name,
        sizeBytes: realDisk.size(join(directory, name)) ?? 0,
        kind: TEXT_FILE.test(name) ? 'text' : 'binary',
      })),
  };
}
