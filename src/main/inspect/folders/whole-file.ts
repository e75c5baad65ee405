import { FormatError } from '../../format/format-error.ts';
import { isSystemError, readBytes } from '../../system/disk.ts';
import { realDisk } from '../../system/real-disk.ts';
import { FileShrank } from '../file-window.ts';
import type { FoundFile } from './listing.ts';

/** Snapshots of a million producers and checkpoints of as many partitions fit. */
const MAX_WHOLE_FILE_BYTES = 64 * 1024 * 1024;

/** For the small files. Throws `FormatError` if it is too large to be one. */
export function readWhole(file: FoundFile): Buffer {
  const { sizeBytes } = file;
  if (sizeBytes > MAX_WHOLE_FILE_BYTES) {
    throw new FormatError(`it has ${sizeBytes} bytes, and such a file is read only up to 64 MiB`);
  }
  return readRange(file, 0, sizeBytes);
}

/** Fewer bytes at the file's end. */
export function readRange({ path }: FoundFile, position: number, length: number): Buffer {
  const file = realDisk.open(path, 'read');
  try {
    return readBytes(file, position, length);
  } finally {
    file.close();
  }
}

/** Null if it is missing or damaged. */
export function parseIfSound<Parsed>(
  file: FoundFile | undefined,
  parse: (bytes: Buffer) => Parsed,
): Parsed | null {
  try {
    return file ? parse(readWhole(file)) : null;
  } catch (error) {
    if (isReadFailure(error)) return null;
    throw error;
  }
}

/** Whether a file is at fault, as opposed to a bug of ours. */
export function isReadFailure(error: unknown): error is Error {
  return error instanceof FormatError || error instanceof FileShrank || isSystemError(error);
}
