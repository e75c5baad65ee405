/** Puts a partition's records into the batches that the target gets. */
import type { Compression } from '../../../shared/api/files.ts';
import { buildPackedBatch, type PackedRecord, packFields, recordSize } from '../../format/build-batch.ts';
import { BATCH_HEADER_BYTES, compressionOf, SEQUENCE_RANGE } from '../../format/record-batch.ts';
import type { SourceBatch, SourceRecord } from '../source.ts';

/** Within what a consumer fetches of a partition by default. Only a single larger record makes a larger batch. */
const MAX_PLAIN_BYTES = 1_000_000;

export interface PackedBatch {
  /** The source offset after its last record. */
  until: bigint;
  records: number;
  bytes: Uint8Array;
}

type Waiting = PackedRecord & { offset: bigint };

export function codecOf({ header }: SourceBatch): Compression {
  return compressionOf(header) ?? 'none';
}

/** Joins neighbouring batches of one codec, since each batch costs a round trip. */
export class Packer {
  readonly batches: PackedBatch[] = [];
  private waiting: Waiting[] = [];
  private plainBytes = BATCH_HEADER_BYTES;
  private compression: Compression = 'none';

  constructor(
    private readonly producerId: bigint,
    /** Records that the partition has been given so far. */
    private sequence: number,
    private readonly maxBatchBytes: number,
  ) {}

  add(record: SourceRecord): void {
    const { offset, timestamp } = record;
    const fields = packFields(record);
    const compression = codecOf(record.batch);
    const delta = timestamp - (this.waiting[0]?.timestamp ?? timestamp);
    const isFull =
      this.plainBytes + recordSize(fields.length, this.waiting.length, delta) >
      Math.min(this.maxBatchBytes, MAX_PLAIN_BYTES);
    if (isFull || compression !== this.compression || BigInt.asIntN(64, delta) !== delta) this.flush();
    this.compression = compression;
    this.plainBytes += recordSize(fields.length, this.waiting.length, this.waiting.length > 0 ? delta : 0n);
    this.waiting.push({ offset, timestamp, fields });
  }

  flush(): void {
    this.build(this.waiting);
    this.waiting = [];
    this.plainBytes = BATCH_HEADER_BYTES;
  }

  private build(records: readonly Waiting[]): void {
    const last = records.at(-1);
    if (!last) return;
    const { bytes } = buildPackedBatch(records, {
      compression: this.compression,
      producer: { id: this.producerId, epoch: 0, baseSequence: this.sequence % SEQUENCE_RANGE },
    });
    // What does not compress grows a little.
    if (bytes.length > this.maxBatchBytes && records.length > 1) {
      const half = records.length >>> 1;
      this.build(records.slice(0, half));
      this.build(records.slice(half));
      return;
    }
    this.batches.push({ until: last.offset + 1n, records: records.length, bytes: new Uint8Array(bytes) });
    this.sequence += records.length;
  }
}
