/** The built app in browser mode, as a process of its own. */
import { spawn } from 'node:child_process';
import { createWriteStream, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SourceApi } from '../../src/shared/api/calls.ts';
import type { Remote } from '../../src/shared/rpc.ts';
import { connectToApp } from '../../test/support/app-socket.ts';
import { watchChild } from '../../test/support/launch/child.ts';
import { PRODUCT_ENV } from '../../test/support/product-env.ts';

const ENTRY = join(import.meta.dirname, '../../out/main/browser.js');
const HEAP_PROBE = new URL('heap-probe.mjs', import.meta.url).href;

export const BROKERS = [0, 1, 2] as const;

/** Whatever Kafka's defaults clear away after hours or days goes within minutes, so that what stays is a leak. */
const SETTINGS = {
  'auto.create.topics.enable': false,
  'min.insync.replicas': 2,
  'replica.lag.time.max.ms': 3000,
  'leader.imbalance.check.interval.seconds': 20,
  'log.retention.check.interval.ms': 2000,
  'log.cleaner.backoff.ms': 2000,
  'log.cleaner.delete.retention.ms': 30_000,
  'offsets.topic.segment.bytes': 65_536,
  'offsets.retention.minutes': 3,
  'offsets.retention.check.interval.ms': 5000,
  'transaction.state.log.segment.bytes': 65_536,
  'transactional.id.expiration.ms': 180_000,
  'transaction.remove.expired.transaction.cleanup.interval.ms': 5000,
  'producer.id.expiration.ms': 180_000,
  'group.consumer.min.session.timeout.ms': 15_000,
  'group.consumer.session.timeout.ms': 15_000,
  'group.consumer.min.heartbeat.interval.ms': 1000,
  'group.consumer.heartbeat.interval.ms': 1000,
};

export interface Product {
  app: Remote<SourceApi>;
  ui: string;
  bootstrap: string;
  dataFolder: string;
  processId: number;
  /** What the last collections left in the threads that last. Undefined before the first. */
  liveHeapBytes(): number | undefined;
  output(): string;
  /** Resolves with the exit code. */
  stop(): Promise<number | null>;
}

export async function startProduct(home: string, heapIntervalMs: number): Promise<Product> {
  const dataFolder = join(home, 'data');
  const heapFolder = join(home, 'heaps');
  for (const folder of [dataFolder, heapFolder]) mkdirSync(folder);
  writeFileSync(join(home, 'settings.json'), JSON.stringify({ port: 0 }));
  const lines = Object.entries(SETTINGS).map(([name, value]) => `${name}=${value}\n`);
  writeFileSync(join(dataFolder, 'server.properties'), lines.join(''));

  const env = {
    ...PRODUCT_ENV,
    CORDWOOD_HOME: home,
    // The product's threads inherit its environment, but not its flags.
    NODE_OPTIONS: `--import=${HEAP_PROBE}`,
    SOAK_HEAP_FOLDER: heapFolder,
    SOAK_HEAP_INTERVAL_MS: String(heapIntervalMs),
  };
  // Linux shares the cores out by session. In the clients', its one busy thread would wait behind their hundreds.
  const child = spawn(process.execPath, ['--expose-gc', ENTRY], { env, detached: true });
  process.on('exit', () => child.kill('SIGKILL'));
  const server = watchChild(child);
  child.stderr.pipe(createWriteStream(join(home, 'product.log')));
  const ui = await server.waitFor(/http:\S+(?=\s)/);
  await server.waitFor(/The brokers are ready/);
  const app = await connectToApp(ui);
  const { bootstrap } = await app['cluster.overview']({});
  return {
    app,
    ui,
    bootstrap,
    dataFolder,
    processId: child.pid!,
    liveHeapBytes() {
      const threads = readdirSync(heapFolder).filter((name) => /^\d+$/.test(name));
      if (threads.length === 0) return undefined;
      return threads.reduce((sum, name) => sum + Number(readFileSync(join(heapFolder, name), 'utf8')), 0);
    },
    output: server.output,
    stop: () => server.stop(),
  };
}
