/** What only a leader does with a batch: it judges it, and gives it its offsets. A follower just stores it. */
import { buildMarker, type Marker } from '../format/control-batch.ts';
import { assignOffsets, type Batch, BatchAttribute, NO_TIMESTAMP } from '../format/record-batch.ts';
import type { PartitionLog } from './partition-log.ts';
import type { AppendOrigin } from './producer-state.ts';
import { validateBatch } from './validate-batch.ts';

export interface AppendResult {
  baseOffset: bigint;
  /** Exclusive. */
  endOffset: bigint;
  /** -1 unless the topic stamps its records. */
  logAppendTime: bigint;
}

/** Validates a producer's batch and gives it the next offsets. A retry gets its first answer again. */
export function appendAsLeader(
  log: PartitionLog,
  produced: Batch,
  leaderEpoch: number,
  origin: AppendOrigin = 'client',
): AppendResult {
  const batch = validateBatch(produced, log.config, log.system.clock.nowMs(), origin);
  const { header } = batch;
  const stamped = (header.attributes & BatchAttribute.logAppendTime) !== 0;
  log.producers.forgetIfBelow(header.producerId, log.restored.endOffset);
  const original = log.producers.check(header, origin, log.logStartOffset);
  if (original) {
    const { lastOffset, offsetDelta, timestamp } = original;
    const logAppendTime = stamped ? timestamp : NO_TIMESTAMP;
    return { baseOffset: lastOffset - BigInt(offsetDelta), endOffset: lastOffset + 1n, logAppendTime };
  }
  assignOffsets(batch, log.logEndOffset, leaderEpoch);
  log.append(batch);
  const logAppendTime = stamped ? header.maxTimestamp : NO_TIMESTAMP;
  return { baseOffset: header.baseOffset, endOffset: log.logEndOffset, logAppendTime };
}

/** Ends a producer's transaction here, and returns the log's new end. */
export function appendMarker(log: PartitionLog, marker: Marker, leaderEpoch: number): bigint {
  log.producers.forgetIfBelow(marker.producerId, log.restored.endOffset);
  log.producers.checkMarker(marker);
  const batch = buildMarker(marker, BigInt(log.system.clock.nowMs()));
  assignOffsets(batch, log.logEndOffset, leaderEpoch);
  log.append(batch);
  return log.logEndOffset;
}
