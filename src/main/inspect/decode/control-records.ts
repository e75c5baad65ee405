/**
 * Transaction markers, and what KRaft's replication writes between the records.
 *
 *   key := version:int16 type:int16
 */
import type { DecodedRecord } from '../../../shared/api/decoded.ts';
import {
  EndTxnMarkerLayout,
  KRaftVersionRecordLayout,
  LeaderChangeMessageLayout,
  SnapshotFooterRecordLayout,
  SnapshotHeaderRecordLayout,
  VotersRecordLayout,
} from '../../protocol/generated/record-layouts.ts';
import { decodeWith, readerOf, readFields } from './reading.ts';

/** By type number. */
const TYPES = [
  { name: 'Abort', layout: EndTxnMarkerLayout },
  { name: 'Commit', layout: EndTxnMarkerLayout },
  { name: 'LeaderChange', layout: LeaderChangeMessageLayout },
  { name: 'SnapshotHeader', layout: SnapshotHeaderRecordLayout },
  { name: 'SnapshotFooter', layout: SnapshotFooterRecordLayout },
  { name: 'KRaftVersion', layout: KRaftVersionRecordLayout },
  { name: 'KRaftVoters', layout: VotersRecordLayout },
];

export function decodeControlRecord(key: Buffer | null, value: Buffer | null): DecodedRecord {
  return decodeWith((record) => {
    const keyReader = readerOf(key, 'key');
    keyReader.skip(2);
    record.typeId = keyReader.int16();
    const type = TYPES[record.typeId];
    if (!type) throw keyReader.malformed(`control type ${record.typeId} is unknown`);
    record.name = type.name;
    const reader = readerOf(value, 'value');
    record.version = reader.int16();
    // A marker's version precedes it, and later ones only add fields. KRaft's is its message's first field.
    record.value =
      type.layout === EndTxnMarkerLayout
        ? readFields(type.layout, 0, reader)
        : readFields(type.layout, record.version, readerOf(value, 'value'));
  });
}
