import { assembleBatch } from '../format/build-batch.ts';
import { InflationError } from '../format/compression/codec.ts';
import { FormatError } from '../format/format-error.ts';
import {
  type Batch,
  BATCH_HEADER_BYTES,
  BATCH_PREFIX_BYTES,
  BatchAttribute,
  BatchField,
  type BatchHeader,
  compressionOf,
  computeBatchChecksum,
  MAGIC,
  NO_TIMESTAMP,
  readBatchSize,
  sealBatch,
  toBatch,
} from '../format/record-batch.ts';
import type { RecordCursor } from '../format/record-cursor.ts';
import { openRecords } from '../format/records.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { LogConfig } from './log-config.ts';

/** The smallest entry of any message format. */
const MIN_ENTRY_BYTES = BATCH_PREFIX_BYTES + 14;

/** Refuses a batch because of one of its records, so that the client can fail that record by name. */
export class RecordRefusal extends Refusal {
  constructor(
    code: ErrorCode,
    readonly recordIndex: number,
    problem: string,
  ) {
    super(code, `Record ${recordIndex} of the batch ${problem}.`);
  }
}

/** The one v2 batch that a Produce request must carry for a partition. */
export function readProducedBatch(records: Buffer | null): Batch {
  const size = records && records.length >= BATCH_PREFIX_BYTES ? readBatchSize(records, 0) : Infinity;
  if (size < MIN_ENTRY_BYTES) throw corrupt(`A batch cannot be ${size} bytes long.`);
  if (!records || size > records.length)
    throw invalid('The request holds no whole batch for this partition.');
  const magic = records.readInt8(BatchField.magic);
  if (magic === 0 || magic === 1) throw invalid(`Message format ${magic} is not accepted: send v2 batches.`);
  if (magic !== MAGIC) throw corrupt(`The batch's magic is ${magic}.`);
  if (size < BATCH_HEADER_BYTES) throw corrupt(`A batch cannot be ${size} bytes long.`);
  if (size < records.length) throw invalid('A request may hold only one batch for a partition.');
  return toBatch(records);
}

/**
 * Checks a producer's batch as Kafka would, and returns what to store: the same bytes, unless the
 * topic stamps or recompresses them or the producer's max timestamp is wrong.
 */
export function validateBatch(batch: Batch, config: LogConfig, nowMs: number): Batch {
  const { header } = batch;
  if (header.baseOffset !== 0n)
    throw invalid(`A produced batch starts at offset 0, not ${header.baseOffset}.`);
  checkSize(header, config);
  if (computeBatchChecksum(batch.bytes) !== header.crc)
    throw corrupt("The batch's checksum does not match its bytes.");
  checkHeader(header, config);

  const now = BigInt(nowMs);
  const { cursor, maxTimestamp } = checkRecords(batch, config, now);
  let stored = batch;
  if (config.compression !== 'producer' && config.compression !== compressionOf(header)) {
    stored = assembleBatch(batch.bytes, cursor.bytes, config.compression);
    checkSize(stored.header, config);
  }
  if (config.logAppendTime || maxTimestamp !== header.maxTimestamp) {
    const flag = config.logAppendTime ? BatchAttribute.logAppendTime : 0;
    stored.bytes.writeInt16BE(stored.header.attributes | flag, BatchField.attributes);
    stored.bytes.writeBigInt64BE(config.logAppendTime ? now : maxTimestamp, BatchField.maxTimestamp);
    stored = sealBatch(stored.bytes);
  }
  if (stored.header.sizeBytes > config.segmentBytes) {
    throw new Refusal(
      ErrorCode.RECORD_LIST_TOO_LARGE,
      `The batch has ${stored.header.sizeBytes} bytes, more than the topic's segment.bytes of ${config.segmentBytes}.`,
    );
  }
  return stored;
}

function checkSize({ sizeBytes }: BatchHeader, { maxMessageBytes }: LogConfig): void {
  if (sizeBytes <= maxMessageBytes) return;
  throw new Refusal(
    ErrorCode.MESSAGE_TOO_LARGE,
    `The batch has ${sizeBytes} bytes, more than the topic's max.message.bytes of ${maxMessageBytes}.`,
  );
}

function checkHeader(header: BatchHeader, config: LogConfig): void {
  const { attributes, recordCount, lastOffsetDelta } = header;
  if (recordCount < 1 || recordCount !== lastOffsetDelta + 1) {
    throw invalid(`The batch counts ${recordCount} records but spans ${lastOffsetDelta + 1} offsets.`);
  }
  if (attributes & BatchAttribute.control) throw invalid('A client may not write a control batch.');
  if (header.producerId >= 0n && header.baseSequence < 0) {
    throw invalid(`Producer ${header.producerId} sent the sequence ${header.baseSequence}.`);
  }
  if (attributes & BatchAttribute.transactional) {
    throw new Refusal(ErrorCode.INVALID_TXN_STATE, 'Transactions are not supported.');
  }
  if (attributes & BatchAttribute.logAppendTime && !config.logAppendTime) {
    throw new Refusal(ErrorCode.INVALID_TIMESTAMP, 'Only the broker may mark a batch as LogAppendTime.');
  }
}

function checkRecords(
  batch: Batch,
  config: LogConfig,
  now: bigint,
): { cursor: RecordCursor; maxTimestamp: bigint } {
  const { baseTimestamp } = batch.header;
  const earliest = now - config.timestampBeforeMaxMs;
  const latest = now + config.timestampAfterMaxMs;
  // Comparing deltas as numbers spares a bigint for each record.
  const minDelta = config.logAppendTime ? -Infinity : Number(earliest - baseTimestamp);
  const maxDelta = config.logAppendTime ? Infinity : Number(latest - baseTimestamp);
  let newestDelta: number | bigint = -Infinity;
  try {
    const cursor = openRecords(batch);
    while (cursor.next()) {
      const { index, offsetDelta, timestampDelta } = cursor;
      if (offsetDelta !== index) {
        throw new RecordRefusal(ErrorCode.INVALID_RECORD, index, `has the offset delta ${offsetDelta}`);
      }
      if (config.compact && !cursor.hasKey) {
        throw new RecordRefusal(
          ErrorCode.INVALID_RECORD,
          index,
          'has no key, which a compacted topic requires',
        );
      }
      if (timestampDelta > newestDelta) newestDelta = timestampDelta;
      if (timestampDelta >= minDelta && timestampDelta <= maxDelta) continue;
      const timestamp = baseTimestamp + BigInt(timestampDelta);
      if (timestamp === NO_TIMESTAMP) continue;
      const setting = `message.timestamp.${timestamp > latest ? 'after' : 'before'}.max.ms`;
      throw new RecordRefusal(
        ErrorCode.INVALID_TIMESTAMP,
        index,
        `has the timestamp ${timestamp}, further from the broker's ${now} than ${setting} allows`,
      );
    }
    const newest = BigInt.asIntN(64, baseTimestamp + BigInt(newestDelta));
    return { cursor, maxTimestamp: newest > NO_TIMESTAMP ? newest : NO_TIMESTAMP };
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    const code = error instanceof InflationError ? ErrorCode.MESSAGE_TOO_LARGE : ErrorCode.INVALID_RECORD;
    throw new Refusal(code, `The batch cannot be read: ${error.message}.`);
  }
}

function invalid(message: string): Refusal {
  return new Refusal(ErrorCode.INVALID_RECORD, message);
}

/** Clients retry this code, so it is only for what a damaged transfer could cause. */
function corrupt(message: string): Refusal {
  return new Refusal(ErrorCode.CORRUPT_MESSAGE, message);
}
