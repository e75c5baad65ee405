import { parseOffsetCheckpoint } from '../../format/checkpoint.ts';
import { partitionFolderName, type TopicPartition } from '../../format/partition-folder-name.ts';
import type { FoundFile } from '../folders/listing.ts';
import { readIdentity } from '../folders/meta-properties.ts';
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
    const { isKRaft, clusterId, nodeId } = readIdentity(files);
    this.isKRaft = isKRaft;
    this.identity = nodeId === null ? null : JSON.stringify([clusterId, nodeId]);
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
