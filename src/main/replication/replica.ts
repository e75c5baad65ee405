import type { PartitionState } from '../controller/metadata-image.ts';
import { partitionFolderName } from '../format/partition-folder-name.ts';
import type { Batch } from '../format/record-batch.ts';
import type { LogIdentity } from '../log/log-directory.ts';
import type { AppendResult, PartitionLog } from '../log/partition-log.ts';
import type { PartitionView } from '../log/partition-view.ts';
import { storageRefusal } from '../log/storage-refusal.ts';

/** One broker's copy of a partition: its log, its role, and how much of it consumers may see. */
export class Replica {
  readonly name: string;
  /** Consumers see only the offsets below this, which every in-sync replica holds. */
  highWatermark: bigint;
  private readonly watchers = new Set<() => void>();

  constructor(
    readonly identity: LogIdentity,
    readonly log: PartitionLog,
    public state: PartitionState,
  ) {
    this.name = partitionFolderName(identity);
    this.highWatermark = log.logEndOffset;
  }

  /** Calls `watcher` whenever a waiting request should look again, until the result is called. */
  watch(watcher: () => void): () => void {
    this.watchers.add(watcher);
    return () => void this.watchers.delete(watcher);
  }

  notify(): void {
    for (const watcher of this.watchers) watcher();
  }

  appendAsLeader(batch: Batch): AppendResult {
    const result = this.useLog((log) => log.appendAsLeader(batch, this.state.leaderEpoch));
    // The leader is the whole ISR.
    this.highWatermark = this.log.logEndOffset;
    this.notify();
    return result;
  }

  /** What has to happen before an append is acknowledged; null when nothing has. */
  settle(): Promise<void> | null {
    if (!this.log.isFlushDue) return null;
    return this.log.flush().catch((error: unknown) => {
      throw storageRefusal(error, this.name);
    });
  }

  /** Runs `action`, refusing the request if the disk fails or the files are damaged. */
  useLog<Value>(action: (log: PartitionLog) => Value): Value {
    try {
      return action(this.log);
    } catch (error) {
      throw storageRefusal(error, this.name);
    }
  }

  view(): PartitionView {
    const { directory, segments, logStartOffset, logEndOffset } = this.log;
    const extents = segments.map((segment) => segment.extent());
    return { directory, segments: extents, logStartOffset, highWatermark: this.highWatermark, logEndOffset };
  }
}
