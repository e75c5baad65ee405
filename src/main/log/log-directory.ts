import { dirname, join } from 'node:path';
import { CordwoodError, messageOf } from '../../shared/errors.ts';
import { parseSegmentFileName, segmentFileName } from '../../shared/segment-file-name.ts';
import type { PartitionOffset } from '../format/checkpoint.ts';
import {
  formatMetaProperties,
  formatPartitionMetadata,
  META_PROPERTIES,
  type NodeIdentity,
  parseMetaProperties,
  parsePartitionMetadata,
  PARTITION_METADATA,
  randomUuid,
} from '../format/identity.ts';
import {
  isAwaitingRemoval,
  parsePartitionFolderName,
  partitionFolderName,
  retiredFolderName,
  type TopicPartition,
} from '../format/partition-folder-name.ts';
import { type Disk, goneError, replaceFile, whenAllSettled } from '../system/disk.ts';
import type { System } from '../system/system.ts';
import type { LogConfig } from './log-config.ts';
import { OffsetCheckpoint } from './offset-checkpoint.ts';
import { PartitionLog } from './partition-log.ts';
import type { OpenOptions } from './recovery.ts';

export const CLEAN_SHUTDOWN_MARKER = '.kafka_cleanshutdown';
export const LOG_START_CHECKPOINT = 'log-start-offset-checkpoint';
export const HIGH_WATERMARK_CHECKPOINT = 'replication-offset-checkpoint';
export const RECOVERY_POINT_CHECKPOINT = 'recovery-point-offset-checkpoint';
export const CLEANER_CHECKPOINT = 'cleaner-offset-checkpoint';

export interface LogIdentity extends TopicPartition {
  topicId: string;
}

/** A partition folder found at start-up. Its topic id is null when `partition.metadata` does not tell. */
export interface FoundFolder extends TopicPartition {
  topicId: string | null;
  hasSegments: boolean;
}

interface Deletion extends TopicPartition {
  isRecorded: () => boolean;
}

type Checkpoint = [file: OffsetCheckpoint, offsetOf: (log: PartitionLog) => bigint];

/** A Kafka log directory: one node's partition folders, checkpoints and clean-shutdown marker. */
export class LogDirectory {
  private readonly logs = new Map<PartitionLog, TopicPartition>();
  private readonly removals = new Set<Promise<void>>();
  /** Folders of deleted logs that may not go yet, or could not be renamed, as on Windows while a file in one is open. */
  private undeleted: Deletion[] = [];
  /** Retired folders whose removal has failed. */
  private readonly unremoved = new Set<string>();
  private readonly recoveryPoints: OffsetCheckpoint;
  private readonly logStarts: OffsetCheckpoint;
  private readonly cleanerPoints: OffsetCheckpoint;
  private readonly checkpoints: Checkpoint[];

  static async open(system: System, path: string, identity: NodeIdentity): Promise<LogDirectory> {
    const { disk } = system;
    disk.makeDirectory(path);
    await claim(system, path, identity);
    const marker = join(path, CLEAN_SHUTDOWN_MARKER);
    const stoppedCleanly = disk.size(marker) !== null;
    disk.remove(marker);
    // The marker must be gone for good before anything is written that it would vouch for.
    await whenAllSettled([disk.sync(path), disk.sync(dirname(path))]);
    return new LogDirectory(system, path, identity.clusterId, stoppedCleanly);
  }

  private constructor(
    private readonly system: System,
    readonly path: string,
    private readonly clusterId: string,
    readonly stoppedCleanly: boolean,
  ) {
    this.recoveryPoints = new OffsetCheckpoint(system, join(path, RECOVERY_POINT_CHECKPOINT));
    this.logStarts = new OffsetCheckpoint(system, join(path, LOG_START_CHECKPOINT), true);
    this.cleanerPoints = new OffsetCheckpoint(system, join(path, CLEANER_CHECKPOINT));
    this.checkpoints = [
      [this.logStarts, (log) => log.deletedBelow],
      [this.cleanerPoints, (log) => log.cleanedBelow],
      [this.recoveryPoints, (log) => log.recoveryPoint],
    ];
  }

  get hasDeletions(): boolean {
    return this.undeleted.length + this.unremoved.size > 0;
  }

