/** The small files beside a log: checkpoints, properties and producer snapshots. */
import { statSync } from 'node:fs';
import { FormatError } from '../format/format-error.ts';
import { isSystemError, readBytes } from '../system/disk.ts';
import { realDisk } from '../system/real-disk.ts';
import { FileShrank } from './file-window.ts';
import type { FoundFile } from './folders/listing.ts';

/** Snapshots of a million producers and checkpoints of as many partitions fit. */
const MAX_WHOLE_FILE_BYTES = 64 * 1024 * 1024;

type Located = Pick<FoundFile, 'path'>;

/** Measures the file afresh, since a running broker may have changed it. Throws `FormatError` if it is too large. */
export function readWhole(file: Located): Buffer {
  const found = statSync(file.path);
  // Opening a pipe would wait for ever.
  if (!found.isFile()) throw new FormatError('it is not a regular file');
  if (found.size > MAX_WHOLE_FILE_BYTES) {
    throw new FormatError(`it has ${found.size} bytes, and such a file is read only up to 64 MiB`);
  }
  return readRange(file, 0, found.size);
}

/** Fewer bytes at the file's end. */
export function readRange({ path }: Located, position: number, length: number): Buffer {
  const file = realDisk.open(path, 'read');
  try {
    return readBytes(file, position, length);
  } finally {
    file.close();
  }
}

/** For a file that only gives context. Null if it is missing, unreadable or malformed. */
export function parseIfSound<Parsed>(
  file: Located | undefined,
  parse: (bytes: Buffer) => Parsed,
): Parsed | null {
  return file ? ifReadable(() => parse(readWhole(file))) : null;
}

export function parseTextIfSound<Parsed>(
  files: readonly FoundFile[],
  name: string,
  parse: (text: string) => Parsed,
): Parsed | null {
  const file = files.find((candidate) => candidate.name === name);
  return parseIfSound(file, (bytes) => parse(bytes.toString()));
}

/** One file that cannot be read must not hide the rest. It says why when it is opened. */
export function ifReadable<Answer>(read: () => Answer): Answer | null {
  try {
    return read();
  } catch (error) {
    if (isReadFailure(error)) return null;
    throw error;
  }
}

/** Whether a file is at fault, as opposed to a bug of ours. */
export function isReadFailure(error: unknown): error is Error {
  return error instanceof FormatError || error instanceof FileShrank || isSystemError(error);
}
