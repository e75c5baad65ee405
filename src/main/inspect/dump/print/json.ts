/** A JSON object on a line for each item. Batches and records are spelt out by hand, since there are millions. */
import { isUtf8 } from 'node:buffer';
import type { PayloadFormat } from '../../../../shared/api/decoded.ts';
import { compressionOf, isControl, isTransactional } from '../../../format/record-batch.ts';
import { escapeControlCharacters } from '../../../system/logger.ts';
import type { BatchItem, RecordItem, Source } from '../items.ts';
import { asBase64, asHex, asJson, asTerminalJson } from './encoders.ts';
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

export function jsonPrinter({ isTerminal, show, keyFormat, valueFormat }: PrintOptions): Printer {
  const safe = isTerminal ? escapeControlCharacters : (text: string): string => text;

  const addText = (output: Output, bytes: Buffer): void => {
    output.add('"');
    output.addBytes(bytes, isTerminal ? asTerminalJson : asJson, true);
    output.add('"');
  };

  const addPayload = (output: Output, bytes: Buffer | null, format: PayloadFormat): void => {
    const integer = bytes && format === 'int' ? integerIn(bytes) : null;
    if (!bytes || integer !== null) return output.add(String(integer));
    if (format !== 'hex' && format !== 'base64' && isUtf8(bytes)) return addText(output, bytes);
    output.add(format === 'hex' ? '{"hex":"' : '{"base64":"');
    output.addBytes(bytes, format === 'hex' ? asHex : asBase64);
    output.add('"}');
  };

  const addContent = (output: Output, { record, isValueHidden }: RecordItem): void => {
    const withData = show !== 'metadata';
    if (withData) {
      output.add(',"key":');
      addPayload(output, record.key, keyFormat);
      output.add(isValueHidden ? ',"value":{"hidden":true}' : ',"value":');
      if (!isValueHidden) addPayload(output, record.value, valueFormat);
    }
    output.add(',"headers":[');
    for (const [index, { key, value }] of record.headers.entries()) {
      output.add(index === 0 ? '{"key":' : ',{"key":');
      addPayload(output, key, 'text');
      if (withData) {
        output.add(',"value":');
        addPayload(output, value, 'text');
      }
      output.add('}');
    }
    output.add(record.headerCount > record.headers.length ? `],"headerCount":${record.headerCount}` : ']');
  };

  let origin = { source: null as Source | null, text: '' };
  const originOf = (source: Source): string => {
    if (origin.source !== source) origin = { source, text: originText(source) };
    return origin.text;
  };

  const addRecord = (output: Output, item: RecordItem): void => {
    const { batch, record, decoded } = item;
    const { header, transaction } = batch;
    const { offset, timestamp, key, value, crc } = record;
    const isMarker =
      isControl(header) && decoded?.value && (decoded.name === 'Commit' || decoded.name === 'Abort');
    const type = !batch.isValid
      ? 'damagedRecord'
      : isMarker
        ? 'marker'
        : isControl(header)
          ? 'control'
          : 'record';
    output.add(
      show === 'data' ? `{"type":"${type}"` : `{"type":"${type}","offset":${offset},"timestamp":${timestamp}`,
    );
    if (isMarker) {
      const outcome = decoded.name === 'Commit' ? 'committed' : 'aborted';
      output.add(
        `,"outcome":"${outcome}","producerId":${header.producerId},"producerEpoch":${header.producerEpoch}`,
      );
      output.add(`,"coordinatorEpoch":${toJson(decoded.value?.coordinatorEpoch)}`);
    } else {
      if (!isControl(header) || !decoded?.value) addContent(output, item);
      if (decoded && (show !== 'metadata' || isControl(header))) {
        output.add(`,"decoded":${safe(toJson(decoded))}`);
      }
    }
    if (show !== 'data') {
      output.add(`,"keySize":${key?.length ?? -1},"valueSize":${value?.length ?? -1}`);
      output.add(crc === null ? `,"sequence":${sequenceAt(header, offset)}` : `,"crc":${crc}`);
    }
    if (transaction) output.add(`,"transaction":"${transaction.outcome}"`);
    output.add(`${originOf(batch.source)}}\n`);
  };

  return (item, output) => {
    if (item.type === 'record') addRecord(output, item);
    else if (item.type === 'batch') output.add(`${batchText(item)}${originOf(item.source)}}\n`);
    else output.add(`${safe(toJson({ type: item.type, ...item.fields, message: item.message }))}\n`);
  };
}

/** A topic's name needs no escapes. */
function originText({ partition, leftover }: Source): string {
  const place = partition?.isNamed ? `,"topic":"${partition.topic}","partition":${partition.partition}` : '';
  return leftover ? `${place},"leftover":"${leftover}"` : place;
}

function batchText({ header, position, isValid, transaction }: BatchItem): string {
  const { baseOffset, lastOffset, producerId, producerEpoch, magic, crc } = header;
  return (
    `{"type":"batch","baseOffset":${baseOffset},"lastOffset":${lastOffset},"count":${header.recordCount}` +
    `,"baseSequence":${header.baseSequence},"lastSequence":${sequenceAt(header, lastOffset)}` +
    `,"producerId":${producerId},"producerEpoch":${producerEpoch},"partitionLeaderEpoch":${header.partitionLeaderEpoch}` +
    `,"isTransactional":${isTransactional(header)},"isControl":${isControl(header)}` +
    `,"deleteHorizonMs":${deleteHorizonOf(header)},"position":${position}` +
    `,"timestampType":"${timestampTypeOf(header)}","maxTimestamp":${header.maxTimestamp},"size":${header.sizeBytes}` +
    `,"magic":${magic},"compression":"${compressionOf(header) ?? 'unknown'}","crc":${crc},"isValid":${isValid}` +
    (transaction ? `,"transaction":"${transaction.outcome}","markerOffset":${transaction.markerOffset}` : '')
  );
}
