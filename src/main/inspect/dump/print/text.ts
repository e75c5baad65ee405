/** Lines in the manner of `kafka-dump-log`, so that what people know and have scripted carries over. */
import { isUtf8 } from 'node:buffer';
import { HIDDEN, type PayloadFormat } from '../../../../shared/api/decoded.ts';
import { isLegacy } from '../../../format/legacy-message.ts';
import { compressionOf, isControl, isTransactional } from '../../../format/record-batch.ts';
import { escapeControlCharacters } from '../../../system/logger.ts';
import type { BatchItem, DumpedRecord, PlainItem, RecordItem } from '../items.ts';
import { asBase64, asEscapedBinary, asHex, asTerminalText, asTheyAre } from './encoders.ts';
import {
  deleteHorizonOf,
  integerIn,
  type Printer,
  type PrintOptions,
  sequenceAt,
  timestampTypeOf,
  toJson,
} from './fields.ts';
import type { Output } from './output.ts';

const PREFIXES: Partial<Record<PlainItem['type'], string>> = {
  damage: '! ',
  unreadable: '! ',
  problem: '! ',
  note: '# ',
  gap: '# ',
  summary: '# ',
  member: '| ',
  committedOffset: '| ',
};

export function textPrinter({ isTerminal, show, keyFormat, valueFormat }: PrintOptions): Printer {
  const safe = isTerminal ? escapeControlCharacters : (text: string): string => text;
  const asText = isTerminal ? asTerminalText : asTheyAre;

  const addPayload = (output: Output, bytes: Buffer, format: PayloadFormat): void => {
    const integer = format === 'int' ? integerIn(bytes) : null;
    if (integer !== null) output.add(String(integer));
    else if (format === 'hex') output.addBytes(bytes, asHex);
    else if (format === 'base64') output.addBytes(bytes, asBase64);
    else if (isUtf8(bytes)) output.addBytes(bytes, asText, true);
    else output.addBytes(bytes, asEscapedBinary);
  };

  const addHeaders = (output: Output, { headers, headerCount }: DumpedRecord, withValues: boolean): void => {
    if (headerCount === 0) return output.add(' headerKeys: []');
    output.add(withValues ? ' headers: [' : ' headerKeys: [');
    for (const [index, { key, value }] of headers.entries()) {
      if (index > 0) output.add(',');
      addPayload(output, key, 'text');
      if (!withValues || !value) continue;
      output.add('=');
      addPayload(output, value, 'text');
    }
    output.add(headerCount > headers.length ? `,… ${headerCount - headers.length} more]` : ']');
  };

  const addContent = (output: Output, { record, decoded, isValueHidden }: RecordItem): void => {
    const { key, value } = record;
    if (record.headerCount > 0) addHeaders(output, record, true);
    if (decoded?.name) {
      output.add(` type: ${decoded.name}${decoded.version === null ? '' : ` version: ${decoded.version}`}`);
    }
    if (decoded?.problem) output.add(` opaque: (${decoded.problem})`);
    if (decoded?.key) output.add(` key: ${safe(toJson(decoded.key))}`);
    else if (key) {
      output.add(' key: ');
      addPayload(output, key, keyFormat);
    }
    if (decoded?.value) output.add(` payload: ${safe(toJson(decoded.value))}`);
    else if (isValueHidden) output.add(` payload: ${HIDDEN}`);
    else if (value) {
      output.add(' payload: ');
      addPayload(output, value, valueFormat);
    } else if (decoded?.key) output.add(' payload: <DELETE>');
  };

  const addRecord = (output: Output, item: RecordItem): void => {
    const { header, isValid, transaction } = item.batch;
    const { offset, timestamp, key, value, crc } = item.record;
    output.add(isValid ? '|' : '! damaged');
    if (show !== 'data') {
      output.add(
        ` offset: ${offset} ${timestampTypeOf(header)}: ${timestamp} keySize: ${key?.length ?? -1} valueSize: ${value?.length ?? -1}`,
      );
      output.add(
        crc === null ? ` sequence: ${sequenceAt(header, offset)}` : ` isValid: ${isValid} crc: ${crc}`,
      );
      if (crc === null) addHeaders(output, item.record, false);
      if (transaction) output.add(` transaction: ${transaction.outcome}`);
    }
    if (isControl(header) && item.decoded) output.add(safe(controlText(item)));
    else if (show !== 'metadata') addContent(output, item);
    output.add('\n');
  };

  return (item, output) => {
    if (item.type === 'record') addRecord(output, item);
    else output.add(`${item.type === 'batch' ? batchText(item) : safe(plainText(item))}\n`);
  };
}

function batchText({ header, position, isValid, transaction, source }: BatchItem): string {
  const { baseOffset, lastOffset, recordCount, producerId, producerEpoch, magic, crc } = header;
  let text = `baseOffset: ${baseOffset} lastOffset: ${lastOffset} count: ${recordCount}`;
  if (!isLegacy(header)) {
    text +=
      ` baseSequence: ${header.baseSequence} lastSequence: ${sequenceAt(header, lastOffset)}` +
      ` producerId: ${producerId} producerEpoch: ${producerEpoch} partitionLeaderEpoch: ${header.partitionLeaderEpoch}` +
      ` isTransactional: ${isTransactional(header)} isControl: ${isControl(header)}` +
      ` deleteHorizonMs: ${deleteHorizonOf(header) ?? 'none'}`;
  }
  text +=
    ` position: ${position} ${timestampTypeOf(header)}: ${header.maxTimestamp} size: ${header.sizeBytes} magic: ${magic}` +
    ` compresscodec: ${compressionOf(header) ?? 'unknown'} crc: ${crc} isvalid: ${isValid}`;
  if (transaction) {
    text += ` transaction: ${transaction.outcome} markerOffset: ${transaction.markerOffset ?? 'none'}`;
  }
  return source.leftover ? `${text} leftover: ${source.leftover}` : text;
}

function controlText({ decoded }: RecordItem): string {
  if (!decoded?.value) return ` controlType: ${decoded?.typeId ?? 'none'} opaque: (${decoded?.problem})`;
  const { name, value } = decoded;
  if (name !== 'Commit' && name !== 'Abort') return ` ${name}: ${toJson(value)}`;
  return ` endTxnMarker: ${name.toUpperCase()} coordinatorEpoch: ${toJson(value.coordinatorEpoch)}`;
}

function plainText({ type, fields, message }: PlainItem): string {
  const pairs = (): string[] =>
    Object.entries(fields).map(([name, value]) => {
      return `${name}: ${value === null ? 'none' : typeof value === 'object' ? toJson(value) : value}`;
    });
  return (PREFIXES[type] ?? '') + (message ?? pairs().join(' '));
}
