/** The small files beside a log: checkpoints, properties and producer snapshots. */
import { statSync } from 'node:fs';
import { FormatError } from '../format/format-error.ts';
import { isSystemError, readBytes } from '../system/disk.ts';
import { realDisk } from '../system/real-disk.ts';
import { FileShrank } from './file-window.ts';
import type { FoundFile } from './folders/listing.ts';

const MIB = 1024 * 1024;
/** A parsed file takes several times its size, and a check or a question from the page must stay small. */
export const MAX_PARSED_BYTES = 16 * MIB;
/** For dumping, and for listing groups. Snapshots of a million producers and checkpoints of as many partitions fit. */
export const MAX_DUMPED_BYTES = 64 * MIB;

type Located = Pick<FoundFile, 'path'>;

/** Measures the file afresh, since a running broker may have changed it. Throws `FormatError` if it is too large. */
export function readWhole(file: Located, maxBytes = MAX_PARSED_BYTES): Buffer {
  const found = statSync(file.path);
  // Opening a pipe would wait for ever.
  if (!found.isFile()) throw new FormatError('it is not a regular file');
  if (found.size > maxBytes) {
    throw new FormatError(
      `it has ${found.size} bytes, and such a file is read only up to ${maxBytes / MIB} MiB`,
    );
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
  maxBytes?: number,
): Parsed | null {
  return file ? ifReadable(() => parse(readWhole(file, maxBytes))) : null;
}

export function parseTextIfSound<Parsed>(
  files: readonly FoundFile[],
  name: string,
  parse: (text: string) => Parsed,
  maxBytes?: number,
): Parsed | null {
  const file = files.find((candidate) => candidate.name === name);
  return parseIfSound(file, (bytes) => parse(bytes.toString()), maxBytes);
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
