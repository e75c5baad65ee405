import { isUtf8 } from 'node:buffer';
import { stringify } from 'csv-stringify/sync';
import { countOf } from '../../../../shared/text.ts';
import type { BrowseContext } from '../../context.ts';
import { type Decoded, openDecoder, type TopicDecoder } from '../../decode/decoder.ts';
import type { SourceRecord } from '../../source.ts';
import { CSV_COLUMNS, type CsvColumn, guard } from '../csv-form.ts';
import { type FormatWriter, transactionOf } from './format-writer.ts';

type Cell = string | number | bigint | null;

interface Shown {
  text: string | null;
  format: string;
}

const ROWS_AT_ONCE = 500;

/** Decoded keys and values. Every text is quoted, so an empty one differs from null, which is no text at all. */
export function csvWriter(context: BrowseContext): FormatWriter {
  let current: { topic: string; decoder: TopicDecoder } | undefined;
  // Held back until the selection has proved sound.
  const unsent = [toLines([[...CSV_COLUMNS]])];
  const undecoded = { count: 0, first: '' };

  function toRow(decoder: TopicDecoder, record: SourceRecord): Cell[] {
    const [key, value] = [decoder.decode(record, 'key'), decoder.decode(record, 'value')];
    const problem = value?.problem ?? key?.problem;
    if (problem && undecoded.count++ === 0) {
      undecoded.first = `${record.topic}-${record.partition}@${record.offset}: ${problem}`;
    }
    return toCells(record, shown(record.key, key), shown(record.value, value));
  }

  function* rows(decoder: TopicDecoder, records: SourceRecord[]): Generator<Buffer> {
    yield* unsent.splice(0);
    for (let start = 0; start < records.length; start += ROWS_AT_ONCE) {
      yield toLines(records.slice(start, start + ROWS_AT_ONCE).map((record) => toRow(decoder, record)));
    }
  }
  return {
    async add(records) {
      const topic = records[0]?.topic;
      if (topic === undefined) return [];
      if (current?.topic !== topic) current = { topic, decoder: await openDecoder(context, topic) };
      await current.decoder.prepare(records);
      return rows(current.decoder, records);
    },
    end: () => unsent,
    notes: () =>
      undecoded.count === 0
        ? []
        : [
            `${countOf(undecoded.count, 'record has', 'records have')} a key or value that could not be decoded, so it is in hex. See ${undecoded.first}`,
          ],
  };
}

/** The library's own `escape_formulas` cannot be undone, and lets a formula pass behind a space. */
function toLines(rows: Cell[][]): Buffer {
  return Buffer.from(
    stringify(rows, { quoted_string: true, record_delimiter: 'windows', cast: { string: guard } }),
  );
}

function toCells(record: SourceRecord, key: Shown, value: Shown): Cell[] {
  const { topic, partition, offset, timestamp } = record;
  const headers = record.headers.map((header) => ({ key: toJson(header.key), value: toJson(header.value) }));
  const cells: Record<CsvColumn, Cell> = {
    topic,
    partition,
    offset,
    timestamp,
    time: timestamp < 0n ? null : new Date(Number(timestamp)).toJSON(),
    key: key.text,
    value: value.text,
    headers: headers.length > 0 ? JSON.stringify(headers) : null,
    key_format: key.format,
    value_format: value.format,
    transaction: transactionOf(record),
  };
  return CSV_COLUMNS.map((column) => cells[column]);
}

/** The formats `text`, `json`, `hex`, `uuid` and `int8` to `int64` promise that the cell gives the stored bytes back. */
function shown(stored: Buffer | null, decoded: Decoded | null): Shown {
  if (!stored || !decoded) return { text: null, format: 'null' };
  const { format, text } = decoded;
  if (format === 'hex' || !isUtf8(text)) return { text: stored.toString('hex'), format: 'hex' };
  if (format === 'int') return { text: text.toString(), format: `int${8 * stored.length}` };
  const isAltered = (format === 'text' || format === 'json') && !text.equals(stored);
  return { text: text.toString(), format: isAltered ? `decoded ${format}` : format };
}

function toJson(bytes: Buffer | null): string | { base64: string } | null {
  return bytes && (isUtf8(bytes) ? bytes.toString() : { base64: bytes.toString('base64') });
}
