import type { Field, FieldValue } from '../../shared/api/files.ts';
import { PAYLOAD_PREVIEW_BYTES } from '../../shared/limits.ts';
import { computeLegacyChecksum, LegacyField, readLegacyHeader } from '../format/legacy-message.ts';
import { BATCH_PREFIX_BYTES } from '../format/record-batch.ts';
import { describeAttributes, numberValue } from './header-fields.ts';
import { toPayload } from './payload.ts';

/** The fields of a message of format 0 or 1, which starts at `origin`. They end early if its lengths are wrong. */
export function describeLegacy(message: Buffer, origin: number): Field[] {
  const header = readLegacyHeader(message);
  const fields: Field[] = [];
  let at = 0;
  const add = (name: string, length: number, value: FieldValue): void => {
    fields.push({ name, start: origin + at, length, value });
    at += length;
  };
  add('offset', 8, numberValue(header.baseOffset));
  add('messageSize', 4, numberValue(header.sizeBytes - BATCH_PREFIX_BYTES));
  add('crc', 4, { kind: 'checksum', stored: header.crc, computed: computeLegacyChecksum(message) });
  add('magic', 1, numberValue(header.magic));
  const attributes = BigInt(message.readInt8(LegacyField.attributes));
  add('attributes', 1, { kind: 'number', value: attributes, meaning: describeAttributes(header) });
  if (header.magic > 0) add('timestamp', 8, { kind: 'timestamp', value: header.maxTimestamp });
  for (const name of ['key', 'value']) {
    if (at + 4 > message.length) break;
    const length = message.readInt32BE(at);
    add(`${name}Length`, 4, numberValue(length));
    if (at + length > message.length) break;
    const bytes = length < 0 ? null : message.subarray(at, at + length);
    add(name, bytes?.length ?? 0, { kind: 'payload', value: toPayload(bytes, PAYLOAD_PREVIEW_BYTES) });
  }
  return fields;
}
