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
import type { AppendOrigin } from './producer-state.ts';

/** The smallest entry of any message format. */
const MIN_ENTRY_BYTES = BATCH_PREFIX_BYTES + 14;

/** Enough to name every record of an ordinary batch, without a reply that dwarfs the request. */
const MAX_RECORD_FAULTS = 1000;

interface RecordFault {
  code: ErrorCode;
  index: number;
  message: string;
}

/** Refuses a batch because of some of its records, so that the client can fail those by name. */
export class RecordRefusal extends Refusal {
  constructor(
    first: RecordFault,
    readonly faults: readonly RecordFault[],
  ) {
    const hasBadTime = faults.some(({ code }) => code === ErrorCode.INVALID_TIMESTAMP);
    super(hasBadTime ? ErrorCode.INVALID_TIMESTAMP : first.code, first.message);
  }
}

/** The one v2 batch that a Produce request must carry for a partition. */
export function readProducedBatch(records: Buffer | null): Batch {
  const size = records && records.length >= BATCH_PREFIX_BYTES ? readBatchSize(records, 0) : Infinity;
  if (size < MIN_ENTRY_BYTES) throw corrupt(`A batch cannot be ${size} bytes long.`);
  if (!records || size > records.length) {
    throw invalid('The request holds no whole batch for this partition.');
  }
  const magic = records.readInt8(BatchField.magic);
  if (magic === 0 || magic === 1) throw invalid(`Message format ${magic} is not accepted: send v2 batches.`);
  if (magic !== MAGIC) throw corrupt(`The batch's magic is ${magic}.`);
  if (size < BATCH_HEADER_BYTES) throw corrupt(`A batch cannot be ${size} bytes long.`);
  // As in Kafka, bytes too few to begin another batch are dropped.
  if (records.length - size >= MIN_ENTRY_BYTES) {
    throw invalid('A request may hold only one batch for a partition.');
  }
  return toBatch(size === records.length ? records : records.subarray(0, size));
}

/**
 * Checks a producer's batch as Kafka would, and returns what to store: the same bytes, unless the
 * topic stamps or recompresses them or the producer's max timestamp is wrong.
 */
export function validateBatch(
  batch: Batch,
  config: LogConfig,
  nowMs: number,
  origin: AppendOrigin = 'client',
): Batch {
  const { header } = batch;
  if (header.baseOffset !== 0n) {
    throw invalid(`A produced batch starts at offset 0, not ${header.baseOffset}.`);
  }
  checkSize(header, config);
  if (computeBatchChecksum(batch.bytes) !== header.crc) {
    throw corrupt("The batch's checksum does not match its bytes.");
  }
  checkHeader(header, origin);

  const now = BigInt(nowMs);
  const { cursor, maxTimestamp } = checkRecords(batch, config, now, origin);
  let stored = batch;
  if (config.compression !== 'producer' && config.compression !== compressionOf(header)) {
    stored = assembleBatch(batch.bytes, cursor.bytes, config.compression);
    checkSize(stored.header, config);
  }
  if (
    config.logAppendTime ||
    header.attributes & BatchAttribute.logAppendTime ||
    maxTimestamp !== header.maxTimestamp
  ) {
    const flag = config.logAppendTime ? BatchAttribute.logAppendTime : 0;
    stored.bytes.writeInt16BE(
      (stored.header.attributes & ~BatchAttribute.logAppendTime) | flag,
      BatchField.attributes,
    );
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

function checkHeader(header: BatchHeader, origin: AppendOrigin): void {
  const { attributes, recordCount, lastOffsetDelta } = header;
  if (recordCount < 1 || recordCount !== lastOffsetDelta + 1) {
    throw invalid(`The batch counts ${recordCount} records but spans ${lastOffsetDelta + 1} offsets.`);
  }
  if (attributes & BatchAttribute.control) throw invalid('A client may not write a control batch.');
  if (origin === 'client' && header.producerId >= 0n && header.baseSequence < 0) {
    throw invalid(`Producer ${header.producerId} sent the sequence ${header.baseSequence}.`);
  }
  if (attributes & BatchAttribute.transactional && header.producerId < 0n) {
    throw invalid('A transactional batch needs a producer id.');
  }
}

function checkRecords(
  batch: Batch,
  config: LogConfig,
  now: bigint,
  origin: AppendOrigin,
): { cursor: RecordCursor; maxTimestamp: bigint } {
  const { baseTimestamp } = batch.header;
  const earliest = now - config.timestampBeforeMaxMs;
  const latest = now + config.timestampAfterMaxMs;
  const takesAnyTime = config.logAppendTime || origin === 'coordinator';
  // Comparing deltas as numbers spares a bigint for each record.
  const minDelta = takesAnyTime ? -Infinity : Number(earliest - baseTimestamp);
  const maxDelta = takesAnyTime ? Infinity : Number(latest - baseTimestamp);
  let newestDelta: number | bigint = -Infinity;
  const faults: RecordFault[] = [];
  const fault = (code: ErrorCode, { index }: RecordCursor, problem: string): void =>
    void faults.push({ code, index, message: `Record ${index} of the batch ${problem}.` });
  try {
    const cursor = openRecords(batch);
    while (faults.length < MAX_RECORD_FAULTS && cursor.next()) {
      const { index, offsetDelta, timestampDelta } = cursor;
      if (timestampDelta > newestDelta) newestDelta = timestampDelta;
      if (offsetDelta !== index) {
        fault(ErrorCode.INVALID_RECORD, cursor, `has the offset delta ${offsetDelta}`);
      } else if (config.compact && !cursor.hasKey) {
        fault(ErrorCode.INVALID_RECORD, cursor, 'has no key, which a compacted topic requires');
      } else if (timestampDelta < minDelta || timestampDelta > maxDelta) {
        const timestamp = baseTimestamp + BigInt(timestampDelta);
        if (timestamp === NO_TIMESTAMP) continue;
        const setting = `message.timestamp.${timestamp > latest ? 'after' : 'before'}.max.ms`;
        fault(
          ErrorCode.INVALID_TIMESTAMP,
          cursor,
          `has the timestamp ${timestamp}, further from now than ${setting} allows`,
        );
      }
    }
    if (faults[0]) throw new RecordRefusal(faults[0], faults);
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
