import type { ErrorData } from '../errors.ts';

export type ClusterStatus =
  | { state: 'starting'; dataFolder: string }
  | { state: 'running'; dataFolder: string }
  /** `port` is the first broker's, as last tried. */
  | { state: 'failed'; dataFolder: string; port: number; error: ErrorData };

/** Of the local cluster or a remote one. A figure is null where a remote cluster does not tell it. */
export interface ClusterOverview {
  clusterId: string;
  /** Every broker's address, comma-separated. */
  bootstrap: string;
  /** The same for clients in containers; null unless that listener is on. */
  containerBootstrap: string | null;
  brokers: BrokerSummary[];
  /** Sorted by name. */
  topics: TopicSummary[];
  /** Partitions whose preferred leader is in sync but does not lead. */
  misledPartitions: number;
  /** Rows in the list of refused requests. */
  refusalCount: number;
  /** Both leave out what an unavailable coordinator holds. */
  groupCount: number | null;
  openTransactionCount: number | null;
  /** Sentences on what could not be learned, such as sizes for want of a permission. */
  gaps: string[];
  /** Of the local cluster, for as long as it lasts. */
  storageTrouble?: StorageTrouble;
  /** What a new topic gets unless told otherwise. */
  defaults: {
    partitions: number;
    replicationFactor: number;
    segmentBytes: number;
    indexIntervalBytes: number;
  };
}

/** Why writes are being refused. */
export interface StorageTrouble {
  cause: 'full' | 'read-only' | 'failing' | 'missing';
  folder: string;
  /** A sentence that names the cause and the folder. */
  problem: string;
  advice: string;
  /** Whether `cluster.startAfresh` would go on without the folder. */
  canStartAfresh: boolean;
}

export const FAULTS = ['stop', 'crash', 'start', 'isolate', 'rejoin'] as const;
export type Fault = (typeof FAULTS)[number];

/** The last two are a remote broker's: it holds replicas but is not registered, or does not answer us. */
export type BrokerState = 'up' | 'starting' | 'stopped' | 'crashed' | 'offline' | 'unreachable';

export interface BrokerSummary {
  id: number;
  state: BrokerState;
  stateSinceMs: number | null;
  /** Cut off from replication in both directions. Clients still reach it. */
  isolated: boolean;
  /** Added to each of its replies, and to each fetch between it and another broker. */
  latencyMs: number;
  /** Empty and 0 for a remote broker that is offline. */
  host: string;
  port: number;
  rack: string | null;
  logDir: string | null;
  connections: number | null;
  leaderCount: number;
  replicaCount: number;
  /** Bytes in `.log` files. */
  sizeBytes: number | null;
  /** Records produced to it in each of the last 60 whole seconds, oldest first. */
  recordsPerSecond: number[] | null;
}

export interface TopicSummary {
  name: string;
  id: string;
  /** Written by a coordinator, not by clients. */
  isInternal: boolean;
  partitionCount: number;
  replicationFactor: number;
  offlinePartitions: number;
  /** Those with a leader and with a replica that is not in sync. */
  underReplicatedPartitions: number;
  /** High watermark minus log start, summed over the partitions. */
  offsetCount: bigint | null;
  /** Bytes in the `.log` files of all replicas. */
  sizeBytes: number | null;
}

/** `under-replicated` are those with a leader and with a replica that is not in sync. */
export const PARTITION_TROUBLES = ['offline', 'under-replicated'] as const;
export type PartitionTrouble = (typeof PARTITION_TROUBLES)[number];

export interface PartitionSummary {
  topic: string;
  partition: number;
  /** Null while no broker leads it. */
  leader: number | null;
  leaderEpoch: number;
  logStartOffset: bigint | null;
  highWatermark: bigint | null;
  /** With fewer in sync, `acks=all` is refused and the high watermark stands still. */
  minInSyncReplicas: number | null;
  /** The preferred leader comes first. */
  replicas: ReplicaSummary[];
}

export interface ReplicaSummary {
  broker: number;
  /** Whether its broker is up. If not, the figures are as it left them. */
  online: boolean;
  /** The last in-sync replica stays so while it is offline: the partition waits for it. */
  inSync: boolean;
  /** Offsets behind the leader or, without one, behind the longest replica. */
  lag: bigint | null;
  /** Set while the partition is being moved. */
  moving: 'adding' | 'removing' | null;
  logEndOffset: bigint | null;
  sizeBytes: number | null;
  segmentCount: number | null;
}

export interface ProduceResult {
  partition: number;
  offset: bigint;
  /** The leader that took it. */
  broker: number;
}

export interface ClientSummary {
  clientId: string | null;
  /** Such as "apache-kafka-java 4.4.0"; null for a client that does not say. */
  software: string | null;
  address: string;
  connectedAtMs: number;
  requestCount: number;
  /** The API that it called last, such as "Fetch". */
  lastRequest: string | null;
}

export interface ClusterEvent {
  /** Rises with each event. An event's message may grow while like ones are folded into it. */
  id: number;
  timeMs: number;
  kind: 'broker' | 'election' | 'isr' | 'truncation' | 'move' | 'cleanup' | 'group' | 'transaction';
  severity: 'info' | 'warning' | 'danger';
  /** The consumer group that it concerns. */
  group?: string;
  /** A sentence in plain words. */
  message: string;
}

export interface PartitionMove {
  topic: string;
  partition: number;
  /** Broker ids, the preferred leader first. */
  from: number[];
  to: number[];
  /** What the new replicas will have to copy. */
  copyBytes: number;
}
