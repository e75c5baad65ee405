import type { ErrorData } from '../errors.ts';

export type ClusterStatus =
  | { state: 'starting'; dataFolder: string }
  | { state: 'running'; dataFolder: string }
  /** `port` is the first broker's, as last tried. */
  | { state: 'failed'; dataFolder: string; port: number; error: ErrorData };

export interface ClusterOverview {
  clusterId: string;
  /** Every broker's address, comma-separated. */
  bootstrap: string;
  brokers: BrokerSummary[];
  /** Sorted by name. */
  topics: TopicSummary[];
  /** What a new topic gets unless told otherwise. */
  defaults: {
    partitions: number;
    replicationFactor: number;
    segmentBytes: number;
    indexIntervalBytes: number;
  };
}

export interface BrokerSummary {
  id: number;
  host: string;
  port: number;
  logDir: string;
  connections: number;
  leaderCount: number;
  replicaCount: number;
  /** Bytes in `.log` files. */
  sizeBytes: number;
  /** Records produced to it in each of the last 60 whole seconds, oldest first. */
  recordsPerSecond: number[];
}

export interface TopicSummary {
  name: string;
  id: string;
  partitionCount: number;
  replicationFactor: number;
  /** High watermark minus log start, summed over the partitions. */
  offsetCount: bigint;
  /** Bytes in the `.log` files of all replicas. */
  sizeBytes: number;
}

export interface PartitionSummary {
  topic: string;
  partition: number;
  /** Null while no broker leads it. */
  leader: number | null;
  leaderEpoch: number;
  logStartOffset: bigint;
  highWatermark: bigint;
  /** The preferred leader comes first. */
  replicas: ReplicaSummary[];
}

export interface ReplicaSummary {
  broker: number;
  inSync: boolean;
  logEndOffset: bigint;
  sizeBytes: number;
  segmentCount: number;
}

export interface ConfigEntry {
  name: string;
  value: string;
  /** Who set it: the topic, a broker setting, or nobody. */
  source: 'topic' | 'broker' | 'default';
  /** False for a setting that is accepted and stored but changes nothing. */
  honoured: boolean;
}

export interface ProduceResult {
  partition: number;
  offset: bigint;
  /** The leader that took it. */
  broker: number;
}
