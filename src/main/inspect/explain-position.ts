import type { BatchRow, Field } from '../../shared/api/files.ts';
import type { FoundRecord } from '../../shared/api/seek.ts';
import { readRow } from './batch-page.ts';
import type { InspectedSegment } from './inspected-segment.ts';
import { openBatch } from './opened-batch.ts';
import type { PartitionReader } from './partition-reader.ts';
import type { SeekOptions } from './explain-seek.ts';

export interface PositionExplanation {
  position: number;
  sizeBytes: number;
  /** Null past the file's end. */
  batch: BatchRow | null;
  /** The stored field that holds the byte. Null in compressed records, and in bytes that are no batch. */
  field: Pick<Field, 'name' | 'start' | 'length'> | null;
  /** The record that holds the byte or, where none does, the batch's first. Null in damage. */
  record: FoundRecord | null;
  isInRecord: boolean;
}

/** What lies at a byte of a file of batches. */
export function explainPosition(
  reader: PartitionReader,
  segment: InspectedSegment,
  position: number,
  { maxPayloadBytes, showSecrets }: SeekOptions,
): PositionExplanation {
  const nothing = {
    position,
    sizeBytes: segment.sizeBytes,
    batch: null,
    field: null,
    record: null,
    isInRecord: false,
  };
  const batch = position < segment.sizeBytes ? readRow(reader, segment, position) : null;
  if (!batch) return nothing;
  const opened = openBatch(segment, position, showSecrets);
  const index = opened.isCompressed ? null : opened.recordAtByte(position);
  const fields = index === null ? opened.content().fields : opened.record(index).fields;
  const field = fields.find(({ start, length }) => position >= start && position < start + length);
  const hasRecord = batch.damage === null && opened.count > 0;
  return {
    ...nothing,
    batch,
    field: field ? { name: field.name, start: field.start, length: field.length } : null,
    record: hasRecord
      ? {
          segment: segment.baseOffset,
          batchPosition: batch.position,
          ...opened.found(index ?? 0, maxPayloadBytes),
        }
      : null,
    isInRecord: index !== null,
  };
}
