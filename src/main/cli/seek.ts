import { isUtf8 } from 'node:buffer';
import { stringify } from 'lossless-json';
import type { Payload } from '../../shared/api/files.ts';
import type { SeekExplanation, SeekTarget } from '../../shared/api/seek.ts';
import { CordwoodError } from '../../shared/errors.ts';
import { parseOffset, parseTime } from '../../shared/seek-target.ts';
import { explainSeek } from '../inspect/explain-seek.ts';
import { viewFolder } from '../inspect/folder-view.ts';
import { explainReadError, readPartition } from '../inspect/partition-reader.ts';
import { ExitCode } from './exit-code.ts';
import { describeSeek } from './seek-text.ts';

export interface SeekFlags {
  offset?: string;
  time?: string;
  json?: true;
}

export function seek(folder: string, flags: SeekFlags): void {
  const target = parseTarget(flags);
  try {
    const explanation = readPartition(viewFolder(folder), (reader) => explainSeek(reader, target, Infinity));
    process.stdout.write(`${flags.json ? stringify(toJson(explanation)) : describeSeek(explanation)}\n`);
    process.exitCode = explanation.record ? ExitCode.done : ExitCode.notFoundOrDamaged;
  } catch (error) {
    throw explainReadError(error);
  }
}

function parseTarget({ offset, time }: SeekFlags): SeekTarget {
  if (offset !== undefined) return { by: 'offset', offset: parseOffset(offset) };
  if (time !== undefined) return { by: 'time', timestamp: parseTime(time, 'utc') };
  throw new CordwoodError('invalid', 'Say what to find, with --offset N or --time T.');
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
}: SeekExplanation): object {
  return {
    segment: segmentStep?.baseOffset ?? null,
    timeIndexEntry: timeIndexStep?.found?.entry ?? null,
    indexEntry: indexStep?.found?.entry ?? null,
    batchesScanned: scanStep?.batchCount ?? 0,
    batchPosition: record?.batchPosition ?? null,
    record: record && {
      offset: record.offset,
      timestamp: record.timestamp,
      key: payloadJson(record.key),
      value: payloadJson(record.value),
      headers: record.headers.map(({ key, value }) => ({ key, value: payloadJson(value) })),
    },
    verdict,
    reason,
    transaction,
    nextOffset,
  };
}

function payloadJson(payload: Payload | null): string | { base64: string } | null {
  if (payload === null) return null;
  const bytes = Buffer.from(payload.bytes);
  return isUtf8(bytes) ? bytes.toString() : { base64: bytes.toString('base64') };
}
