import type { Decoder } from '../../shared/api/decoded.ts';
import type { BatchContent, ByteRange, Field, RecordDetail } from '../../shared/api/files.ts';
import type { FoundRecord } from '../../shared/api/seek.ts';
import { CordwoodError } from '../../shared/errors.ts';
import { type Batch, compressionOf, isControl } from '../format/record-batch.ts';
import { bisect } from '../log/bisect.ts';
import { readBytes } from '../system/disk.ts';
import { findStretch } from './batch-page.ts';
import { type BatchRecords, locateRecords } from './batch-records.ts';
import { decodeRecord } from './decode/decode-record.ts';
import { decodedFields, summarize } from './decoded-fields.ts';
import { smallestEntryBytes } from './entry-probe.ts';
import { decoderOf } from './file-decoder.ts';
import type { InspectedSegment } from './inspected-segment.ts';
import type { Stretch } from './stretches.ts';
import { toPayload } from './payload.ts';

/** How much of a damaged stretch is read for the records that it may still hold. */
const MAX_DAMAGED_BYTES = 16 * 1024 * 1024;
/** Larger keys and values are not decoded, since a tree takes many times the memory of its bytes. */
const MAX_DECODED_BYTES = 8 * 1024 * 1024;

/** A batch's fields and records as they are shown: decoded where Kafka wrote them, and with secrets hidden. */
export class OpenedBatch {
  readonly isCompressed: boolean;
  private readonly decoder: Decoder | 'control' | null;

  constructor(
    readonly stretch: Stretch,
    private readonly located: BatchRecords | null,
    private readonly fileDecoder: Decoder | null,
    private readonly showSecrets: boolean,
  ) {
    const { header } = stretch;
    this.isCompressed = header !== null && compressionOf(header) !== 'none';
    this.decoder = header && isControl(header) ? 'control' : fileDecoder;
  }

  get count(): number {
    return Math.max(0, (this.located?.bounds.length ?? 0) - 1);
  }

  get recordBytes(): Buffer {
    return this.located?.bytes ?? Buffer.alloc(0);
  }

  /** In the metadata log, bytes that cannot be read for what they are may be any record's. */
  get isUnvetted(): boolean {
    return this.hidesSecrets && (this.stretch.flaw !== null || this.located?.problem !== null);
  }

  content(): BatchContent {
    return {
      fields: this.located?.header ?? [],
      decompressedBytes: (this.isCompressed && this.recordBytes.length) || null,
      readableRecords: this.count,
      problem: this.located?.problem ?? null,
      mayHoldSecrets: this.fileDecoder === 'cluster-metadata',
    };
  }

  records(start: number, limit: number): RecordDetail[] {
    const length = Math.max(0, Math.min(limit, this.count - start));
    return Array.from({ length }, (_, index) => this.record(start + index));
  }

  recordAtByte(byte: number): number | null {
    const { bounds = [], origin = 0 } = this.located ?? {};
    const index = bisect(bounds.length, (place) => (bounds[place] ?? 0) + origin <= byte);
    return index >= 0 && index < this.count ? index : null;
  }

  /** The values that hold secrets, among the records in a range that is counted as they count theirs. */
  *secretsIn({ start, length }: ByteRange): Generator<ByteRange> {
    if (!this.hidesSecrets || !this.located) return;
    const { bounds, origin } = this.located;
    for (let index = this.recordAtByte(start) ?? 0; index < this.count; index++) {
      if ((bounds[index] ?? 0) + origin >= start + length) return;
      const { value, fields } = this.record(index);
      if (value?.isHidden) yield* fields.filter(({ name, depth }) => name === 'value' && !depth);
    }
  }

