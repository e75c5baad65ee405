/**
 * The compacted topics of the group, transaction and share coordinators.
 *
 *   key   := type:int16 fields
 *   value := version:int16 fields      (null deletes the key)
 */
import type { DecodedFields, DecodedRecord, DecodedValue } from '../../../shared/api/decoded.ts';
import { CONSUMER_PROTOCOL_TYPE } from '../../groups/consumer-protocol.ts';
import {
  ConsumerProtocolAssignmentLayout,
  ConsumerProtocolSubscriptionLayout,
  GROUP_KEYS,
  GROUP_VALUES,
  SHARE_STATE_KEYS,
  SHARE_STATE_VALUES,
  TRANSACTION_KEYS,
  TRANSACTION_VALUES,
} from '../../protocol/generated/record-layouts.ts';
import type { RecordLayout, RecordLayouts } from '../../protocol/record-layout.ts';
import { parseVersionRange } from '../../protocol/version-range.ts';
import { TRANSACTION_STATES } from '../../transactions/transaction-store.ts';
import { decodeWith, layoutOf, readAllFields, readerOf, readFields } from './reading.ts';

/** Old brokers paired the first offset key with any version of the value. */
const GROUP_VALUES_AS_WRITTEN = { ...GROUP_VALUES, 0: layoutOf(GROUP_VALUES, 1) };

export function decodeGroupRecord(key: Buffer | null, value: Buffer | null): DecodedRecord {
  const record = decodePair(GROUP_KEYS, GROUP_VALUES_AS_WRITTEN, key, value);
  if (record.name === 'GroupMetadata' && record.value?.protocolType === CONSUMER_PROTOCOL_TYPE) {
    for (const member of record.value.members as DecodedFields[]) {
      member.subscription = embedded(ConsumerProtocolSubscriptionLayout, member.subscription);
      member.assignment = embedded(ConsumerProtocolAssignmentLayout, member.assignment);
    }
  }
  const classic = record.value?.classicMemberMetadata as DecodedFields | null | undefined;
  for (const protocol of (classic?.supportedProtocols ?? []) as DecodedFields[]) {
    protocol.metadata = embedded(ConsumerProtocolSubscriptionLayout, protocol.metadata);
  }
  return record;
}

export function decodeTransactionRecord(key: Buffer | null, value: Buffer | null): DecodedRecord {
  const record = decodePair(TRANSACTION_KEYS, TRANSACTION_VALUES, key, value);
  const status = Number(record.value?.transactionStatus);
  if (record.value) record.value.transactionStatus = TRANSACTION_STATES[status] ?? String(status);
  return record;
}

export function decodeShareStateRecord(key: Buffer | null, value: Buffer | null): DecodedRecord {
  return decodePair(SHARE_STATE_KEYS, SHARE_STATE_VALUES, key, value);
}

function decodePair(
  keys: RecordLayouts,
  values: RecordLayouts,
  key: Buffer | null,
  value: Buffer | null,
): DecodedRecord {
  return decodeWith((record) => {
    const keyReader = readerOf(key, 'key');
    record.typeId = keyReader.int16();
    const keyLayout = layoutOf(keys, record.typeId);
    record.key = readAllFields(keyLayout, 0, keyReader);
    record.name = keyLayout.name.replace(/Key$/, '');
    if (!value) return;
    const reader = readerOf(value, 'value');
    record.version = reader.int16();
    record.value = readAllFields(layoutOf(values, record.typeId), record.version, reader);
  });
}

/** What a classic consumer wrote into a bytes field. It stays bytes if it is anything else. */
function embedded(layout: RecordLayout, bytes: DecodedValue = null): DecodedValue {
  if (!Buffer.isBuffer(bytes)) return bytes;
  // Later versions only add fields at the end, and some clients claim a version whose fields they leave out.
  const upTo = (maxVersion: number): DecodedFields | null =>
    decodeWith((record) => {
      const reader = readerOf(bytes, 'value');
      record.value = readFields(layout, Math.min(reader.int16(), maxVersion), reader);
    }).value;
  return upTo(parseVersionRange(layout.versions).max) ?? upTo(0) ?? bytes;
}
