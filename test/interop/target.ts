import { beforeAll, expect, vi } from 'vitest';
import { startKafka } from '../support/reference-kafka/node.ts';
import { serve } from '../support/serve.ts';
import { WireClient } from '../support/wire-client.ts';

/** Far longer than a client's timers need, so that only a fault or a hang runs into it. */
export const SCENARIO_LIMIT_MS = 600_000;
const STEP_LIMIT_MS = 120_000;

export function until<Value>(check: () => Value | Promise<Value>): Promise<Value> {
  return vi.waitFor(check, { timeout: STEP_LIMIT_MS, interval: 100 });
}

/** Apache Kafka stands in for Cordwood, to show whether a failure is ours, the client's or the test's. */
export const IS_KAFKA = process.env.CORDWOOD_TEST_TARGET === 'kafka';

export interface Target {
  bootstrap: string;
}

/** One cluster for all the tests of a file or a suite. It has its address once they run. */
export function sharedTarget(): Target {
  const target = { bootstrap: '' };
  beforeAll(async () => {
    if (IS_KAFKA) {
      const kafka = await startKafka();
      target.bootstrap = `127.0.0.1:${kafka.port}`;
      return () => kafka.close();
    }
    const cluster = await serve();
    target.bootstrap = cluster.bootstrap;
    return async () => expect(await cluster.stop(), cluster.stderr()).toBe(0);
  });
  return target;
}

export async function askBroker<Reply>(port: number, call: (client: WireClient) => Promise<Reply>) {
  const client = await WireClient.connect(port);
  return call(client).finally(() => client.close());
}

export function askAnyBroker<Reply>({ bootstrap }: Target, call: (client: WireClient) => Promise<Reply>) {
  const ports = bootstrap.split(',').map((address) => Number(address.split(':')[1]));
  return ports.reduce<Promise<Reply>>(
    (earlier, port) => earlier.catch(() => askBroker(port, call)),
    Promise.reject(new Error('There are no brokers')),
  );
}
