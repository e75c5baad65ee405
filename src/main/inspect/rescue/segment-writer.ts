import { join } from 'node:path';
import type { AbortedTransaction } from '../../../shared/api/files.ts';
import { segmentFileName, type SegmentSuffix } from '../../../shared/segment-file-name.ts';
import {
  type IndexLayout,
  MAX_RELATIVE_OFFSET,
  offsetIndexLayout,
  timeIndexLayout,
  transactionIndexLayout,
} from '../../format/index-entry.ts';
import { type Batch, type BatchHeader, NO_TIMESTAMP } from '../../format/record-batch.ts';
import { NewFile } from './new-file.ts';

/** Kafka's default. A topic's own setting is not in its folder. */
const INDEX_INTERVAL_BYTES = 4096;
const MAX_SEGMENT_BYTES = 2 ** 31 - 1;

/** Writes one segment, with the indexes that Kafka's recovery would give it. */
export class SegmentWriter {
  private readonly files = new Map<SegmentSuffix, NewFile>();
  private unindexedBytes = 0;
  private largest = { timestamp: NO_TIMESTAMP, offset: 0n };
  private indexedTimestamp = NO_TIMESTAMP;

  constructor(
    private readonly folder: string,
    private readonly baseOffset: bigint,
  ) {}

  hasRoomFor({ lastOffset, sizeBytes }: BatchHeader): boolean {
    return (
      lastOffset - this.baseOffset <= MAX_RELATIVE_OFFSET &&
      this.file('log').sizeBytes + sizeBytes <= MAX_SEGMENT_BYTES
    );
  }

  append({ header, bytes }: Batch, aborted: AbortedTransaction | null): void {
    const log = this.file('log');
    const { maxTimestamp: timestamp, lastOffset: offset } = header;
    if (timestamp > this.largest.timestamp) this.largest = { timestamp, offset };
    if (this.unindexedBytes > INDEX_INTERVAL_BYTES) {
      this.index('index', offsetIndexLayout, { offset, position: log.sizeBytes });
      this.indexTime();
      this.unindexedBytes = 0;
    }
    this.unindexedBytes += bytes.length;
    log.append(bytes);
    if (aborted) this.index('txnindex', transactionIndexLayout, aborted);
  }

  finish(): void {
    this.indexTime();
    for (const suffix of ['log', 'index', 'timeindex'] as const) this.file(suffix);
    for (const file of this.files.values()) file.finish();
  }

  close(): void {
    for (const file of this.files.values()) file.close();
  }

  private indexTime(): void {
    if (this.largest.timestamp <= this.indexedTimestamp) return;
    this.index('timeindex', timeIndexLayout, this.largest);
    this.indexedTimestamp = this.largest.timestamp;
  }

  private index<Entry>(suffix: SegmentSuffix, layout: IndexLayout<Entry>, entry: Entry): void {
    const bytes = Buffer.allocUnsafe(layout.entryBytes);
    layout.write(bytes, 0, this.baseOffset, entry);
    this.file(suffix).append(bytes);
  }

  private file(suffix: SegmentSuffix): NewFile {
    let file = this.files.get(suffix);
    if (!file) {
      this.files.set(
        suffix,
        (file = new NewFile(join(this.folder, segmentFileName(this.baseOffset, suffix)))),
      );
    }
    return file;
  }
}
