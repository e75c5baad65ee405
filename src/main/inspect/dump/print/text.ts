/** Lines in the manner of `kafka-dump-log`, so that what people know and have scripted carries over. */
import { isUtf8 } from 'node:buffer';
import { HIDDEN, type PayloadFormat } from '../../../../shared/api/decoded.ts';
import { isLegacy } from '../../../format/legacy-message.ts';
import { compressionOf, isControl, isTransactional } from '../../../format/record-batch.ts';
import { escapeControlCharacters } from '../../../system/logger.ts';
import type { BatchItem, DumpedRecord, PlainItem, RecordItem } from '../items.ts';
import {
  deleteHorizonOf,
  integerIn,
  type Printer,
  type PrintOptions,
  sequenceAt,
  timestampTypeOf,
  toBase64,
  toHex,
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
  const toText = (bytes: Buffer): string => safe(bytes.toString());

  const addPayload = (output: Output, bytes: Buffer, format: PayloadFormat): void => {
    const integer = format === 'int' ? integerIn(bytes) : null;
    if (integer !== null) output.add(String(integer));
    else if (format === 'hex' || format === 'base64')
      output.addBytes(bytes, format === 'hex' ? toHex : toBase64, 'triple');
    else if (isUtf8(bytes)) output.addBytes(bytes, toText, 'utf8');
    else output.addBytes(bytes, escapeBinary, 'triple');
  };

  const addHeaders = (output: Output, { headers, headerCount }: DumpedRecord, withValues: boolean): void => {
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
    if (decoded?.name)
      output.add(` type: ${decoded.name}${decoded.version === null ? '' : ` version: ${decoded.version}`}`);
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
    if (isControl(header)) output.add(safe(controlText(item)));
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
  if (transaction)
    text += ` transaction: ${transaction.outcome} markerOffset: ${transaction.markerOffset ?? 'none'}`;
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

const HEX_DIGITS = Buffer.from('0123456789abcdef');
const [BACKSLASH, LETTER_X] = [0x5c, 0x78];

/** Bytes that are not UTF-8 keep their printable ASCII, and the rest become `\xNN`. */
function escapeBinary(bytes: Buffer): string {
  const escaped = Buffer.allocUnsafe(bytes.length * 4);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte >= 0x20 && byte < 0x7f && byte !== BACKSLASH) escaped[length++] = byte;
    else {
      escaped[length++] = BACKSLASH;
      escaped[length++] = LETTER_X;
      escaped[length++] = HEX_DIGITS[byte >> 4] ?? 0;
      escaped[length++] = HEX_DIGITS[byte & 15] ?? 0;
    }
  }
  return escaped.toString('latin1', 0, length);
}
