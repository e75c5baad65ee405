import { MAX_INT64 } from './offsets.ts';

export type LogFileKind =
  | 'log'
  | 'index'
  | 'timeindex'
  | 'txnindex'
  | 'producer-snapshot'
  /** A run of batches that holds KRaft's metadata as of one offset. */
  | 'metadata-snapshot'
  | 'offset-checkpoint'
  | 'leader-epoch-checkpoint'
  | 'partition-metadata'
  | 'meta-properties'
  | 'quorum-state'
  | 'clean-shutdown'
  | 'lock'
  | 'other';

/** A suffix that takes a file out of the log. `cut` is ours, for bytes that recovery or truncation removed. */
export type Leftover = 'deleted' | 'cleaned' | 'swap' | 'tmp' | 'part' | 'cut';

export interface LogFileName {
  kind: LogFileKind;
  /** The offset that it is named after, if it is. */
  offset: bigint | null;
  leftover: Leftover | null;
}

const KINDS_BY_NAME: Readonly<Record<string, LogFileKind>> = {
  'recovery-point-offset-checkpoint': 'offset-checkpoint',
  'replication-offset-checkpoint': 'offset-checkpoint',
  'log-start-offset-checkpoint': 'offset-checkpoint',
  'cleaner-offset-checkpoint': 'offset-checkpoint',
  'leader-epoch-checkpoint': 'leader-epoch-checkpoint',
  'partition.metadata': 'partition-metadata',
  'meta.properties': 'meta-properties',
  'bootstrap.checkpoint': 'metadata-snapshot',
  'quorum-state': 'quorum-state',
  '.kafka_cleanshutdown': 'clean-shutdown',
  '.lock': 'lock',
};

const KAFKAS_LEFTOVER = /^(.+?)\.(deleted|cleaned|swap|tmp|part)(?:\.deleted)?$/;
/** With the position of the cut, and a count if there was one there before. */
const CUT = /^(.+\.log)\.\d+(?:-\d+)?\.(cut)$/;

/** What a file in a log directory or a partition's folder is, by its name alone. */
export function classifyFile(name: string): LogFileName {
  const [, stem = name, leftover] = CUT.exec(name) ?? KAFKAS_LEFTOVER.exec(name) ?? [];
  const found = classifyStem(stem);
  if (!found) return { kind: 'other', offset: null, leftover: null };
  return {
    kind: found.kind,
    offset: found.offset,
    leftover: name.endsWith('.deleted') ? 'deleted' : ((leftover as Leftover | undefined) ?? null),
  };
}

function classifyStem(stem: string): Omit<LogFileName, 'leftover'> | null {
  const kind = Object.hasOwn(KINDS_BY_NAME, stem) ? KINDS_BY_NAME[stem] : undefined;
  if (kind) return { kind, offset: null };
  const [, digits, suffix] =
    /^(\d{20})(?:\.(log|index|timeindex|txnindex|snapshot)|-\d{10}\.checkpoint)$/.exec(stem) ?? [];
  if (digits === undefined || BigInt(digits) > MAX_INT64) return null;
  const offset = BigInt(digits);
  if (suffix === undefined) return { kind: 'metadata-snapshot', offset };
  return { kind: suffix === 'snapshot' ? 'producer-snapshot' : (suffix as LogFileKind), offset };
}
