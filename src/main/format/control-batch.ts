/**
 * A marker ends a producer's transaction in one partition. It is the one record of a control batch.
 *
 *   key   := version:int16 type:int16      (0 aborts, 1 commits)
 *   value := version:int16 coordinatorEpoch:int32
 */
import { buildBatch } from './build-batch.ts';
import { type Batch, BatchAttribute, BatchField, isControl, sealBatch } from './record-batch.ts';
import { readRecords } from './records.ts';

export interface Marker {
  producerId: bigint;
  producerEpoch: number;
  commit: boolean;
  coordinatorEpoch: number;
}

const ABORT = 0;
const COMMIT = 1;
const KEY_BYTES = 4;
const VALUE_BYTES = 6;

export function buildMarker(marker: Marker, timestamp: bigint): Batch {
  const key = Buffer.alloc(KEY_BYTES);
  key.writeInt16BE(marker.commit ? COMMIT : ABORT, 2);
  const value = Buffer.alloc(VALUE_BYTES);
  value.writeInt32BE(marker.coordinatorEpoch, 2);
  const { bytes } = buildBatch([{ timestamp, key, value, headers: [] }], {
    producer: { id: marker.producerId, epoch: marker.producerEpoch, baseSequence: -1 },
  });
  bytes.writeInt16BE(BatchAttribute.transactional | BatchAttribute.control, BatchField.attributes);
  return sealBatch(bytes);
}

/** Null for data, for a control batch of another type, and for one that compaction has emptied. */
export function readMarker(batch: Batch): Marker | null {
  if (!isControl(batch.header)) return null;
  const [record] = readRecords(batch);
  if (!record?.key || !record.value) return null;
  if (record.key.length < KEY_BYTES || record.value.length < VALUE_BYTES) return null;
  const type = record.key.readInt16BE(2);
  if (type !== ABORT && type !== COMMIT) return null;
  const { producerId, producerEpoch } = batch.header;
  return {
    producerId,
    producerEpoch,
    commit: type === COMMIT,
    coordinatorEpoch: record.value.readInt32BE(2),
  };
}
