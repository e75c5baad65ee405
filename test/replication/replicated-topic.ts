import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import type { ClusterOptions } from '../../src/main/cluster/options.ts';
import { batchOf, valuesIn } from '../support/batches.ts';
import { produce } from '../support/kafka-calls.ts';
import { testCluster } from '../support/test-cluster.ts';

/** A cluster with the one partition `t-0`, by default on brokers 0, 1 and 2. */
export async function replicatedTopic(options: Partial<ClusterOptions> = {}) {
  const context = await testCluster({ topics: [{ name: 't' }], ...options });
  const { cluster, control, connect, dataFolder } = context;
  const state = () => cluster.controller.requireTopic('t').partitions[0]!;
  const folder = (broker: number) => join(dataFolder, `broker-${broker}/t-0`);
  return {
    ...context,
    state,
    folder,
    /** Sends one record to whoever leads. */
    write: async (value: string, request = {}) =>
      produce(await connect(state().leader), 't', batchOf([value]).bytes, request),
    stored: (broker: number) =>
      readdirSync(folder(broker))
        .filter((name) => name.endsWith('.log'))
        .flatMap((name) => valuesIn(readFileSync(join(folder(broker), name)))),
    isrBecomes: (isr: number[]) => vi.waitFor(() => expect(state().isr).toEqual(isr), 20_000),
    events: () =>
      control
        .events({ limit: 99 })
        .map(({ message }) => message)
        .reverse(),
  };
}

/** Only broker 0 has "recent", and only brokers 1 and 2 are up. */
export async function offlinePartition() {
  const context = await replicatedTopic();
  await context.write('old');
  for (const broker of [1, 2]) await context.control.applyFault(broker, 'crash');
  await context.write('recent');
  await context.control.applyFault(0, 'crash');
  for (const broker of [1, 2]) await context.control.applyFault(broker, 'start');
  return context;
}