  get isInPlace(): boolean {
    return this.system.disk.size(join(this.path, META_PROPERTIES)) !== null;
  }

  /** Lists the partition folders, and finishes removals that a crash interrupted. */
  findFolders(): FoundFolder[] {
    const { disk } = this.system;
    const found: FoundFolder[] = [];
    for (const { name, isDirectory } of disk.list(this.path)) {
      if (!isDirectory) continue;
      if (isAwaitingRemoval(name, this.clusterId)) this.removeInBackground(join(this.path, name));
      const partition = parsePartitionFolderName(name);
      if (!partition) continue;
      const text = disk.readFile(join(this.path, name, PARTITION_METADATA))?.toString() ?? '';
      found.push({
        topic: partition.topic,
        partition: partition.partition,
        topicId: parsePartitionMetadata(text),
        hasSegments: hasSegments(disk, join(this.path, name)),
      });
    }
    return found;
  }

  /** Everything below this offset was on the device when the node last ran. */
  flushedOffset(partition: TopicPartition): bigint {
    return this.recoveryPoints.offsetAtStart(partition);
  }

  async openLog(
    folder: FoundFolder,
    topicId: string,
    options: Omit<OpenOptions, 'recoveryPoint'>,
  ): Promise<PartitionLog> {
    const directory = this.directoryOf(folder);
    if (folder.topicId === null) this.writeTopicId(directory, topicId);
    const recoveryPoint = this.stoppedCleanly ? null : this.flushedOffset(folder);
    const log = await PartitionLog.open(this.system, directory, {
      ...options,
      recoveryPoint,
      deletedBelow: this.logStarts.offsetAtStart(folder),
      cleanedBelow: this.cleanerPoints.offsetAtStart(folder),
    });
    return this.adopt(log, folder);
  }

  createLog(identity: LogIdentity, config: LogConfig): PartitionLog {
    const directory = this.directoryOf(identity);
    const { disk } = this.system;
    if (!this.isInPlace) throw goneError(this.path);
    // Later, that name would be the new log's: in either case, on some disks.
    this.finishDeletions((other) => this.directoryOf(other).toLowerCase() === directory.toLowerCase());
    if (disk.size(directory) !== null && disk.list(directory).length > 0) {
      this.setAside(identity, 'an empty replica takes its place');
    }
    try {
      disk.makeDirectory(directory);
      this.writeTopicId(directory, identity.topicId);
      return this.adopt(PartitionLog.create(this.system, directory, config), identity);
    } catch (error) {
      // Or each further attempt would set another half-made folder aside.
      this.undeleted.push({ ...identity, isRecorded: () => true });
      throw error;
    }
  }

  /** The folder goes in a later `finishDeletions`, once a power cut could no longer undo the decision. */
  deleteLog(log: PartitionLog, isRecorded: () => boolean): void {
    const partition = this.logs.get(log);
    this.releaseLog(log);
    if (partition) this.undeleted.push({ ...partition, isRecorded });
  }

  /** Tries each that is left, and then throws if one has failed again. */
  finishDeletions(isDue = (deletion: Deletion): boolean => deletion.isRecorded()): void {
    for (const path of this.unremoved) this.removeInBackground(path);
    const failures: unknown[] = [];
    this.undeleted = this.undeleted.filter((partition) => {
      if (!isDue(partition)) return true;
      try {
        if (this.system.disk.size(this.directoryOf(partition)) !== null) this.deleteFolder(partition);
        return false;
      } catch (error) {
        failures.push(error);
        return true;
      }
    });
    if (failures.length > 0) throw failures[0];
  }

  /** Lets go of a log, and leaves its folder as it is. */
  releaseLog(log: PartitionLog): void {
    this.logs.delete(log);
    void log.abandon();
  }

  /** The name is free when this returns; the files go in the background. */
  deleteFolder(partition: TopicPartition): void {
    this.removeInBackground(this.retire(partition, 'delete'));
  }

  /** Keeps a folder that is not ours to serve, under Kafka's name for such folders. */
  setAside(partition: TopicPartition, reason: string): void {
    const path = this.retire(partition, 'stray');
    this.system.log('warning', `Set ${partitionFolderName(partition)} aside as ${path}: ${reason}.`);
  }

