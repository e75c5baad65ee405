import { isLegacy, openLegacy } from '../../format/legacy-message.ts';
import { isControl } from '../../format/record-batch.ts';
import { readRecords, type StoredRecord } from '../../format/records.ts';
import { highest } from '../../../shared/offsets.ts';
import type { Kept } from '../walk/log-walk.ts';

export interface Difference {
  offset: bigint;
  /** A clause that follows "their". */
  reason: string;
}

export function areIdentical({ header: a }: Kept, { header: b }: Kept): boolean {
  // A legacy message's checksum leaves out its offset too.
  return (
    a.lastOffset === b.lastOffset &&
    a.crc === b.crc &&
    a.sizeBytes === b.sizeBytes &&
    a.partitionLeaderEpoch === b.partitionLeaderEpoch
  );
}

/**
 * Of two batches that share offsets. Null if compaction explains all: it drops records, stamps a delete horizon and
 * rewrites old formats, but changes no record, and keeps a batch's offsets, epoch and producer.
 */
export function differenceOf(a: Kept, b: Kept): Difference | null {
  if (areIdentical(a, b)) return null;
  const offset = highest(a.firstOffset, b.firstOffset);
  const [left, right] = [a.header, b.header];
  if (!isLegacy(left) && !isLegacy(right)) {
    if (left.partitionLeaderEpoch !== right.partitionLeaderEpoch) {
      return {
        offset,
        reason: `leader epochs are ${left.partitionLeaderEpoch} and ${right.partitionLeaderEpoch}`,
      };
    }
    // Compaction numbers a batch that it converts from an old format by the records that it kept.
    const mayBeConverted = left.partitionLeaderEpoch === -1;
    if (!mayBeConverted && (left.baseOffset !== right.baseOffset || left.lastOffset !== right.lastOffset)) {
      return { offset, reason: 'batches span different offsets' };
    }
    if (
      left.producerId !== right.producerId ||
      left.producerEpoch !== right.producerEpoch ||
      isControl(left) !== isControl(right)
    ) {
      return { offset, reason: 'batches come from different producers' };
    }
  }
  if (a.isUnopened || b.isUnopened) return { offset, reason: 'checksums differ' };

  const others = recordsOf(b);
  let other = others.next();
  for (const record of recordsOf(a)) {
    while (!other.done && other.value.offset < record.offset) other = others.next();
    if (other.done) break;
    const part = other.value.offset === record.offset ? differingPart(record, other.value) : null;
    if (part) return { offset: record.offset, reason: `records have different ${part}` };
  }
  return null;
}

/** Whether the batch is of a kind that a compacted topic refuses. */
export function isKeyless(batch: Kept): boolean {
  if (batch.isUnopened || isControl(batch.header)) return false;
  const first = recordsOf(batch).next();
  return !first.done && first.value.key === null;
}

function* recordsOf(batch: Kept): Generator<StoredRecord, void> {
  if (batch.recordCount === 0) return;
  if (!isLegacy(batch.header)) {
    yield* readRecords(batch);
    return;
  }
  // A displaced message's bytes still have the wrong offset.
  const { messages, firstOffset } = openLegacy(batch);
  for (const message of messages) {
    yield { ...message, offset: message.offset - firstOffset + batch.firstOffset };
  }
}

function differingPart(a: StoredRecord, b: StoredRecord): string | null {
  if (!areEqual(a.key, b.key)) return 'keys';
  if (!areEqual(a.value, b.value)) return 'values';
  if (a.timestamp !== b.timestamp) return 'timestamps';
  const areHeadersEqual =
    a.headers.length === b.headers.length &&
    a.headers.every(
      ({ key, value }, at) => key === b.headers[at]?.key && areEqual(value, b.headers[at].value),
    );
  return areHeadersEqual ? null : 'headers';
}

function areEqual(a: Uint8Array | null, b: Uint8Array | null): boolean {
  return a === null || b === null ? a === b : Buffer.compare(a, b) === 0;
}
