/** The records of Kafka's internal logs as plain trees. No bytes make these throw: what cannot be read is opaque. */
import type { DecodedRecord, Decoder } from '../../../shared/api/decoded.ts';
import type { LogFileKind } from '../../../shared/log-file-name.ts';
import { METADATA_TOPIC, OFFSETS_TOPIC, TRANSACTIONS_TOPIC } from '../../../shared/topic-name.ts';
import { decodeControlRecord } from './control-records.ts';
import { decodeGroupRecord, decodeShareStateRecord, decodeTransactionRecord } from './coordinator-records.ts';
import { decodeMetadataRecord, decodeRemoteLogRecord } from './metadata-records.ts';
import { hideSecrets, mayHoldSecret } from './secrets.ts';

const DECODERS_BY_TOPIC = new Map<string, Decoder>([
  [OFFSETS_TOPIC, 'offsets'],
  [TRANSACTIONS_TOPIC, 'transaction-log'],
  [METADATA_TOPIC, 'cluster-metadata'],
  ['__share_group_state', 'share-group-state'],
  ['__remote_log_metadata', 'remote-log-metadata'],
]);

const DECODE = {
  offsets: decodeGroupRecord,
  'transaction-log': decodeTransactionRecord,
  'cluster-metadata': decodeMetadataRecord,
  'share-group-state': decodeShareStateRecord,
  'remote-log-metadata': decodeRemoteLogRecord,
  control: decodeControlRecord,
};

/** Null for an ordinary topic. */
export function decoderFor(topic: string | null, kind: LogFileKind = 'log'): Decoder | null {
  if (kind === 'metadata-snapshot') return 'cluster-metadata';
  return DECODERS_BY_TOPIC.get(topic ?? '') ?? null;
}

/** Use `control` for the records of a control batch, in any log. The tree shares no memory with the bytes. */
export function decodeRecord(
  decoder: Decoder | 'control',
  key: Buffer | null,
  value: Buffer | null,
  { showSecrets = false }: { showSecrets?: boolean } = {},
): DecodedRecord {
  const record = DECODE[decoder](key, value);
  if (record.hasSecret && !showSecrets) hideSecrets(record);
  return record;
}

/** For a file that was taken out of its folder, so that nothing else says that it is the metadata log. */
export function isMetadataSecret(key: Buffer | null, value: Buffer | null): boolean {
  if (key !== null || value?.[0] !== 1 || !mayHoldSecret(value[1] ?? -1)) return false;
  const { hasSecret, problem } = decodeMetadataRecord(key, value);
  return hasSecret && problem === null;
}
