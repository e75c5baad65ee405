import { isUtf8 } from 'node:buffer';
import { basename, join } from 'node:path';
import { stringify } from 'lossless-json';
import type { Payload } from '../../shared/api/files.ts';
import type { FoundRecord, SeekExplanation, SeekTarget } from '../../shared/api/seek.ts';
import { CordwoodError } from '../../shared/errors.ts';
import { parseOffset, parsePosition, parseTime } from '../../shared/seek-target.ts';
import { parsePartitionFolderName } from '../format/partition-folder-name.ts';
import { explainPosition } from '../inspect/explain-position.ts';
import { explainSeek, type SeekOptions } from '../inspect/explain-seek.ts';
import type { FolderView } from '../inspect/folder-files.ts';
import { viewAsLog, viewFolder } from '../inspect/folder-view.ts';
import { explainReadError, type PartitionReader, readPartition } from '../inspect/partition-reader.ts';
import { realDisk } from '../system/real-disk.ts';
import { ExitCode } from './exit-code.ts';
import { describePosition, describeSeek } from './seek-text.ts';

export interface SeekFlags {
  offset?: string;
  time?: string;
  position?: string;
  showSecrets?: true;
  json?: true;
}

interface Answer {
  text: string;
  json: object;
  isFound: boolean;
}

type Question = (reader: PartitionReader, options: SeekOptions) => Answer;

export function seek(path: string, flags: SeekFlags): void {
  const question =
    flags.position === undefined ? seekRecord(parseTarget(flags)) : seekPosition(flags.position);
  const options = { maxPayloadBytes: Infinity, showSecrets: flags.showSecrets };
  try {
    const { text, json, isFound } = readPartition(viewLog(path), (reader) => question(reader, options));
    process.stdout.write(`${flags.json ? stringify(json) : text}\n`);
    process.exitCode = isFound ? ExitCode.done : ExitCode.notFoundOrDamaged;
  } catch (error) {
    throw explainReadError(error);
  }
}

function parseTarget({ offset, time }: SeekFlags): SeekTarget {
  if (offset !== undefined) return { by: 'offset', offset: parseOffset(offset) };
  if (time !== undefined) return { by: 'time', timestamp: parseTime(time, 'utc') };
  throw new CordwoodError(
    'invalid',
    'Say what to find, with --offset N or --time T, or with --position P in a file.',
  );
}

function viewLog(path: string): FolderView {
  const view = viewFolder(path);
  const { directory, only, segments } = view;
  if (segments.length > 0) return view;
  if (only !== undefined) return viewAsLog(view, only);
  const partition = realDisk
    .list(directory)
    .find(({ name, isDirectory }) => isDirectory && parsePartitionFolderName(name));
  const hint = partition ? ` Try one of its partitions, such as ${join(directory, partition.name)}.` : '';
  throw new CordwoodError(
    'invalid',
    `${directory} is not a partition folder: it has no segment such as 00000000000000000000.log.${hint}`,
  );
}

function seekRecord(target: SeekTarget): Question {
  return (reader, options) => {
    const explanation = explainSeek(reader, target, options);
    return {
      text: describeSeek(explanation),
      json: toJson(explanation),
      isFound: explanation.record !== null,
    };
  };
}

function seekPosition(text: string): Question {
  const { position, segment: named } = parsePosition(text);
  return (reader, options) => {
    const [first, second] = reader.segments;
    const segment =
      named !== null && reader.view.only === undefined ? reader.segment(named) : !second && first;
    if (!segment) {
      throw new CordwoodError(
        'invalid',
        `A position is within one segment, and this folder has ${reader.segments.length}. Give that segment's file, such as ${first?.log.path}.`,
      );
    }
    const file = basename(segment.log.path);
    const explanation = explainPosition(reader, segment, position, options);
    const { batch, field, record, isInRecord } = explanation;
    return {
      text: describePosition(file, explanation),
      json: { file, position, batch, field, record: recordJson(record), isInRecord },
      isFound: batch !== null && batch.damage === null,
    };
  };
}

function toJson({
  segmentStep,
  timeIndexStep,
  indexStep,
  scanStep,
  record,
  verdict,
  reason,
  transaction,
  nextOffset,
  notes,
  damage,
}: SeekExplanation): object {
  return {
    segment: segmentStep?.baseOffset ?? null,
    timeIndexEntry: timeIndexStep?.found?.entry ?? null,
    indexEntry: indexStep?.found?.entry ?? null,
    batchesScanned: scanStep?.batchCount ?? 0,
    batchPosition: record?.batchPosition ?? null,
    record: recordJson(record),
    verdict,
    reason,
    transaction,
    nextOffset,
    notes,
    damage,
  };
}

function recordJson(record: FoundRecord | null): object | null {
  return (
    record && {
      offset: record.offset,
      timestamp: record.timestamp,
      key: payloadJson(record.key),
      value: payloadJson(record.value),
      headers: record.headers.map(({ key, value }) => ({ key, value: payloadJson(value) })),
    }
  );
}

function payloadJson(payload: Payload | null): string | { base64: string } | { hidden: true } | null {
  if (payload === null) return null;
  if (payload.isHidden) return { hidden: true };
  const bytes = Buffer.from(payload.bytes);
  return isUtf8(bytes) ? bytes.toString() : { base64: bytes.toString('base64') };
}
