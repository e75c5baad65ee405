import { CordwoodError, messageOf } from '../../shared/errors.ts';
import { buildBatch } from '../format/build-batch.ts';
import { assignOffsets, type Batch } from '../format/record-batch.ts';
import { readRecords } from '../format/records.ts';
import { LogDamage } from '../log/batch-scanner.ts';
import { Interrupted } from '../log/chores.ts';
import { compactLog } from '../log/cleaner/compact.ts';
import { isDirtyEnough } from '../log/cleaner/schedule.ts';
import { LogDirectory } from '../log/log-directory.ts';
import { missingOffsets } from '../log/missing-offsets.ts';
import type { PartitionLog } from '../log/partition-log.ts';
import { isSystemError } from '../system/disk.ts';
import type { System } from '../system/system.ts';
import { BrokerSettings } from './config/broker-settings.ts';
import { toLogConfig } from './config/topic-config.ts';
import type { MetadataRecord } from './metadata-image.ts';

/** Clear of any broker's id. */
const CONTROLLER_NODE_ID = 3000;
/** The id that Kafka reserves for its own metadata topic. */
const METADATA_PARTITION = { topic: 'metadata', partition: 0, topicId: 'AAAAAAAAAAAAAAAAAAAAAQ' };
/** A deleted topic's tombstone lets a broker that was down delete its folder, rather than set it aside. */
const TOMBSTONE_MS = 7 * 24 * 3_600_000;
const KEY_MAP_BYTES = 16 * 1024 * 1024;
const CONFIG = toLogConfig(
  { 'segment.bytes': String(1024 * 1024), 'delete.retention.ms': String(TOMBSTONE_MS) },
  new BrokerSettings({}),
);

/**
 * The controller's records, in an ordinary partition. Keys and values are JSON, so any Kafka tool
 * can show them. One decision is one batch, so a crash keeps all of it or none.
 */
export class MetadataLog {
  /** Whether to compact is judged once for each segment that is closed. */
  private judgedBelow = 0n;
  private isCompacting = false;
  /** Kept until they are on the device, since a failed sync may lose them from the file. */
  private unflushed: Batch[] = [];

  static async open(system: System, path: string, clusterId: string): Promise<MetadataLog> {
    const { directory, log } = await openLog(system, path, clusterId);
    return new MetadataLog(system, clusterId, directory, log);
  }

  private constructor(
    private readonly system: System,
    private readonly clusterId: string,
    private directory: LogDirectory,
    public log: PartitionLog,
  ) {}

  /** Recovers a log that has failed from its files, and makes it hold just what was appended. */
  async reopen(): Promise<void> {
    const { logEndOffset, recoveryPoint } = this.log;
    await this.directory.abandon();
    const { directory, log } = await openLog(this.system, this.directory.path, this.clusterId);
    try {
      if (log.logEndOffset < recoveryPoint) throw tooShort(log, recoveryPoint);
      // A refused decision may have stayed in the file.
      log.truncateTo(logEndOffset);
      for (const batch of this.unflushed) if (batch.header.baseOffset >= log.logEndOffset) log.append(batch);
    } catch (error) {
      await directory.abandon();
      throw error;
    }
    this.directory = directory;
    this.log = log;
  }

  /** The last record of each key. Partitions come last: compaction can leave a topic's record after theirs. */
  replay(): MetadataRecord[] {
    const latest = new Map<string, MetadataRecord>();
    try {
      for (const segment of this.log.segments) {
        const scanner = segment.scan();
        for (let batch = scanner.next(); batch; batch = scanner.next()) {
          for (const { key, value } of readRecords(scanner.readChecked(batch))) {
            latest.set(String(key), decode(key, value));
          }
        }
      }
    } catch (error) {
      refuseDamage(error);
    }
    const records = [...latest.values()];
    return [
      ...records.filter(({ type }) => type !== 'partition'),
      ...records.filter(({ type }) => type === 'partition'),
    ];
  }

