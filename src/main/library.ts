import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Fault } from '../shared/api/cluster.ts';
import { CordwoodError } from '../shared/errors.ts';
import type { ClusterAddress, TopicOptions } from './cluster/options.ts';
import { type ClusterThread, startClusterThread } from './cluster/thread.ts';
import { standardErrorLogger } from './system/logger.ts';

export interface StartOptions {
  /** 1 to 9; 3 by default. */
  brokers?: number;
  /** The first broker's; free ports by default. */
  port?: number;
  /** Kept after `close`. By default a temporary folder, which is not. */
  data?: string;
  /** Broker settings, by Kafka's names. */
  settings?: Readonly<Record<string, string>>;
  topics?: readonly TopicOptions[];
}

/** Each fault resolves once it has taken effect, and does nothing to a broker already in that state. */
export interface RunningCluster extends Readonly<ClusterAddress> {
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
  /** Resolves with the new broker's id. */
  addBroker(): Promise<number>;
  /** Rejects while the broker holds a replica. */
  removeBroker(id: number): Promise<void>;
  close(): Promise<void>;
}

/** Starts a cluster on a thread of its own, so that the caller may block or fake its timers. */
export async function startCluster({
  data,
  port = 0,
  ...options
}: StartOptions = {}): Promise<RunningCluster> {
  const dataFolder = data ?? (await mkdtemp(join(tmpdir(), 'cordwood-data-')));
  const cleanUp = async (): Promise<void> => {
    if (data === undefined) await rm(dataFolder, { recursive: true, force: true });
  };
  try {
    const thread = await startClusterThread(
      { ...options, dataFolder, port },
      { log: (level, message) => level !== 'info' && standardErrorLogger(level, message), changed: () => {} },
      ({ message }) => standardErrorLogger('error', message),
    );
    return toRunningCluster(thread, cleanUp);
  } catch (error) {
    await cleanUp();
    throw error;
  }
}

function toRunningCluster(thread: ClusterThread, cleanUp: () => Promise<void>): RunningCluster {
  let closed = false;
  const control = (): ClusterThread['control'] => {
    if (closed) throw new CordwoodError('not-running', 'The cluster has been closed.');
    return thread.control;
  };
  const fault =
    (name: Fault) =>
    async (id: number): Promise<void> => {
      await control().applyFault(id, name);
    };
  const cluster: RunningCluster = {
    ...thread.address,
    stopBroker: fault('stop'),
    crashBroker: fault('crash'),
    startBroker: fault('start'),
    isolateBroker: fault('isolate'),
    rejoinBroker: fault('rejoin'),
    setBrokerLatency: async (id, latencyMs) => control().setLatency(id, latencyMs),
    async addBroker() {
      const { id } = await control().addBroker();
      Object.assign(cluster, await control().address());
      return id;
    },
    async removeBroker(id) {
      await control().removeBroker(id);
      Object.assign(cluster, await control().address());
    },
    close() {
      closed = true;
      return thread.close().finally(cleanUp);
    },
  };
  return cluster;
}
