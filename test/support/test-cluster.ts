import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { controlCluster } from '../../src/main/cluster/control.ts';
import { hostCluster } from '../../src/main/cluster/host.ts';
import type { ClusterOptions } from '../../src/main/cluster/options.ts';
import { scratchFolder } from './scratch.ts';
import { testSystem } from './test-system.ts';
import { WireClient } from './wire-client.ts';

/** A cluster on this thread, with real sockets and files. `client` talks to broker 0. */
export async function testCluster(options: Partial<ClusterOptions> = {}) {
  const { dataFolder = join(scratchFolder(), 'data') } = options;
  const { system, probe } = testSystem();
  const hosted = await hostCluster({ port: 0, ...options, dataFolder }, system);
  // Tests of failing disks expect this to fail, and those that care call `close` themselves.
  onTestFinished(() => hosted.close().catch(() => {}));
  const connect = (broker = 0) => WireClient.connect(hosted.cluster.requireNode(broker).port);
  return {
    cluster: hosted.cluster,
    control: controlCluster(hosted.cluster),
    evicted: hosted.evicted,
    close: () => hosted.close(),
    dataFolder,
    probe,
    skip: (byMs: number) => system.clock.skip(byMs),
    connect,
    client: await connect(),
  };
}
