import type { DecodedFields, DecodedRecord } from '../../../shared/api/decoded.ts';
import { MalformedMessage, Reader } from '../../protocol/reader.ts';
import { readLayout, type RecordLayout, type RecordLayouts } from '../../protocol/record-layout.ts';

/** Kafka's largest, the record of a huge classic group, has a few megabytes. */
const MAX_DECODED_BYTES = 32 * 1024 * 1024;

/** Lets `fill` set what it can. If the bytes are malformed, that much stays, and the rest is opaque. */
export function decodeWith(fill: (record: DecodedRecord) => void): DecodedRecord {
  const record: DecodedRecord = {
    name: null,
    typeId: null,
    version: null,
    key: null,
    value: null,
    problem: null,
    hasSecret: false,
  };
  try {
    fill(record);
  } catch (error) {
    if (!(error instanceof MalformedMessage)) throw error;
    record.problem = error.message.replace(/^Malformed message at byte \d+: /, '');
  }
  return record;
}

/** Over a copy, since decoded byte fields are views, and may outlive the read buffer. */
export function readerOf(bytes: Buffer | null, part: 'key' | 'value'): Reader {
  if (!bytes) throw new MalformedMessage(`it has no ${part}`);
  if (bytes.length > MAX_DECODED_BYTES) throw new MalformedMessage(`its ${part} is larger than 32 MiB`);
  return new Reader(Buffer.from(bytes));
}

export function layoutOf(layouts: RecordLayouts, typeId: number): RecordLayout {
  const layout = layouts[typeId];
  if (!layout) throw new MalformedMessage(`record type ${typeId} is unknown`);
  return layout;
}

export function readFields(layout: RecordLayout, version: number, reader: Reader): DecodedFields {
  return readLayout(layout, version, reader) as DecodedFields;
}

/** Bytes that are left over show that this is some other record. */
export function readAllFields(layout: RecordLayout, version: number, reader: Reader): DecodedFields {
  const fields = readFields(layout, version, reader);
  if (reader.remaining > 0) throw reader.malformed(`${reader.remaining} bytes follow the ${layout.name}`);
  return fields;
}
