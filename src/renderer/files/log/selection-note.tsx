import type { ReactNode } from 'react';
import { countOf } from '../../../shared/text.ts';
import { formatBytes, formatSpan } from '../../text/numbers.ts';
import { formatZonedTime } from '../../text/time.ts';
import { PayloadText } from '../../ui/payload-text.tsx';
import { zonePreference } from '../../ui/preferences.ts';
import { useStore } from '../../ui/store.ts';
import { FieldValueText } from './field-value.tsx';
import { fieldOf, type Selected } from './selection.ts';
import { titleOf } from './stretch-notes.tsx';
import { decodedMarkerPart } from './transaction-parts.tsx';

const HEADER_MEANINGS: Partial<Record<string, string>> = {
  baseOffset: "The first record's offset, assigned by the broker.",
  batchLength: 'The bytes after this field: how a scan hops to the next batch.',
  partitionLeaderEpoch: 'The term of the leader that appended the batch.',
  magic: 'The version of the batch format.',
  crc: "CRC-32C of everything from attributes to the batch's end.",
  attributes: 'Bits for the codec, the timestamp type and transactions.',
  lastOffsetDelta: "The last record's offset, less baseOffset.",
  baseTimestamp: "The first record's time; the others count from it.",
  maxTimestamp: 'The latest time in the batch, which a seek by time compares.',
  producerId: 'Names an idempotent producer, so that retries can be spotted.',
  producerEpoch: 'Fences off older instances of that producer.',
  baseSequence: "The producer's own count, at the first record.",
  recordCount: 'How many records follow.',
};

const RECORD_MEANINGS: Partial<Record<string, string>> = {
  length: 'The bytes in the rest of the record, as a zigzag varint.',
  attributes: 'Unused: always 0.',
  timestampDelta: 'Milliseconds after baseTimestamp, as a zigzag varint.',
  offsetDelta: 'Its offset, less baseOffset, as a zigzag varint.',
  keyLength: 'A zigzag varint; -1 means null.',
  valueLength: 'A zigzag varint; -1 means null, a tombstone.',
  headerCount: 'How many headers follow, as a zigzag varint.',
};

const LEGACY_MEANINGS: Partial<Record<string, string>> = {
  offset: "A wrapper has its last message's offset. Inside one of format 1, offsets are relative.",
  messageSize: 'The bytes after this field: how a scan hops to the next message.',
  crc: "CRC-32 of everything from magic to the message's end.",
  magic: 'The message format: 0 before Kafka 0.10, and 1 before 0.11.',
  attributes: 'Bits for the codec and, in format 1, the timestamp type.',
  timestamp: "A wrapper has its latest message's, or the broker's time for all of them.",
  keyLength: 'An int32; -1 means null.',
  valueLength: "An int32; -1 means null. A wrapper's value is its messages, compressed.",
};

const MARKER_MEANINGS: Partial<Record<string, string>> = {
  key: 'Two int16s: a version, then 0 for abort or 1 for commit.',
  value: "An int16 version, then the coordinator's epoch, which fences an older coordinator.",
};

/** The selection in full, and what it is for. */
export function SelectionNote({ selected }: { selected: Selected }): ReactNode {
  const zone = useStore(zonePreference);
  const { batch, node, record } = selected;
  const field = fieldOf(selected);
  const isLegacy = batch.fields[0]?.name === 'offset';
  if (field?.depth) {
    return (
      <Note name={field.name} detail="decoded from the marked bytes">
        <FieldValueText value={field.value} />
      </Note>
    );
  }
  if (field) {
    const decoded = decodedMarkerPart(batch.transaction, field.name);
    const meanings = node.kind === 'header' ? HEADER_MEANINGS : decoded ? MARKER_MEANINGS : RECORD_MEANINGS;
    return (
      <Note
        name={field.name}
        detail={countOf(field.length, 'byte')}
        meaning={(isLegacy ? LEGACY_MEANINGS : meanings)[field.name]}
      >
        {decoded ?? <FieldValueText value={field.value} />}
      </Note>
    );
  }
  if (record) {
    return (
      <Note name={`Record ${record.offset}`} detail={formatZonedTime(record.timestamp, zone)}>
        {(['key', 'value'] as const).map((part) => (
          <span key={part} className="record-part truncate">
            <span className="muted">{part} </span>
            {decodedMarkerPart(batch.transaction, part) ??
              (part === 'value' && record.summary ? record.summary : <PayloadText payload={record[part]} />)}
          </span>
        ))}
      </Note>
    );
  }
  if (batch.damage) {
    const meaning =
      batch.fields.length > 0
        ? 'Its fields are what the bytes claim, and none can be trusted.'
        : 'These bytes do not begin like a batch.';
    return <Note name={titleOf(batch)} detail={formatBytes(batch.sizeBytes)} meaning={meaning} />;
  }
  const records = batch.recordCount === null ? 'records' : countOf(batch.recordCount, 'record');
  const header = isLegacy ? `A header of message format ${batch.magic}` : 'A 61-byte header';
  const storage =
    batch.compression === 'none' ? 'stored plain' : `compressed together with ${batch.compression}`;
  return (
    <Note
      name={`Batch ${formatSpan(batch.baseOffset, batch.lastOffset)}`}
      detail={formatBytes(batch.sizeBytes)}
      meaning={
        batch.recordCount === 0
          ? "Compaction took its records, and kept the header for its producer's sake."
          : `${header}, then ${records}, ${storage}. Click any byte.`
      }
    />
  );
}

function Note(props: { name: string; detail: string; meaning?: string; children?: ReactNode }): ReactNode {
  const { name, detail, meaning, children } = props;
  return (
    <section className="selection-note pane-note" aria-label="Selection">
      <p className="row">
        <strong>{name}</strong>
        <span className="truncate push">{detail}</span>
      </p>
      {children && <p className="mono">{children}</p>}
      {meaning && <p>{meaning}</p>}
    </section>
  );
}