  saveCheckpoints(): void {
    for (const checkpoint of this.checkpoints) checkpoint[0].save(this.entriesOf(checkpoint));
  }

  /** Flushes every log, and only then leaves the marker that spares the next start a scan. */
  async close(): Promise<void> {
    const closing = [...this.logs.keys()].map((log) => log.close());
    await Promise.allSettled([...closing, ...this.removals]);
    await Promise.all(closing);
    this.saveCheckpoints();
    markCleanShutdown(this.system.disk, this.path);
  }

  /** Lets go of every file without flushing, as a crash would. */
  async abandon(): Promise<void> {
    const abandoning = [...this.logs.keys()].map((log) => log.abandon());
    await Promise.all([...abandoning, ...this.removals]);
  }

  private adopt(log: PartitionLog, partition: TopicPartition): PartitionLog {
    this.logs.set(log, partition);
    // After a power cut, an offset that is too high would vouch for the records to come, or delete them.
    log.beforeGrowing = () => {
      for (const checkpoint of this.checkpoints) {
        const [file, offsetOf] = checkpoint;
        if (file.overstates({ ...partition, offset: offsetOf(log) })) {
          file.saveForGood(this.entriesOf(checkpoint));
        }
      }
    };
    return log;
  }

  private entriesOf([file, offsetOf]: Checkpoint): PartitionOffset[] {
    return [...this.logs]
      .map(([log, { topic, partition }]) => ({ topic, partition, offset: offsetOf(log) }))
      .filter(({ offset }) => offset > 0n || file === this.recoveryPoints);
  }

  private directoryOf(partition: TopicPartition): string {
    return join(this.path, partitionFolderName(partition));
  }

  private writeTopicId(directory: string, topicId: string): void {
    this.system.disk.writeFile(join(directory, PARTITION_METADATA), formatPartitionMetadata(topicId));
  }

  private retire(partition: TopicPartition, fate: 'delete' | 'stray'): string {
    const ids = { clusterId: this.clusterId, uniqueId: randomUuid(this.system.random) };
    const path = join(this.path, retiredFolderName(partition, fate, ids));
    this.system.disk.rename(this.directoryOf(partition), path);
    return path;
  }

  private removeInBackground(path: string): void {
    const { disk } = this.system;
    const isRetry = this.unremoved.delete(path);
    // Or a power cut could give the old name back to a folder that is half gone.
    const removal = disk
      .sync(this.path)
      .then(() => disk.removeDirectory(path))
      .catch((error: unknown) => {
        this.unremoved.add(path);
        if (!isRetry) this.system.log('warning', `Could not remove ${path}: ${messageOf(error)}`);
      })
      .finally(() => this.removals.delete(removal));
    this.removals.add(removal);
  }
}

export function markCleanShutdown(disk: Disk, path: string): void {
  disk.writeFile(join(path, CLEAN_SHUTDOWN_MARKER), '{"version":0,"brokerEpoch":-1}');
}

function hasSegments(disk: Disk, folder: string): boolean {
  // The first test spares nearly every folder a listing.
  if (disk.size(join(folder, segmentFileName(0n, 'log'))) !== null) return true;
  return disk.list(folder).some(({ name }) => parseSegmentFileName(name, 'log') !== null);
}

/** Marks a new directory as this node's, and refuses one that is another's. */
async function claim(system: System, path: string, identity: NodeIdentity): Promise<void> {
  const file = join(path, META_PROPERTIES);
  const text = system.disk.readFile(file)?.toString();
  if (text === undefined) {
    return replaceFile(system.disk, file, formatMetaProperties(identity, randomUuid(system.random)));
  }
  const found = parseMetaProperties(text);
  if (found?.clusterId === identity.clusterId && found.nodeId === identity.nodeId) return;
  const owner = found ? `node ${found.nodeId} of cluster ${found.clusterId}` : 'no node of a KRaft cluster';
  throw new CordwoodError(
    'folder-unusable',
    `${file} names ${owner}, not node ${identity.nodeId} of cluster ${identity.clusterId}. ` +
      'Move that log directory out of the data folder.',
  );
}
