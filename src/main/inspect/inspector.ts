import { join } from 'node:path';
import type { Arguments, CallName, Result } from '../../shared/api/calls.ts';
import type { FileOutline, ReplicaFiles } from '../../shared/api/files.ts';
import { CordwoodError } from '../../shared/errors.ts';
import { PAYLOAD_PREVIEW_BYTES } from '../../shared/limits.ts';
import { segmentFileName } from '../../shared/segment-file-name.ts';
import type { PartitionView } from '../log/partition-view.ts';
import { errorCodeOf, readBytes } from '../system/disk.ts';
import { realDisk } from '../system/real-disk.ts';
import { readBatchPage, readRow } from './batch-page.ts';
import { EntryFile } from './entry-file.ts';
import { explainSeek } from './explain-seek.ts';
import { filesIn, type FolderView } from './folder-files.ts';
import { viewFolder } from './folder-view.ts';
import { findGaps } from './gaps.ts';
import { openBatch, type OpenedBatch } from './opened-batch.ts';
import { type PartitionReader, readPartition } from './partition-reader.ts';
import { bytesOnDisk, decompressedBytes } from './shown-bytes.ts';
import { TextFile } from './text-file.ts';

export type FileCall = Extract<CallName, `files.${string}`>;

const answers: { [Name in FileCall]: (reader: PartitionReader, input: Arguments<Name>) => Result<Name> } = {
  'files.list': ({ view }) => listFiles(view),
  'files.batches': (reader, input) => readBatchPage(reader, reader.batches(input), input),
  'files.batch'(reader, input) {
    const content = batchAt(reader, input).content();
    const row = readRow(reader, reader.batches(input), input.batchPosition);
    if (!row) throw new CordwoodError('not-found', 'The file has just been emptied.');
    return { ...row, ...content };
  },
  'files.records': (reader, input) => batchAt(reader, input).records(input.start, input.limit),
  'files.recordAtByte': (reader, input) => batchAt(reader, input).recordAtByte(input.byte),
  'files.decompressedBytes': (reader, input) => decompressedBytes(batchAt(reader, input), input),
  'files.offsetIndex': (reader, { segment, start, limit }) =>
    reader.segment(segment).offsetIndex.entries(start, limit),
  'files.timeIndex': (reader, { segment, start, limit }) =>
    reader.segment(segment).timeIndex.entries(start, limit),
  'files.transactionIndex': (reader, { segment, start, limit }) =>
    reader.segment(segment).transactionIndex.entries(start, limit),
  'files.outline': (reader, { file, byte }) => outline(reader, file, byte),
  'files.entries': (reader, { file, start, limit }) =>
    new EntryFile(...reader.open(file)).entries(start, limit),
  'files.lines': (reader, { file, start, limit }) => new TextFile(...reader.open(file)).lines(start, limit),
  'files.gaps': findGaps,
  'files.seek': (reader, { target }) =>
    explainSeek(reader, target, { maxPayloadBytes: PAYLOAD_PREVIEW_BYTES }),

  'files.bytes'(reader, { file, showSecrets, ...range }) {
    const [opened, { form }] = reader.open(file);
    if (form === 'batches') return bytesOnDisk(reader.batches({ file }), range, showSecrets);
    return new Uint8Array(readBytes(opened, range.start, range.length));
  },
};

/** Answers one of the window's questions about files, given a view of a partition, any folder, or one file's path. */
export function inspect<Name extends FileCall>(
  source: PartitionView | string,
  name: Name,
  input: Arguments<Name>,
): Result<Name> {
  const answer = (view: FolderView): Result<Name> =>
    readPartition(view, (reader) => answers[name](reader, input));
  if (typeof source !== 'string') return answer(source);
  if (realDisk.size(source) === null) {
    throw new CordwoodError(
      'not-found',
      `${source} is not there. If this replica has no folder, its broker will copy the partition when it starts.`,
    );
  }
  try {
    return answer(viewFolder(source));
  } catch (error) {
    // A running broker may have removed a file since it was listed.
    if (errorCodeOf(error) !== 'ENOENT') throw error;
    return answer(viewFolder(source));
  }
}

function batchAt(reader: PartitionReader, input: Arguments<'files.batch'>): OpenedBatch {
  return openBatch(reader.batches(input), input.batchPosition, input.showSecrets);
}

function outline(reader: PartitionReader, name: string, byte: number | undefined): FileOutline {
  const [file, facts] = reader.open(name);
  if (facts.form === 'lines') return new TextFile(file, facts).outline(byte);
  const path = join(reader.view.directory, name);
  const index = reader.segments
    .flatMap(({ offsetIndex, timeIndex, transactionIndex }) => [offsetIndex, timeIndex, transactionIndex])
    .find((candidate) => candidate.file.path === path);
  return new EntryFile(file, facts).outline(byte, index?.entryCount);
}

function listFiles(view: FolderView): ReplicaFiles {
  const { directory, generation, segments, logStartOffset, highWatermark, logEndOffset } = view;
  const segmentFiles = new Set(
    segments.flatMap(({ baseOffset }) =>
      (['log', 'index', 'timeindex'] as const).map((suffix) => segmentFileName(baseOffset, suffix)),
    ),
  );
  const files = filesIn(view);
  const names = new Set(files.map(({ name }) => name));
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
      missingIndexes: (['index', 'timeindex'] as const).filter(
        (suffix) => !names.has(segmentFileName(extent.baseOffset, suffix)),
      ),
    })),
    otherFiles: files.filter(({ name }) => !segmentFiles.has(name)),
  };
}
