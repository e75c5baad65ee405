import type { Compression } from '../../shared/api/files.ts';
import { isInternalTopic } from '../../shared/topic-name.ts';
import { toLogConfig } from '../controller/config/topic-config.ts';
import { NO_LEADER, requirePartition } from '../controller/metadata-image.ts';
import { internalTopicRefusal } from '../coordinator/internal-topics.ts';
import { readProducedBatch } from '../log/validate-batch.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { Refusal } from '../protocol/refusal.ts';
import { awaitReplication } from '../replication/await-replication.ts';
import { offline } from './coordination/coordinators.ts';
import type { LiveCluster } from './coordination/live-cluster.ts';

/** Short, since a cancel waits for it. The writer asks again. */
const REPLICATION_TIMEOUT_MS = 2000;

/** What an election or a returning broker may mend. */
const PASSING = new Set<ErrorCode>([
  ErrorCode.NOT_LEADER_OR_FOLLOWER,
  ErrorCode.LEADER_NOT_AVAILABLE,
  ErrorCode.NOT_ENOUGH_REPLICAS,
  ErrorCode.NOT_ENOUGH_REPLICAS_AFTER_APPEND,
  ErrorCode.REQUEST_TIMED_OUT,
]);

/** The settings that decide which records a topic takes, and how long it keeps them. */
export interface WriteTarget {
  topic: string;
  partitionCount: number;
  /** Those that have no leader. */
  offlinePartitions: number[];
  maxBatchBytes: number;
  /** Whichever is lower, and so gives `maxBatchBytes`. */
  sizeSetting: 'max.message.bytes' | 'segment.bytes';
  compression: Compression | 'producer';
  isCompacted: boolean;
  /** Null where age deletes nothing. */
  retentionMs: bigint | null;
  /** The broker then replaces every timestamp with its own time. */
  logAppendTime: boolean;
  timestampBeforeMaxMs: bigint;
  timestampAfterMaxMs: bigint;
}

export interface OutgoingBatch {
  partition: number;
  recordCount: number;
  bytes: Uint8Array;
}

export interface AppendFailure {
  message: string;
  isRetriable: boolean;
  /** A leader has the batch, so it may yet be replicated. */
  wasAppended: boolean;
}

/** What an idempotent producer needs of the cluster. */
export interface WriteControl {
  /** Refuses an internal topic. */
  describeTarget(topic: string): WriteTarget;
  newProducerId(): Promise<bigint>;
  /** As a Produce request with `acks=all`: at most one batch for a partition. Null for each that is written. */
  appendBatches(topic: string, batches: readonly OutgoingBatch[]): Promise<(AppendFailure | null)[]>;
}

export function controlWrites(cluster: LiveCluster): WriteControl {
  const { controller } = cluster;
  return {
    describeTarget(topic) {
      const { partitions, configs } = controller.requireTopic(topic);
      if (isInternalTopic(topic)) throw internalTopicRefusal(topic);
      const config = toLogConfig(configs, controller.settings);
      const { maxMessageBytes, segmentBytes, retentionMs } = config;
      return {
        topic,
        partitionCount: partitions.length,
        offlinePartitions: partitions.flatMap(({ leader }, index) => (leader === NO_LEADER ? index : [])),
        maxBatchBytes: Math.min(maxMessageBytes, segmentBytes),
        sizeSetting: segmentBytes < maxMessageBytes ? 'segment.bytes' : 'max.message.bytes',
        compression: config.compression,
        isCompacted: config.compact,
        retentionMs: config.delete && retentionMs >= 0n ? retentionMs : null,
        logAppendTime: config.logAppendTime,
        timestampBeforeMaxMs: config.timestampBeforeMaxMs,
        timestampAfterMaxMs: config.timestampAfterMaxMs,
      };
    },

    async newProducerId() {
      const id = controller.allocateProducerId();
      await controller.producerIdsSynced();
      return id;
    },

    appendBatches: (topic, batches) => Promise.all(batches.map((batch) => append(cluster, topic, batch))),
  };
}

async function append(
  cluster: LiveCluster,
  topic: string,
  { partition: index, bytes }: OutgoingBatch,
): Promise<AppendFailure | null> {
  let wasAppended = false;
  try {
    const partition = requirePartition(cluster.controller.requireTopic(topic), index);
    if (isInternalTopic(topic)) throw internalTopicRefusal(topic);
    const services = cluster.findNode(partition.state.leader)?.broker?.services;
    if (!services) return { message: offline(partition).message, isRetriable: true, wasAppended };
    const leader = services.replicas.requireLeader(partition.topic, index);
    // A copy, since the log writes into what it is given, and a retry sends these bytes again.
    const batch = readProducedBatch(Buffer.from(bytes));
    const { endOffset } = leader.append(batch, { waitsForIsr: true });
    wasAppended = true;
    services.onProduced(batch.header.recordCount);
    const wait = { clock: services.clock, timeoutMs: REPLICATION_TIMEOUT_MS };
    await Promise.all([leader.replica.flushIfDue(), awaitReplication(leader, endOffset, wait)]);
    return null;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { message: error.message, isRetriable: PASSING.has(error.code), wasAppended };
  }
}
