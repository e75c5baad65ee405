import { parse } from 'dot-properties';
import { parseOffsetCheckpoint } from '../../format/checkpoint.ts';
import { META_PROPERTIES } from '../../format/identity.ts';
import { partitionFolderName, type TopicPartition } from '../../format/partition-folder-name.ts';
import type { FoundFile } from '../folders/listing.ts';
import type { LogSegment } from '../walk/segments.ts';
import { parseTextIfSound } from '../whole-file.ts';

/** What a log directory's own files tell of how its broker stopped, and so of what the next start will do. */
export class BrokerState {
  /** False for a partition that was copied without its log directory. */
  readonly isKnown: boolean;
  readonly hasStoppedCleanly: boolean;
  readonly isKRaft: boolean;
  /** Alike for the log directories of one broker. */
  readonly identity: string | null;
  private readonly recoveryPoints: Map<string, bigint>;

  constructor(files: readonly FoundFile[]) {
    const kinds = new Set(files.filter(({ leftover }) => !leftover).map(({ kind }) => kind));
    this.hasStoppedCleanly = kinds.has('clean-shutdown');
    this.isKnown = this.hasStoppedCleanly || kinds.has('offset-checkpoint') || kinds.has('meta-properties');
    const properties = parseTextIfSound(files, META_PROPERTIES, (text) => parse(text)) ?? {};
    this.isKRaft = properties['version'] === '1';
    const id = properties['node.id'] ?? properties['broker.id'];
    this.identity = id === undefined ? null : JSON.stringify([properties['cluster.id'], id]);
    const points = parseTextIfSound(files, 'recovery-point-offset-checkpoint', parseOffsetCheckpoint) ?? [];
    this.recoveryPoints = new Map(points.map((point) => [partitionFolderName(point), point.offset]));
  }

  /** Everything below it had reached the disk. */
  recoveryPointOf(partition: TopicPartition | undefined): bigint {
    return (partition && this.recoveryPoints.get(partitionFolderName(partition))) ?? 0n;
  }
}

export interface SegmentContext {
  broker: BrokerState;
  recoveryPoint: bigint;
  segment: LogSegment;
  laterSegments: number;
  /** Its indexes, by kind. */
  indexes: Partial<Record<FoundFile['kind'], FoundFile>>;
}

/** Whether the next start checks this segment's batches, because the broker did not stop cleanly. */
export function isRecovered({ broker, recoveryPoint, segment: { nextOffset } }: SegmentContext): boolean {
  return !broker.hasStoppedCleanly && (nextOffset === null || nextOffset > recoveryPoint);
}
