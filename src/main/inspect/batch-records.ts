/** A batch's records, decompressed and located, so that any of them is at hand whatever its message format. */
import type { Field } from '../../shared/api/files.ts';
import { PAYLOAD_PREVIEW_BYTES } from '../../shared/limits.ts';
import { FormatError } from '../format/format-error.ts';
import { isLegacy, openLegacy, readLegacyHeader } from '../format/legacy-message.ts';
import { type Batch, BATCH_HEADER_BYTES, BatchAttribute, compressionOf } from '../format/record-batch.ts';
import { isPayloadField } from '../format/record-cursor.ts';
import { offsetAt, openRecords, recordAt, type StoredRecord, timestampAt } from '../format/records.ts';
import { describeHeader } from './header-fields.ts';
import { describeLegacy } from './legacy-fields.ts';
import { toPayload } from './payload.ts';

/** Enough for 250 headers. Those after them are shown as one field, whose bytes the hex pane has. */
const MAX_RECORD_FIELDS = 1009;

export interface BatchRecords {
  /** With positions in the file. */
  header: Field[];
  /** What the records lie in, from `origin` on as the hex pane counts. */
  bytes: Buffer;
  origin: number;
  /** Where each readable record starts in `bytes`, and then where the last one ends. */
  bounds: number[];
  problem: string | null;
  describe(index: number): { offset: bigint; timestamp: bigint; fields: Field[] };
  headersOf(index: number): StoredRecord['headers'];
}

export function locateRecords(batch: Batch, position: number): BatchRecords {
  const isCompressed = compressionOf(batch.header) !== 'none';
  const records: BatchRecords = {
    header: [],
    bytes: Buffer.alloc(0),
    origin: isCompressed ? 0 : position,
    bounds: [],
    problem: null,
    describe: () => ({ offset: -1n, timestamp: -1n, fields: [] }),
    headersOf: () => [],
  };
  try {
    (isLegacy(batch.header) ? locateMessages : locateCurrent)(records, batch, position, isCompressed);
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    records.problem = `Damaged: ${error.message}.`;
  }
  return records;
}

function locateCurrent(records: BatchRecords, batch: Batch, position: number, isCompressed: boolean): void {
  const { header } = batch;
  records.header = describeHeader(batch, position);
  if (!isCompressed) records.origin += BATCH_HEADER_BYTES;
  const { bounds, origin } = records;
  const cursor = openRecords(batch);
  records.bytes = cursor.bytes;
  const payload = (from: number, to: number): Field['value'] => ({
    kind: 'payload',
    value: toPayload(cursor.bytes.subarray(from, to), PAYLOAD_PREVIEW_BYTES),
  });
  records.describe = (index) => {
    const fields: Field[] = [];
    let described = bounds[index] ?? 0;
    cursor.moveBefore(index, described);
    cursor.next((name, from, to, number) => {
      if (fields.length === MAX_RECORD_FIELDS) return;
      described = to;
      let value: Field['value'] = { kind: 'number', value: BigInt(number) };
      if (isPayloadField(name)) value = number < 0 ? { kind: 'payload', value: null } : payload(from, to);
      fields.push({ name, start: origin + from, length: to - from, value });
    });
    if (described < cursor.end) {
      const value = payload(described, cursor.end);
      fields.push({ name: 'moreHeaders', start: origin + described, length: cursor.end - described, value });
    }
    return { offset: offsetAt(header, cursor), timestamp: timestampAt(header, cursor), fields };
  };
  records.headersOf = (index) => {
    cursor.moveBefore(index, bounds[index] ?? 0);
    cursor.next();
    return recordAt(header, cursor).headers;
  };
  bounds.push(0);
  while (cursor.next()) bounds.push(cursor.end);
}

/** A plain message is shown as a batch of one, whose record is its key and value. */
function locateMessages(records: BatchRecords, batch: Batch, position: number, isCompressed: boolean): void {
  const { header } = batch;
  const own = describeLegacy(batch.bytes, position);
  const split = own.findIndex(({ name }) => name === (isCompressed ? 'value' : 'keyLength'));
  records.header = split < 0 ? own : own.slice(0, split);
  const { bytes, firstOffset, messages } = openLegacy(batch);
  const { bounds } = records;
  records.bytes = bytes;
  if (!isCompressed) {
    bounds.push((own[split]?.start ?? position) - position, bytes.length);
    records.describe = () => ({
      offset: firstOffset,
      timestamp: header.maxTimestamp,
      fields: own.slice(split),
    });
    return;
  }
  bounds.push(0);
  for (const { end } of messages) bounds.push(end);
  const shift = firstOffset - readLegacyHeader(bytes).baseOffset;
  records.describe = (index) => {
    const start = bounds[index] ?? 0;
    const inner = readLegacyHeader(bytes, start);
    return {
      offset: inner.baseOffset + shift,
      timestamp: (header.attributes & BatchAttribute.logAppendTime ? header : inner).maxTimestamp,
      fields: describeLegacy(bytes.subarray(start, bounds[index + 1]), start),
    };
  };
}
