import { isUtf8 } from 'node:buffer';
import type { Payload } from '../../shared/api/files.ts';
import type { FoundRecord, IndexStep, ScanStep, SeekExplanation } from '../../shared/api/seek.ts';
import { segmentFileName } from '../../shared/segment-file-name.ts';
import { countOf } from '../../shared/text.ts';
import type { PositionExplanation } from '../inspect/explain-position.ts';
import { formatTimestamp } from '../inspect/explain-seek.ts';
import { escapeControlCharacters } from '../system/logger.ts';

const MAX_SHOWN_BYTES = 4096;
const MAX_SHOWN_BATCHES = 8;

/** The three steps and their outcome, for a terminal. */
export function describeSeek({
  target,
  segmentStep,
  timeIndexStep,
  indexStep,
  scanStep,
  record,
  reason,
  transaction,
  notes,
}: SeekExplanation): string {
  const lines: string[] = [];
  if (segmentStep && indexStep && scanStep) {
    const rule =
      target.by === 'offset'
        ? `the last name at or below ${target.offset}`
        : `the first with a record at or after ${formatTimestamp(target.timestamp)}`;
    lines.push(
      '1. Pick the segment',
      `   ${segmentFileName(segmentStep.baseOffset, 'log')}, of ${countOf(segmentStep.segmentCount, 'segment')}: ${rule}`,
      '2. Search its sparse index',
      ...(timeIndexStep
        ? [
            describeSearch(
              '.timeindex',
              timeIndexStep,
              (entry) => `${formatTimestamp(entry.timestamp)} -> offset ${entry.offset}`,
            ),
          ]
        : []),
      describeSearch('.index', indexStep, (entry) => `offset ${entry.offset} -> position ${entry.position}`),
      '3. Scan the log',
      ...describeScan(scanStep),
      '',
    );
  }
  if (notes.length > 0) lines.push(...notes.map(escapeControlCharacters), '');
  if (record) lines.push(...describeRecord(record));
  if (record && transaction) {
    const { outcome, marker } = transaction;
    const place =
      marker &&
      `, marker at offset ${marker.offset} (${segmentFileName(marker.segment, 'log')}, position ${marker.position})`;
    lines.push(`txn        ${outcome}${place ?? ''}`);
  }
  if (reason !== null) lines.push(...(record ? [''] : []), escapeControlCharacters(reason));
  return lines.join('\n');
}

/** What lies at a byte, from the batch down to the field. */
export function describePosition(file: string, explanation: PositionExplanation): string {
  const { position, sizeBytes, batch, field, record, isInRecord } = explanation;
  const place = `Byte ${position} of ${escapeControlCharacters(file)}`;
  if (!batch) return `${place} is past its end. The file has ${countOf(sizeBytes, 'byte')}.`;
  const depth = position - batch.position;
  const where = depth === 0 ? 'is the start of' : `is ${countOf(depth, 'byte')} into`;
  const span = (start: number, length: number): string => `bytes ${start} to ${start + length - 1}`;
  const bytes = span(batch.position, batch.sizeBytes);
  if (batch.damage) {
    return `${place} ${where} a stretch that is no sound batch, ${bytes}.\n${batch.damage.message}`;
  }
  const storage = batch.compression === 'none' ? 'uncompressed' : batch.compression;
  return [
    `${place} ${where} a sound batch.`,
    '',
    `batch      ${bytes}, offsets ${batch.baseOffset} to ${batch.lastOffset}, format ${batch.magic}, ${storage}`,
    `field      ${field ? `${field.name}, ${span(field.start, field.length)}` : 'the records, as stored'}`,
    ...(record
      ? ['', isInRecord ? 'It lies in this record:' : "The batch's first record:", ...describeRecord(record)]
      : []),
  ].join('\n');
}

function describeSearch<Entry>(
  file: string,
  { entryCount, probes, found, rejected, isMissing }: IndexStep<Entry>,
  show: (entry: Entry) => string,
): string {
  if (isMissing) return `   ${file} is missing, so search the log itself`;
  if (entryCount === 0) return `   ${file} has no entries, so start at the beginning`;
  const missed = rejected
    ? `${show(rejected.entry)} does not match the log`
    : 'none is at or below the target';
  const outcome = found
    ? show(found.entry)
    : `${missed}, so ${rejected ? 'search the log itself' : 'start at the beginning'}`;
  return `   ${file}, ${probes.length} of ${countOf(entryCount, 'entry', 'entries')} compared: ${outcome}`;
}

function describeScan({ startPosition, batchCount, batches }: ScanStep): string[] {
  const shown = batches.slice(-MAX_SHOWN_BATCHES);
  return [
    `   ${countOf(batchCount, 'batch', 'batches')} read from position ${startPosition}${shown.length < batchCount ? ', ending with' : ''}:`,
    ...shown.map(
      ({ position, baseOffset, lastOffset }) =>
        `   ${String(position).padStart(10)}  offsets ${baseOffset} to ${lastOffset}`,
    ),
  ];
}

function describeRecord({ offset, timestamp, key, value, headers, summary }: FoundRecord): string[] {
  return [
    `offset     ${offset}`,
    ...(summary === null ? [] : [`is         ${escapeControlCharacters(summary)}`]),
    `timestamp  ${timestamp < 0n ? 'none' : `${timestamp} (${formatTimestamp(timestamp)})`}`,
    `key        ${showPayload(key)}`,
    `value      ${showPayload(value)}`,
    ...headers.map((header) => `header     ${quote(header.key)} = ${showPayload(header.value)}`),
  ];
}

function showPayload(payload: Payload | null): string {
  if (payload === null) return 'null';
  if (payload.isHidden) return 'hidden, since it holds a secret (--show-secrets prints it)';
  const bytes = Buffer.from(payload.bytes);
  const shown = isUtf8(bytes)
    ? quote(bytes.toString('utf8', 0, MAX_SHOWN_BYTES))
    : `hex ${bytes.toString('hex', 0, MAX_SHOWN_BYTES)}`;
  return bytes.length > MAX_SHOWN_BYTES ? `${shown}… (${bytes.length} bytes; --json prints them all)` : shown;
}

function quote(text: string): string {
  return `"${escapeControlCharacters(text)}"`;
}
