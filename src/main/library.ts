import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ClusterAddress, TopicOptions } from './cluster/options.ts';
import { startClusterThread } from './cluster/thread.ts';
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

export interface RunningCluster extends ClusterAddress {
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
    return { ...thread.address, close: () => thread.close().finally(cleanUp) };
  } catch (error) {
    await cleanUp();
    throw error;
  }
}
