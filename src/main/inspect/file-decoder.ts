import { basename, dirname } from 'node:path';
import type { Decoder } from '../../shared/api/decoded.ts';
import { classifyFile } from '../../shared/log-file-name.ts';
import { FormatError } from '../format/format-error.ts';
import { compressionOf, isControl, isTransactional, MAGIC } from '../format/record-batch.ts';
import { readRecords } from '../format/records.ts';
import { decodeRecord, decoderFor } from './decode/decode-record.ts';
import type { InspectedSegment } from './inspected-segment.ts';

const MAX_SNIFFED_STRETCHES = 16;
const TOPIC_IN_FOLDER_NAME = /^(.+?)-\d+(\.[0-9a-f]{32}-\w+)?$/;

/** How a file's records are laid out, if Kafka itself wrote them. */
export function decoderOf(segment: InspectedSegment): Decoder | null {
  const { path } = segment.log;
  const topic = TOPIC_IN_FOLDER_NAME.exec(basename(dirname(path)))?.[1] ?? null;
  return (
    decoderFor(topic, classifyFile(basename(path)).kind) ?? (isMetadata(segment) ? 'cluster-metadata' : null)
  );
}

/** A file of the metadata log keeps its secrets when it is copied out of its folder, or renamed. */
function isMetadata(segment: InspectedSegment): boolean {
  let stretchesLeft = MAX_SNIFFED_STRETCHES;
  for (const { position, header, flaw } of segment.walk(0)) {
    if (stretchesLeft-- === 0) break;
    if (flaw) continue;
    // Only KRaft writes control batches outside transactions.
    if (isControl(header)) {
      if (!isTransactional(header)) return true;
      continue;
    }
    if (header.magic !== MAGIC || compressionOf(header) !== 'none') break;
    try {
      const [record] = readRecords(segment.scan().read({ position, header }));
      // The value starts with its frame's version.
      if (record?.key !== null || (record.value?.[0] ?? 2) > 1) break;
      if (decodeRecord('cluster-metadata', null, record.value).problem === null) return true;
      // It may be a record of a newer Kafka.
      if (record.value?.[0] !== 1) break;
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
    }
  }
  return false;
}
