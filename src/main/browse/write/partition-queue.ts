import type { OutgoingBatch, WriteTarget } from '../../cluster/write-control.ts';
import { buildPackedBatch, type PackedRecord, recordSize } from '../../format/build-batch.ts';
import { BATCH_HEADER_BYTES, SEQUENCE_RANGE } from '../../format/record-batch.ts';
import { compressionFor, safeBatchBytes } from './record-problem.ts';

/** What a consumer fetches of a partition by default. Only a single larger record makes a larger batch. */
const MAX_PACKED_BYTES = 1024 * 1024;

interface QueuedBatch {
  records: PackedRecord[];
  plainBytes: number;
  /** Of its first record, among all that the writer was given. */
  firstIndex: number;
}

/** The batches that wait for one partition, in order. */
export class PartitionQueue {
  private readonly batches: QueuedBatch[] = [];
  private readonly maxBytes: number;
  private nextSequence = 0;

  constructor(
    private readonly target: WriteTarget,
    private readonly partition: number,
  ) {
    this.maxBytes = Math.min(safeBatchBytes(target), MAX_PACKED_BYTES);
  }

  /** Infinity while nothing waits. */
  get firstIndex(): number {
    return this.batches[0]?.firstIndex ?? Infinity;
  }

  add(record: PackedRecord, index: number): void {
    const last = this.batches.at(-1);
    if (last) {
      const delta = record.timestamp - (last.records[0]?.timestamp ?? 0n);
      const plainBytes = last.plainBytes + recordSize(record.fields.length, last.records.length, delta);
      if (plainBytes <= this.maxBytes && BigInt.asIntN(64, delta) === delta) {
        last.records.push(record);
        last.plainBytes = plainBytes;
        return;
      }
    }
    const plainBytes = BATCH_HEADER_BYTES + recordSize(record.fields.length, 0, 0n);
    this.batches.push({ records: [record], plainBytes, firstIndex: index });
  }

  /** The same sequence numbers until it is acknowledged, by which a leader knows a retry. */
  first(producerId: bigint): OutgoingBatch {
    const { records = [], plainBytes = 0 } = this.batches[0] ?? {};
    const { bytes } = buildPackedBatch(records, {
      compression: compressionFor(this.target, plainBytes),
      producer: { id: producerId, epoch: 0, baseSequence: this.nextSequence },
    });
    return { partition: this.partition, recordCount: records.length, bytes: new Uint8Array(bytes) };
  }

  /** Drops the first batch, and returns how many records it had. */
  acknowledge(): number {
    const count = this.batches.shift()?.records.length ?? 0;
    this.nextSequence = (this.nextSequence + count) % SEQUENCE_RANGE;
    return count;
  }
}
