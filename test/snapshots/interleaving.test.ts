/** Clients are served while a reset or a load writes its plan. */
import { expect, test, vi } from 'vitest';
import type { Cluster } from '../../src/main/cluster/cluster.ts';
import { stagingPaths } from '../../src/main/cluster/replacement/staging.ts';
import { batchAt, named, writeFiles } from '../inspect/stored-logs.ts';
import { batchOf } from '../support/batches.ts';
import { consumeAll, produce } from '../support/kafka-calls.ts';
import { scratchFolder } from '../support/scratch.ts';
import { testCluster } from '../support/test-cluster.ts';
import { load } from './load.ts';

function whilePlanIsSynced({ system: { disk }, options }: Cluster, action: () => Promise<unknown>) {
  const sync = disk.sync.bind(disk);
  vi.spyOn(disk, 'sync').mockImplementation(async (path) => {
    if (path.startsWith(stagingPaths(options.dataFolder).moveOutPlan)) await action();
    return sync(path);
  });
}

test('a reset that keeps topics loses none that is made meanwhile', async () => {
  const { cluster, control } = await testCluster({ brokers: 1 });
  whilePlanIsSynced(cluster, () => control.createTopic({ name: 'late', partitions: 1 }));

  await expect(control.reset(true)).rejects.toThrow('changed during the reset');

  expect(control.overview().topics.map(({ name }) => name)).toEqual(['late']);
});

test('a load is refused if an empty partition gets records meanwhile, whose commits it would leave', async () => {
  const { cluster, control, client } = await testCluster({
    brokers: 1,
    topics: [{ name: 't', partitions: 1 }],
  });
  const source = writeFiles(scratchFolder(), { [`t-0/${named(0)}`]: batchAt(0) });
  whilePlanIsSynced(cluster, () => produce(client, 't', batchOf(['late']).bytes));

  await expect(load(control, source, { replace: true })).rejects.toThrow('changed during the load');

  expect(await consumeAll(client, 't')).toEqual(['late']);
});
