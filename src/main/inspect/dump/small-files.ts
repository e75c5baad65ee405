/** Producer snapshots, and the text files. */
import { parse } from 'dot-properties';
import { parseEpochCheckpoint, parseOffsetCheckpoint } from '../../format/checkpoint.ts';
import { FormatError } from '../../format/format-error.ts';
import { parseProducerSnapshot, type ProducerEntry } from '../../format/producer-snapshot.ts';
import type { FoundFile } from '../folders/listing.ts';
import { MAX_DUMPED_BYTES, readWhole } from '../whole-file.ts';
import type { PlainItem } from './items.ts';

/** Properties and KRaft's state take a few hundred bytes. */
const MAX_SHORT_FILE_BYTES = 1024 * 1024;

/** Throws `FormatError`, after the lines of a text file that does not parse. */
export function* dumpSmallFile(file: FoundFile): Generator<PlainItem> {
  const bytes = readWhole(file, MAX_DUMPED_BYTES);
  const isShort = bytes.length <= MAX_SHORT_FILE_BYTES;
  if (file.kind === 'producer-snapshot') {
    for (const entry of parseProducerSnapshot(bytes)) {
      yield { type: 'producer', fields: producerFields(entry) };
    }
  } else if (file.kind === 'offset-checkpoint' || file.kind === 'leader-epoch-checkpoint') {
    const isOffsets = file.kind === 'offset-checkpoint';
    try {
      for (const entry of (isOffsets ? parseOffsetCheckpoint : parseEpochCheckpoint)(bytes.toString())) {
        yield { type: isOffsets ? 'checkpointEntry' : 'epochEntry', fields: { ...entry } };
      }
    } catch (error) {
      if (isShort) yield* linesOf(bytes);
      throw error;
    }
  } else if (!isShort) throw new FormatError(`it has ${bytes.length} bytes, where a few lines should be`);
  else if (file.kind === 'meta-properties' || file.kind === 'partition-metadata') {
    for (const [name, value] of Object.entries(parse(bytes.toString()))) {
      if (typeof value === 'string') {
        yield { type: 'property', fields: { name, value }, message: `${name}: ${value}` };
      }
    }
  } else yield* linesOf(bytes);
}

function* linesOf(bytes: Buffer): Generator<PlainItem> {
  for (const line of bytes.toString().split(/\r?\n/)) {
    if (line !== '') yield { type: 'line', fields: {}, message: line };
  }
}

function producerFields(entry: ProducerEntry): PlainItem['fields'] {
  const { producerId, producerEpoch, coordinatorEpoch, lastSequence, lastOffset, offsetDelta, timestamp } =
    entry;
  const currentTxnFirstOffset = entry.currentTxnFirstOffset < 0n ? null : entry.currentTxnFirstOffset;
  const firstSequence = (lastSequence - offsetDelta) & 0x7fffffff;
  return {
    producerId,
    producerEpoch,
    coordinatorEpoch,
    currentTxnFirstOffset,
    lastTimestamp: timestamp,
    ...(lastOffset >= 0n && { firstSequence, lastSequence, lastOffset, offsetDelta, timestamp }),
  };
}
