import type { BatchDetail, Field, RecordDetail } from '../../shared/api/files.ts';
import { CordwoodError } from '../../shared/errors.ts';
import { PAYLOAD_PREVIEW_BYTES } from '../../shared/limits.ts';
import { FormatError } from '../format/format-error.ts';
import { type Batch, BATCH_HEADER_BYTES, compressionOf } from '../format/record-batch.ts';
import { isPayloadField, RecordCursor } from '../format/record-cursor.ts';
import { offsetAt, openRecords, timestampAt } from '../format/records.ts';
import { bisect } from '../log/bisect.ts';
import type { SegmentReader } from '../log/segment-reader.ts';
import { summarizeBatches } from './batch-page.ts';
import { describeHeader } from './header-fields.ts';
import type { PartitionReader } from './partition-reader.ts';
import { toPayload } from './payload.ts';

/** Enough for 250 headers. Those after them are shown as one field, whose bytes the hex pane has. */
const MAX_RECORD_FIELDS = 1009;

/** A batch with its records decompressed and located, so that any page of them is at hand. */
export class OpenedBatch {
  private cursor = new RecordCursor(Buffer.alloc(0), 0);
  /** Where each readable record starts in the cursor's bytes, and then where the last one ends. */
  private readonly bounds: number[] = [0];
  private problem: string | null = null;
  private readonly isCompressed: boolean;
  /** Turns a position in the cursor's bytes into one that the hex pane shows. */
  private readonly origin: number;

  constructor(
    readonly batch: Batch,
    readonly position: number,
  ) {
    this.isCompressed = compressionOf(batch.header) !== 'none';
    this.origin = this.isCompressed ? 0 : position + BATCH_HEADER_BYTES;
    try {
      this.cursor = openRecords(batch);
      while (this.cursor.next()) this.bounds.push(this.cursor.end);
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      this.problem = `Damaged: ${error.message}.`;
    }
  }

  detail(reader: PartitionReader, segment: SegmentReader): BatchDetail {
    const { batch, position, problem } = this;
    const [summary] = summarizeBatches(reader, segment, [{ position, header: batch.header }]);
    if (!summary) throw new Error('One batch has one summary.');
    const decompressedBytes = (this.isCompressed && this.cursor.bytes.length) || null;
    return {
      ...summary,
      fields: describeHeader(batch, position),
      decompressedBytes,
      readableRecords: this.bounds.length - 1,
      problem,
    };
  }

  records(start: number, limit: number): RecordDetail[] {
    return this.bounds
      .slice(start, Math.min(start + limit, this.bounds.length - 1))
      .map((at, index) => this.record(start + index, at));
  }

  recordAtByte(byte: number): number | null {
    const index = bisect(this.bounds.length, (place) => (this.bounds[place] ?? 0) + this.origin <= byte);
    return index >= 0 && index < this.bounds.length - 1 ? index : null;
  }

  decompressedBytes(start: number, length: number): Uint8Array {
    return new Uint8Array(this.cursor.bytes.subarray(start, start + length));
  }

  private record(index: number, start: number): RecordDetail {
    const { cursor, origin } = this;
    const { header } = this.batch;
    const fields: Field[] = [];
    const payload = (from: number, to: number): Field['value'] => ({
      kind: 'payload',
      value: toPayload(cursor.bytes.subarray(from, to), PAYLOAD_PREVIEW_BYTES),
    });
    let described = start;
    cursor.moveBefore(index, start);
    cursor.next((name, from, to, number) => {
      if (fields.length === MAX_RECORD_FIELDS) return;
      described = to;
      let value: Field['value'] = { kind: 'number', value: BigInt(number) };
      if (isPayloadField(name)) value = number < 0 ? { kind: 'payload', value: null } : payload(from, to);
      fields.push({ name, start: origin + from, length: to - from, value });
    });
    if (described < cursor.end) {
      fields.push({
        name: 'moreHeaders',
        start: origin + described,
        length: cursor.end - described,
        value: payload(described, cursor.end),
      });
    }
    const [key = null, value = null] = fields.flatMap((field) =>
      field.value.kind === 'payload' ? [field.value.value] : [],
    );
    const [offset, timestamp] = [offsetAt(header, cursor), timestampAt(header, cursor)];
    return {
      index,
      start: origin + start,
      length: cursor.end - start,
      offset,
      timestamp,
      key,
      value,
      fields,
    };
  }
}

let recent: OpenedBatch | undefined;

/** Remembers the last batch, since the panes ask about the same one many times in a row. */
export function openBatch(segment: SegmentReader, position: number): OpenedBatch {
  const scanner = segment.scan(position);
  const located = scanner.next();
  if (!located) throw new CordwoodError('not-found', `The segment ends before byte ${position}.`);
  const batch = scanner.read(located);
  if (recent?.position !== position || !recent.batch.bytes.equals(batch.bytes)) {
    recent = new OpenedBatch(batch, position);
  }
  return recent;
}
