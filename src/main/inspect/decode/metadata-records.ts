/**
 * KRaft's log and snapshots, and tiered storage's topic.
 *
 *   value := frameVersion:uvarint type:uvarint version:uvarint fields
 */
import type { DecodedRecord } from '../../../shared/api/decoded.ts';
import { METADATA_RECORDS, REMOTE_LOG_RECORDS } from '../../protocol/generated/record-layouts.ts';
import type { RecordLayouts } from '../../protocol/record-layout.ts';
import { decodeWith, layoutOf, readAllFields, readerOf } from './reading.ts';
import { holdsSecret } from './secrets.ts';

/** Kafka 2.8 wrote 0. */
const FRAME_VERSION = 1;

export function decodeMetadataRecord(_key: Buffer | null, value: Buffer | null): DecodedRecord {
  const record = decodeFramed(METADATA_RECORDS, value);
  record.hasSecret = value !== null && holdsSecret(record);
  return record;
}

export function decodeRemoteLogRecord(_key: Buffer | null, value: Buffer | null): DecodedRecord {
  return decodeFramed(REMOTE_LOG_RECORDS, value);
}

function decodeFramed(layouts: RecordLayouts, value: Buffer | null): DecodedRecord {
  return decodeWith((record) => {
    const reader = readerOf(value, 'value');
    const frameVersion = reader.unsignedVarint();
    if (frameVersion > FRAME_VERSION) throw reader.malformed(`frame version ${frameVersion} is unknown`);
    record.typeId = reader.unsignedVarint();
    record.version = reader.unsignedVarint();
    const layout = layoutOf(layouts, record.typeId);
    record.name = layout.name.replace(/Record$/, '');
    record.value = readAllFields(layout, record.version, reader);
  });
}
