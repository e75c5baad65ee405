import { statSync } from 'node:fs';
import { errorCodeOf, type ReadableFile, readBytes } from '../../system/disk.ts';
import { realDisk } from '../../system/real-disk.ts';
import { isBlank, WINDOW_BYTES } from '../file-window.ts';

const BLOCK_BYTES = 4096;

/** Reads the blocks that a failing disk refuses as zeros, so that they cost their own batches and not the file. */
export class ForgivingFile implements ReadableFile {
  private readonly badBlocks = new Set<number>();
  private dataEnd: number | null = null;

  constructor(
    private readonly file: ReadableFile,
    readonly sizeBytes: number,
  ) {}

  read(target: Buffer, position: number): number {
    const whole = this.attempt(target, position);
    if (whole !== null) return whole;
    const end = Math.min(position + target.length, this.sizeBytes);
    for (let from = position; from < end;) {
      const block = from - (from % BLOCK_BYTES);
      const piece = target.subarray(from - position, Math.min(block + BLOCK_BYTES, end) - position);
      if (this.badBlocks.has(block) || this.attempt(piece, from) === null) {
        this.badBlocks.add(block);
        piece.fill(0);
      }
      from += piece.length;
    }
    return Math.max(0, end - position);
  }

  /** Where the zeros that end the file begin. */
  zerosFrom(): number {
    for (let end = this.sizeBytes; this.dataEnd === null; end -= WINDOW_BYTES) {
      const start = Math.max(0, end - WINDOW_BYTES);
      const piece = readBytes(this, start, end - start);
      if (start > 0 && isBlank(piece)) continue;
      this.dataEnd = start + piece.findLastIndex((byte) => byte !== 0) + 1;
    }
    return this.dataEnd;
  }

  isRefused(start: number, end: number): boolean {
    if (this.badBlocks.size === 0) return false;
    for (let block = start - (start % BLOCK_BYTES); block < end; block += BLOCK_BYTES) {
      if (this.badBlocks.has(block)) return true;
    }
    return false;
  }

  private attempt(target: Buffer, position: number): number | null {
    try {
      return this.file.read(target, position);
    } catch (error) {
      if (errorCodeOf(error) === 'EIO') return null;
      throw error;
    }
  }
}

/** Measures the file afresh, since a running broker may have changed it after it was listed. */
export function openSource(path: string): { file: ReadableFile; sizeBytes: number; close(): void } {
  const { size } = statSync(path);
  const file = realDisk.open(path, 'read');
  return { file, sizeBytes: size, close: () => file.close() };
}

export function withSource<Result>(
  path: string,
  read: (file: ReadableFile, sizeBytes: number) => Result,
): Result {
  const source = openSource(path);
  try {
    return read(source.file, source.sizeBytes);
  } finally {
    source.close();
  }
}
