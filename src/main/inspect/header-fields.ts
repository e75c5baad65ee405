import type { Field, FieldValue } from '../../shared/api/files.ts';
import {
  type Batch,
  BATCH_HEADER_BYTES,
  BATCH_PREFIX_BYTES,
  BatchAttribute,
  BatchField,
  type BatchHeader,
  compressionOf,
  computeBatchChecksum,
} from '../format/record-batch.ts';

type FieldName = keyof typeof BatchField;

const FLAGS = ['logAppendTime', 'transactional', 'control', 'deleteHorizon'] as const;

/** A batch's header fields, placed in the file by the batch's `position`. */
export function describeHeader({ header, bytes }: Batch, position: number): Field[] {
  const values: Record<FieldName, FieldValue> = {
    baseOffset: numberValue(header.baseOffset),
    batchLength: numberValue(header.sizeBytes - BATCH_PREFIX_BYTES),
    partitionLeaderEpoch: optionalValue(header.partitionLeaderEpoch),
    magic: numberValue(header.magic),
    crc: { kind: 'checksum', stored: header.crc, computed: computeBatchChecksum(bytes) },
    attributes: { kind: 'number', value: BigInt(header.attributes), meaning: describeAttributes(header) },
    lastOffsetDelta: numberValue(header.lastOffsetDelta),
    baseTimestamp: { kind: 'timestamp', value: header.baseTimestamp },
    maxTimestamp: { kind: 'timestamp', value: header.maxTimestamp },
    producerId: optionalValue(header.producerId),
    producerEpoch: optionalValue(header.producerEpoch),
    baseSequence: optionalValue(header.baseSequence),
    recordCount: numberValue(header.recordCount),
  };
  const starts = Object.entries(BatchField) as [FieldName, number][];
  return starts.map(([name, start], index) => ({
    name,
    start: position + start,
    length: (starts[index + 1]?.[1] ?? BATCH_HEADER_BYTES) - start,
    value: values[name],
  }));
}

export function describeAttributes(header: BatchHeader): string {
  const compression = compressionOf(header) ?? 'unknown compression';
  const flags = FLAGS.filter((flag) => header.attributes & BatchAttribute[flag]);
  return [compression === 'none' ? 'uncompressed' : compression, ...flags].join(', ');
}

export function numberValue(value: number | bigint): FieldValue {
  return { kind: 'number', value: BigInt(value) };
}

export function optionalValue(value: number | bigint): FieldValue {
  return value < 0 ? { kind: 'number', value: BigInt(value), meaning: 'none' } : numberValue(value);
}
