/** Checks of the files that are read whole. */
import { parse } from 'dot-properties';
import { capitalised } from '../../../shared/text.ts';
import { parseEpochCheckpoint, parseOffsetCheckpoint } from '../../format/checkpoint.ts';
import { FormatError } from '../../format/format-error.ts';
import { parsePartitionMetadata } from '../../format/identity.ts';
import { isSnapshotCutShort, parseProducerSnapshot } from '../../format/producer-snapshot.ts';
import { parseObject } from '../../system/json.ts';
import type { FoundFile } from '../folders/listing.ts';
import { areEpochsInOrder } from '../walk/epoch-judge.ts';
import { MAX_PARSED_BYTES, readWhole } from '../whole-file.ts';
import type { Details, Findings } from './findings.ts';

const PARSERS: Partial<Record<FoundFile['kind'], (text: string) => unknown>> = {
  'offset-checkpoint': parseOffsetCheckpoint,
  'leader-epoch-checkpoint': parseEpochCheckpoint,
  'partition-metadata': (text) =>
    demand(parsePartitionMetadata(text) !== null, 'it is not "version: 0" and a topic id'),
  'meta-properties': checkProperties,
  'quorum-state': (text) =>
    demand('leaderEpoch' in parseObject(text), 'it is not a JSON object with a leaderEpoch'),
  'clean-shutdown': (text) =>
    demand(
      text.trim() === '' || 'version' in parseObject(text),
      'it is neither empty nor a JSON object with a version',
    ),
};

const BYTE_ORDER_MARK_HINT =
  ' The file starts with a byte order mark, which editors hide. Save it without one.';

/** By file name, where the usual words for a text file do not hold. */
const CONSEQUENCES: Record<string, Details> = {
  'recovery-point-offset-checkpoint': {
    atStartUp: 'Kafka takes every recovery point for 0, or takes the log directory offline.',
  },
  'log-start-offset-checkpoint': {
    atStartUp: 'Kafka starts each log at its first segment, or takes the log directory offline.',
    advice: 'Stop the broker and delete the file. Records that DeleteRecords hid may be served again.',
  },
  'cleaner-offset-checkpoint': {
    atStartUp: 'Compaction fails on it, and Kafka may take the log directory offline.',
  },
  'leader-epoch-checkpoint': {
    advice: 'Rescue the partition, which writes this file anew from the batches, or let the replica resync.',
  },
  'partition.metadata': { advice: 'Copy the file from another replica or partition of the same topic.' },
  'meta.properties': {
    advice: 'Restore it from a backup, or write it after another broker’s, with this broker’s own ids.',
  },
  'quorum-state': {
    advice:
      'Do not just delete it on a controller, which could then vote twice. Replace that controller as if its disk had failed.',
  },
  '.kafka_cleanshutdown': {
    atStartUp: 'Kafka starts, without knowing its last broker epoch.',
    advice: 'Delete it, and Kafka checks its logs at the next start.',
  },
};

/** `mayBeTorn` is for the newest snapshot of a broker that did not stop cleanly, since those are written in place. */
export function checkSmallFile(findings: Findings, file: FoundFile, mayBeTorn = false): void {
  const { path, kind } = file;
  const parser = PARSERS[kind];
  if (!parser && kind !== 'producer-snapshot') return;
  if (file.sizeBytes > MAX_PARSED_BYTES) {
    return findings.add('unchecked', path, null, 'It is over 16 MiB, and was not read.');
  }
  findings.attempt(path, () => {
    let bytes: Buffer = Buffer.alloc(0);
    try {
      bytes = readWhole(file);
      if (!parser) return void parseProducerSnapshot(bytes);
      parser(bytes.toString());
      if (kind === 'leader-epoch-checkpoint' && !areEpochsInOrder(parseEpochCheckpoint(bytes.toString()))) {
        findings.add('bad-epoch', path, 0, 'Its epochs and their offsets do not both rise.');
      }
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      const hint = parser && bytes.toString('utf8', 0, 3) === '\uFEFF' ? BYTE_ORDER_MARK_HINT : '';
      const message = `${capitalised(error.message)}.${hint}`;
      if (parser) {
        findings.add(
          'bad-text',
          path,
          positionOfLine(bytes, error.message),
          message,
          CONSEQUENCES[file.name],
        );
      } else if (mayBeTorn && isSnapshotCutShort(bytes)) {
        findings.add('other-moment', path, bytes.length, 'The snapshot was not written to its end.');
      } else findings.add('bad-snapshot', path, 0, message);
    }
  });
}

function checkProperties(text: string): void {
  const properties = parse(text);
  const { version = '0' } = properties;
  demand(version === '0' || version === '1', 'its version is neither 0 nor 1');
  const idKey = version === '0' ? 'broker.id' : 'node.id';
  const id = properties[idKey];
  demand(typeof id === 'string' && /^-?\d+\s*$/.test(id), `it has no number as its ${idKey}`);
  demand(version === '0' || Boolean(properties['cluster.id']), 'it has no cluster.id');
}

function demand(condition: boolean, problem: string): void {
  if (!condition) throw new FormatError(problem);
}

function positionOfLine(bytes: Buffer, problem: string): number {
  let position = 0;
  for (let line = Number(/^line (\d+)/.exec(problem)?.[1] ?? 1); line > 1; line--) {
    position = bytes.indexOf('\n', position) + 1 || position;
  }
  return position;
}
