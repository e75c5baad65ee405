import { type Marker, readMarker } from '../format/control-batch.ts';
import { FormatError } from '../format/format-error.ts';
import {
  type Batch,
  BATCH_HEADER_BYTES,
  BATCH_PREFIX_BYTES,
  BatchField,
  type BatchHeader,
  computeBatchChecksum,
  isControl,
  MAGIC,
  readBatchHeader,
} from '../format/record-batch.ts';
import { offsetAt, openRecords, timestampAt } from '../format/records.ts';
import { readBytes } from '../system/disk.ts';
import type { CachedFile } from '../system/file-cache.ts';

/** Enough for the usual scan from an index entry; it doubles while a scan goes on. */
const FIRST_READ_BYTES = 8 * 1024;
const MAX_READ_BYTES = 1024 * 1024;
/** Above any request, so that a damaged length cannot make a reader allocate gigabytes. */
export const MAX_BATCH_BYTES = 256 * 1024 * 1024;

export interface LocatedBatch {
  position: number;
  header: BatchHeader;
}

export interface RecordPlace {
  /** In its batch, from 0. */
  index: number;
  offset: bigint;
  timestamp: bigint;
}

/** Bytes in a `.log` file that are not a sound batch. */
export class LogDamage extends FormatError {
  override readonly name = 'LogDamage';

  constructor(
    path: string,
    readonly position: number,
    readonly problem: string,
    /** Whether an unfinished write, or preallocation, would explain it. */
    readonly isTorn = false,
  ) {
    super(`${path}, at byte ${position}: ${problem}`);
  }
}

/**
 * Reads a `.log` file's batches in order, from a position where one starts. It reports damage and
 * leaves the decision to its caller: recovery cuts there, and the inspector shows it.
 */
export class BatchScanner {
  private window: Buffer = Buffer.alloc(0);
  private windowStart = 0;
  private readAhead: number;

  constructor(
    private readonly file: CachedFile,
    private position: number,
    private readonly end: number,
    expectedBytes = 0,
  ) {
    this.readAhead = Math.max(expectedBytes, FIRST_READ_BYTES);
  }

  /** The next batch's header, or null at the end. Throws `LogDamage`. */
  next(): LocatedBatch | null {
    const { position } = this;
    const remaining = this.end - position;
    if (remaining <= 0) return null;
    const start = this.load(position, Math.min(remaining, BATCH_HEADER_BYTES));
    const magic = remaining > BatchField.magic ? this.window.readInt8(start + BatchField.magic) : MAGIC;
    if (magic !== MAGIC) throw this.foreign(start, magic);
    if (remaining < BATCH_HEADER_BYTES) {
      throw this.torn(`the file ends ${remaining} bytes into a batch's header`);
    }
    const header = readBatchHeader(this.window, start);
    const { sizeBytes } = header;
    if (sizeBytes < BATCH_HEADER_BYTES || sizeBytes > MAX_BATCH_BYTES) {
      throw this.damage(position, `a batch cannot have a length of ${sizeBytes - BATCH_PREFIX_BYTES}`);
    }
    if (sizeBytes > remaining) {
      throw this.torn(`the file ends ${remaining} bytes into a batch of ${sizeBytes}`);
    }
    this.position += sizeBytes;
    return { position, header };
  }

  /** The header that `next` will return. */
  peek(): BatchHeader | undefined {
    const batch = this.next();
    if (batch) this.position = batch.position;
    return batch?.header;
  }

  /** The whole of a batch that `next` returned. */
  read({ position, header }: LocatedBatch): Batch {
    const start = this.load(position, header.sizeBytes);
    return { header, bytes: this.window.subarray(start, start + header.sizeBytes) };
  }

  /** As `read`, but throws `LogDamage` if the checksum is wrong. */
  readChecked(located: LocatedBatch): Batch {
    const batch = this.read(located);
    const computed = computeBatchChecksum(batch.bytes);
    if (computed === batch.header.crc) return batch;
    const stored = batch.header.crc.toString(16);
    const problem = `the batch's checksum is ${stored}, but its bytes give ${computed.toString(16)}`;
    const isLast = located.position + batch.bytes.length === this.end;
    throw new LogDamage(this.file.path, located.position, problem, isLast);
  }

  /** The first record that matches, in a batch that `next` returned. */
  findRecord(located: LocatedBatch, matches: (record: RecordPlace) => boolean): RecordPlace | null {
    const { header } = located;
    const cursor = openRecords(this.readChecked(located));
    while (cursor.next()) {
      const record = {
        index: cursor.index,
        offset: offsetAt(header, cursor),
        timestamp: timestampAt(header, cursor),
      };
      if (matches(record)) return record;
    }
    return null;
  }

  /** The marker in a batch that `next` returned, if it holds one. Throws `LogDamage`. */
  markerIn(located: LocatedBatch): Marker | null {
    if (!isControl(located.header)) return null;
    const batch = this.readChecked(located);
    try {
      return readMarker(batch);
    } catch (error) {
      throw error instanceof FormatError ? this.damage(located.position, error.message) : error;
    }
  }

  damage(position: number, problem: string): LogDamage {
    return new LogDamage(this.file.path, position, problem);
  }

  /** Makes the window cover these bytes, and returns where they start in it. */
  private load(position: number, length: number): number {
    const start = position - this.windowStart;
    if (start >= 0 && start + length <= this.window.length) return start;
    const wanted = Math.min(Math.max(length, this.readAhead), this.end - position);
    this.readAhead = Math.min(this.readAhead * 2, MAX_READ_BYTES);
    this.window = readBytes(this.file, position, wanted);
    this.windowStart = position;
    if (this.window.length < length) throw this.damage(position, 'the file has shrunk');
    return 0;
  }

  private torn(problem: string): LogDamage {
    return new LogDamage(this.file.path, this.position, problem, true);
  }

  private foreign(start: number, magic: number): LogDamage {
    if (this.window.readInt32BE(start + BatchField.batchLength) === 0) {
      return this.torn('there are zeros, not a batch');
    }
    const meaning = magic === 0 || magic === 1 ? 'a format from before Kafka 0.11' : 'so this is not a batch';
    return this.damage(this.position, `the magic is ${magic}, ${meaning}`);
  }
}