  /** With its payloads cut only at `maxBytes`. */
  found(index: number, maxBytes: number): Omit<FoundRecord, 'segment' | 'batchPosition'> {
    const { offset, timestamp, summary, fields, key, value } = this.record(index);
    const headers = this.isUnvetted ? [] : (this.located?.headersOf(index) ?? []);
    return {
      index,
      offset,
      timestamp,
      summary,
      key: key?.isHidden ? key : toPayload(this.payload(fields, 'key'), maxBytes),
      value: value?.isHidden ? value : toPayload(this.payload(fields, 'value'), maxBytes),
      headers: headers.map((entry) => ({ key: entry.key, value: toPayload(entry.value, maxBytes) })),
    };
  }

  record(index: number): RecordDetail {
    if (!this.located) throw new Error('Only a batch has records.');
    const { bounds, origin } = this.located;
    const { offset, timestamp, fields: stored } = this.located.describe(index);
    const [key, value] = [this.payload(stored, 'key'), this.payload(stored, 'value')];
    const { decoder, showSecrets, isUnvetted } = this;
    const isSmall = (key?.length ?? 0) + (value?.length ?? 0) <= MAX_DECODED_BYTES;
    const decoded =
      decoder && isSmall && !isUnvetted ? decodeRecord(decoder, key, value, { showSecrets }) : null;
    const hasSecret = this.hidesSecrets && (decoded?.hasSecret ?? true);
    const fields = stored.flatMap((field) => [
      isUnvetted || (hasSecret && field.name === 'value') ? hide(field) : field,
      ...(decoded ? decodedFields(decoded, field) : []),
    ]);
    const shown = (name: string): RecordDetail['key'] => {
      const found = fields.find((field) => field.name === name && !field.depth)?.value;
      return found?.kind === 'payload' ? found.value : null;
    };
    const start = bounds[index] ?? 0;
    return {
      index,
      start: origin + start,
      length: (bounds[index + 1] ?? start) - start,
      offset,
      timestamp,
      key: shown('key'),
      value: shown('value'),
      summary: decoded && summarize(decoded, value === null),
      fields,
    };
  }

  private get hidesSecrets(): boolean {
    return this.fileDecoder === 'cluster-metadata' && !this.showSecrets;
  }

  private payload(fields: Field[], name: 'key' | 'value'): Buffer | null {
    const field = fields.find((candidate) => candidate.name === name && !candidate.depth);
    if (field?.value.kind !== 'payload' || !field.value.value) return null;
    const start = field.start - (this.located?.origin ?? 0);
    return this.recordBytes.subarray(start, start + field.length);
  }
}

function hide(field: Field): Field {
  if (field.value.kind !== 'payload' || !field.value.value?.length) return field;
  return {
    ...field,
    value: { kind: 'payload', value: { bytes: new Uint8Array(), length: field.length, isHidden: true } },
  };
}

/** Opens the batch, or the damaged stretch, that holds a byte. */
export function openBatch(segment: InspectedSegment, position: number, showSecrets = false): OpenedBatch {
  const stretch = position < segment.sizeBytes ? findStretch(segment, position) : undefined;
  if (!stretch) throw new CordwoodError('not-found', `The file ends before byte ${position}.`);
  return new OpenedBatch(stretch, recordsOf(segment, stretch), decoderOf(segment), showSecrets);
}

let recent: { batch: Batch; position: number; records: BatchRecords } | undefined;

/** Remembers the last batch, since the panes ask about the same one many times in a row. */
export function recordsOf(
  { log }: InspectedSegment,
  { position, end, header, flaw }: Stretch,
): BatchRecords | null {
  if (!header) return null;
  const sizeBytes = Math.min(end - position, flaw?.fault === 'length' ? Infinity : header.sizeBytes);
  const bytes = readBytes(log, position, flaw ? Math.min(sizeBytes, MAX_DAMAGED_BYTES) : sizeBytes);
  if (bytes.length < (smallestEntryBytes(header.magic) ?? Infinity)) return null;
  if (recent?.position !== position || !recent.batch.bytes.equals(bytes)) {
    const batch = { header, bytes };
    recent = { batch, position, records: locateRecords(batch, position) };
  }
  return recent.records;
}
