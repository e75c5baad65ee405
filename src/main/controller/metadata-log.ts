import { CordwoodError } from '../../shared/errors.ts';
import { buildBatch } from '../format/build-batch.ts';
import { assignOffsets } from '../format/record-batch.ts';
import { readRecords } from '../format/records.ts';
import { LogDamage } from '../log/batch-scanner.ts';
import { LogDirectory } from '../log/log-directory.ts';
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
const CONFIG = toLogConfig({ 'segment.bytes': String(8 * 1024 * 1024) }, new BrokerSettings({}));

/**
 * The controller's records, in an ordinary partition. Keys and values are JSON, so any Kafka tool
 * can show them. One decision is one batch, so a crash keeps all of it or none.
 */
export class MetadataLog {
  static async open(system: System, path: string, clusterId: string): Promise<MetadataLog> {
    const directory = await LogDirectory.open(system, path, { clusterId, nodeId: CONTROLLER_NODE_ID });
    const folder = directory
      .findFolders()
      .find(({ topic, partition }) => topic === 'metadata' && partition === 0);
    // Cutting at damage, as a partition does, would silently drop every later topic.
    const keepsBelow = directory.flushedOffset(METADATA_PARTITION);
    const log = folder
      ? await directory
          .openLog(folder, METADATA_PARTITION.topicId, { config: CONFIG, keepsBelow })
          .catch(refuseDamage)
      : directory.createLog(METADATA_PARTITION, CONFIG);
    if (log.logStartOffset === 0n && log.logEndOffset >= keepsBelow) {
      return new MetadataLog(system, directory, log);
    }
    await directory.abandon();
    throw metadataDamaged(
      `${log.directory} holds offsets ${log.logStartOffset} up to ${log.logEndOffset}, where it held 0 up to ${keepsBelow}`,
    );
  }

  private constructor(
    private readonly system: System,
    private readonly directory: LogDirectory,
    private readonly log: PartitionLog,
  ) {}

  *replay(): Generator<MetadataRecord> {
    try {
      for (const segment of this.log.segments) {
        const scanner = segment.scan();
        for (let batch = scanner.next(); batch; batch = scanner.next()) {
          for (const { key, value } of readRecords(scanner.readChecked(batch))) yield decode(key, value);
        }
      }
    } catch (error) {
      refuseDamage(error);
    }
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
  }

  async flush(): Promise<void> {
    await this.log.flush();
    try {
      // It tells the next start how much must be there.
      this.directory.saveRecoveryPoints();
    } catch (error) {
      if (!isSystemError(error)) throw error;
    }
  }

  close(): Promise<void> {
    return this.directory.close();
  }

  abandon(): Promise<void> {
    return this.directory.abandon();
  }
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
    `The cluster's metadata is damaged: ${problem}. Restore the controller folder from a copy. No partition was changed.`,
  );
}