  append(records: readonly MetadataRecord[]): void {
    const timestamp = BigInt(this.system.clock.nowMs());
    const batch = buildBatch(
      records.map(({ type, key, value }) => ({
        timestamp,
        key: Buffer.from(JSON.stringify({ type, ...key })),
        value: value && Buffer.from(JSON.stringify(value)),
        headers: [],
      })),
    );
    assignOffsets(batch, this.log.logEndOffset, 0);
    this.log.append(batch);
    this.unflushed.push(batch);
  }

  async flush(): Promise<void> {
    await this.log.flush();
    this.unflushed = this.unflushed.filter(({ header }) => header.lastOffset >= this.log.recoveryPoint);
    try {
      // It tells the next start how much must be there.
      this.directory.saveCheckpoints();
    } catch (error) {
      if (!isSystemError(error)) throw error;
    }
    void this.compactIfDue();
  }

  close(): Promise<void> {
    return this.directory.close();
  }

  abandon(): Promise<void> {
    return this.directory.abandon();
  }

  private async compactIfDue(): Promise<void> {
    const { system, log } = this;
    const until = log.active.baseOffset;
    if (this.isCompacting || until === this.judgedBelow || log.chores.isStopped) return;
    this.isCompacting = true;
    this.judgedBelow = until;
    try {
      if (!isDirtyEnough(log, until, system.clock.nowMs())) return;
      await compactLog(system, log, { until, keyMapBytes: KEY_MAP_BYTES, mayExpire: () => true });
    } catch (error) {
      if (!(error instanceof Interrupted)) {
        system.log('warning', `Could not compact ${log.directory}: ${messageOf(error)}`);
      }
    } finally {
      this.isCompacting = false;
    }
  }
}

async function openLog(
  system: System,
  path: string,
  clusterId: string,
): Promise<{ directory: LogDirectory; log: PartitionLog }> {
  const directory = await LogDirectory.open(system, path, { clusterId, nodeId: CONTROLLER_NODE_ID });
  const folder = directory
    .findFolders()
    .find(({ topic, partition }) => topic === 'metadata' && partition === 0);
  // Cutting at damage, as a partition does, would silently drop every later topic.
  const keepsBelow = directory.flushedOffset(METADATA_PARTITION);
  try {
    const log = folder
      ? await directory.openLog(folder, METADATA_PARTITION.topicId, { config: CONFIG, keepsBelow })
      : directory.createLog(METADATA_PARTITION, CONFIG);
    const missing = missingOffsets(log.segments, 0n);
    if (missing > 0n) throw metadataDamaged(`${log.directory} has lost the segments of ${missing} offsets`);
    if (log.logEndOffset < keepsBelow) throw tooShort(log, keepsBelow);
    // A killed process may have left decisions unflushed, and brokers are about to act on them.
    await log.flush();
    return { directory, log };
  } catch (error) {
    await directory.abandon();
    return refuseDamage(error);
  }
}

function tooShort({ directory, logEndOffset }: PartitionLog, reached: bigint): CordwoodError {
  return metadataDamaged(`${directory} ends at offset ${logEndOffset}, where it reached ${reached}`);
}

function decode(keyBytes: Buffer | null, valueBytes: Buffer | null): MetadataRecord {
  const { type, ...key } = JSON.parse(String(keyBytes)) as { type: string };
  return { type, key, value: valueBytes && (JSON.parse(String(valueBytes)) as unknown) } as MetadataRecord;
}

function refuseDamage(error: unknown): never {
  throw error instanceof LogDamage ? metadataDamaged(error.message) : error;
}

export function metadataDamaged(problem: string): CordwoodError {
  return new CordwoodError(
    'folder-unusable',
    `The cluster's metadata is damaged: ${problem}. Restore the controller folder from a copy. No partition was changed. ` +
      'To go back to a snapshot instead, start a cluster on a new data folder, copy the snapshots folder into that, and restore it there.',
  );
}
