import { sep } from 'node:path';
import { lowest } from '../../shared/offsets.ts';
import { type PartitionState, replicationFactorOf } from '../controller/metadata-image.ts';
import { partitionFolderName } from '../format/partition-folder-name.ts';
import type { LogConfig } from '../log/log-config.ts';
import type { LogIdentity } from '../log/log-directory.ts';
import type { PartitionLog } from '../log/partition-log.ts';
import type { PartitionView } from '../log/partition-view.ts';
import { storageRefusal } from '../log/storage-refusal.ts';
import { errorCodeOf, goneError } from '../system/disk.ts';

export interface Surroundings {
  metadataSynced: () => Promise<void>;
  isLogDirectoryInPlace: () => boolean;
}

/** One broker's copy of a partition: its log, and how much of it consumers may see. */
export class Replica {
  readonly name: string;
  /** The topic's `min.insync.replicas`. */
  wantedInSync = 1;
  /** Set once its files are known to lack something. It is then copied afresh, if another replica is whole. */
  isDefective = false;
  /** Until it is first in sync, the leader that its records came from, or `NO_LEADER` if that is unknown. */
  source: number | null = null;
  /** `log.deletedBelow` as the checkpoint has it. */
  checkpointedStart: bigint;
  private readonly watchers = new Set<() => void>();

  constructor(
    readonly brokerId: number,
    readonly identity: LogIdentity,
    readonly log: PartitionLog,
    public state: PartitionState,
    private committedBelow: bigint,
    private readonly surroundings: Surroundings,
  ) {
    this.name = partitionFolderName(identity);
    this.highWatermark = committedBelow;
    this.checkpointedStart = log.deletedBelow;
  }

  /** The records below this would not come back after a crash. */
  get savedLogStart(): bigint {
    return lowest(this.checkpointedStart, this.log.deletedBelow);
  }

  /** Consumers see only the offsets below this, which every in-sync replica holds. */
  get highWatermark(): bigint {
    return this.committedBelow;
  }

  set highWatermark(offset: bigint) {
    this.committedBelow = offset;
    this.log.producers.unstable.settle(offset);
  }

  /** Below this, every transaction has a marker under the high watermark. `read_committed` stops here. */
  get lastStableOffset(): bigint {
    const { producers, logStartOffset } = this.log;
    const unstable = producers.unstable.firstOffset;
    if (unstable === undefined || unstable >= this.highWatermark) return this.highWatermark;
    return unstable > logStartOffset ? unstable : logStartOffset;
  }

  get minInSyncReplicas(): number {
    return minInSyncReplicas(this.wantedInSync, this.state);
  }

  configure(config: LogConfig): void {
    const { log } = this;
    // What was written under a longer `flush.ms` may be overdue now. The next append meets a failure.
    if (config.flushMs < log.config.flushMs) log.flush().catch(() => {});
    log.config = config;
  }

  /** Calls `watcher` whenever a waiting request should look again, until the result is called. */
  watch(watcher: () => void): () => void {
    this.watchers.add(watcher);
    return () => void this.watchers.delete(watcher);
  }

  notify(): void {
    for (const watcher of this.watchers) watcher();
  }

  /** The flush that `flush.messages` wants before the last append is acknowledged, if any. */
  flushIfDue(): Promise<unknown> | null {
    // A retry appends nothing, but the first try may have failed for the metadata's sake.
    if (!this.log.isFlushDue && this.log.config.flushMessages > 1) return null;
    // Records are only as safe as the decisions that created their topic and chose their leader.
    return Promise.all([this.log.flush(), this.surroundings.metadataSynced()]).catch((error: unknown) => {
      throw storageRefusal(error, this.name);
    });
  }

  /** Runs `action`, refusing the request if the disk fails or the files are damaged. */
  useLog<Value>(action: (log: PartitionLog) => Value): Value {
    try {
      this.log.requireReadable();
      return action(this.log);
    } catch (error) {
      this.noteFailure(error);
      throw storageRefusal(error, this.name);
    }
  }

  /** A file that has gone from under a running broker will not come back, unlike room on a full disk. */
  noteFailure(error: unknown): void {
    const path = errorCodeOf(error) === 'ENOENT' ? `${(error as NodeJS.ErrnoException).path}${sep}` : '';
    // A whole log directory may have been moved, and is waited for.
    this.isDefective ||=
      path.startsWith(this.log.directory + sep) && this.surroundings.isLogDirectoryInPlace();
  }

  noteGone(): void {
    const error = goneError(this.log.active.log.path);
    this.log.fail(error);
    this.noteFailure(error);
  }

  view(): PartitionView {
    const { directory, generation, segments, logStartOffset, logEndOffset, producers } = this.log;
    const { highWatermark, lastStableOffset } = this;
    const extents = segments.map((segment) => segment.extent());
    return {
      directory,
      generation,
      segments: extents,
      logStartOffset,
      lastStableOffset,
      highWatermark,
      logEndOffset,
      openTransactions: new Map(producers.unstable.open),
    };
  }
}

/** As in Kafka, a partition is never asked for more in-sync replicas than it has replicas. */
export function minInSyncReplicas(wanted: number, state: PartitionState): number {
  return Math.min(wanted, state.move?.from.length ?? wanted, replicationFactorOf(state));
}
