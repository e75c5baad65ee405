/// <reference lib="esnext.disposable" />

/** By Kafka's names, such as `{ 'num.partitions': 3 }`. One that is undefined is left out. */
export type KafkaSettings = Readonly<Record<string, string | number | bigint | boolean | undefined>>;

export interface TopicOptions {
  name: string;
  /** `num.partitions` by default, which is 1. */
  partitions?: number;
  /** `default.replication.factor` by default: 3, or as many brokers as there are. */
  replicationFactor?: number;
  /** The topic's own, such as `{ 'cleanup.policy': 'compact' }`. */
  settings?: KafkaSettings;
}

export interface ContainerListener {
  /** The name or address that it advertises; `host.docker.internal` by default. */
  host?: string;
  /** The first broker's. By default 29092 if the cluster is given a `port`, and otherwise free ports. */
  port?: number;
  /** An IP address to listen on, in place of loopback and the container bridge. */
  bind?: string;
}

export interface StartOptions {
  /** 1 to 9; 3 by default. */
  brokers?: number;
  /** The first broker's; free ports by default. */
  port?: number;
  /** A data folder, which is kept after `close`. By default a temporary one, which is not. */
  data?: string;
  /** Broker settings. They outrank those in the data folder's `server.properties`, and are not saved. */
  settings?: KafkaSettings;
  /** Names or descriptions. A topic that exists is left as it is, and a difference is logged. */
  topics?: readonly (string | TopicOptions)[];
  /** Adds a listener for clients in containers. It has no authentication. */
  containers?: boolean | ContainerListener;
}

export interface Snapshot {
  name: string;
  savedAtMs: number;
  brokerCount: number;
  /** This and the next leave out the internal topics. */
  topicCount: number;
  partitionCount: number;
  /** Of one replica of every log. */
  sizeBytes: number;
}

export interface RestoreReport extends Snapshot {
  /** Placed anew, because a broker that held them is not in this cluster. */
  movedPartitionCount: number;
}

/** Neither counts the internal topics. */
export interface ResetReport {
  keptTopicCount: number;
  deletedTopicCount: number;
}

/** What `startCluster` and every method reject with. Go by `kind`, since a message's words may change. */
export interface CordwoodError extends Error {
  readonly name: 'CordwoodError';
  readonly kind: CordwoodErrorKind;
}

/** A later release may add to these. */
export type CordwoodErrorKind =
  /** An option, argument or setting is wrong. */
  | 'invalid'
  | 'not-found'
  /** The cluster understood the request and declined it. */
  | 'refused'
  | 'port-in-use'
  | 'folder-in-use'
  /** The data folder is not Cordwood's, is too new, or cannot be read or written. */
  | 'folder-unusable'
  | 'not-running'
  /** A file's bytes are not what its format says. */
  | 'damaged'
  | 'internal';

/** Each fault resolves once it has taken effect, and does nothing to a broker already in that state. */
export interface RunningCluster extends AsyncDisposable {
  /** Every broker's address, comma-separated. */
  readonly bootstrap: string;
  /** The same for clients in containers; null without `containers`. */
  readonly containerBootstrap: string | null;
  readonly brokers: readonly { readonly id: number; readonly port: number; readonly logDir: string }[];
  /** The data folder, by which the commands' `--data` finds this cluster. */
  readonly data: string;
  /** Hands over leadership first, and flushes. */
  stopBroker(id: number): Promise<void>;
  /** Drops connections and memory. The next start recovers the logs. */
  crashBroker(id: number): Promise<void>;
  startBroker(id: number): Promise<void>;
  /** Cuts it off from replication, in both directions. Clients still reach it. */
  isolateBroker(id: number): Promise<void>;
  rejoinBroker(id: number): Promise<void>;
  /** Delays its replies and its replication; 0 ends that. */
  setBrokerLatency(id: number, latencyMs: number): Promise<void>;
  /** Resolves with the new broker. */
  addBroker(): Promise<RunningCluster['brokers'][number]>;
  /** Rejects while the broker holds a replica. */
  removeBroker(id: number): Promise<void>;
  /** Saves topics, records and group offsets in the data folder, as they are at one instant. */
  saveSnapshot(name: string, options?: { replace?: boolean }): Promise<Snapshot>;
  /** Restarts every broker on its port, which ends all faults. Clients reconnect; for an exact replay, stop consumers first. */
  restoreSnapshot(name: string): Promise<RestoreReport>;
  /** Newest first. */
  listSnapshots(): Promise<Snapshot[]>;
  deleteSnapshot(name: string): Promise<void>;
  /** Deletes every record and group, and every topic unless they are kept. The brokers restart as for a restore. */
  reset(options?: { keepTopics?: boolean }): Promise<ResetReport>;
  /** Stops the cluster, and removes its temporary folder. Calling it again is harmless. */
  close(): Promise<void>;
}

/**
 * Starts a cluster on a thread of its own, so that the caller may block or fake its timers. It does not keep
 * the process alive.
 */
export function startCluster(options?: StartOptions): Promise<RunningCluster>;
