import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { testCluster } from '../support/test-cluster.ts';

/** Makes each record of its topic about 30 KB long. */
const BULKY = Array.from({ length: 4500 }, (_, index) => `${index}:0`).join();
const KEPT = { type: 'topic', name: 'kept' } as const;

test('the metadata log is compacted, gives the same cluster afterwards, and still notices a lost segment', async () => {
  const before = await testCluster({ topics: [{ name: 'kept', partitions: 3 }, { name: 'reused' }] });
  const { cluster, control, dataFolder } = before;
  const { controller } = cluster;
  const folder = join(dataFolder, 'controller/metadata-0');
  const logs = () => readdirSync(folder).filter((name) => name.endsWith('.log'));
  const deletedId = controller.requireTopic('reused').id;
  await control.applyFault(2, 'stop');
  await control.deleteTopic('reused');
  await control.createTopic({ name: 'reused', partitions: 2, replicationFactor: 2 });
  await control.setConfig(KEPT, 'leader.replication.throttled.replicas', BULKY);
  let round = 0;
  const change = () => control.setConfig(KEPT, 'retention.ms', String(++round));
  while (round < 200) await change();
  const bytes = () => logs().reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  await vi.waitFor(async () => {
    await change();
    expect(bytes()).toBeLessThan(2.5 * 1024 * 1024);
  }, 20_000);
  const summary = ({ image }: typeof controller) =>
    [...image.topics()]
      .map(({ id, name, configs, partitions }) => [
        name,
        id,
        configs['retention.ms'],
        partitions.map(({ replicas }) => replicas),
      ])
      .sort((a, b) => (a[0]! < b[0]! ? -1 : 1));
  const expected = summary(controller);
  await before.close();

  const after = await testCluster({ dataFolder });
  expect(summary(after.cluster.controller)).toEqual(expected);
  expect(after.cluster.controller.image.deletedTopicIds).toEqual(new Set([deletedId]));
  expect(
    [...before.probe.lines, ...after.probe.lines].filter((line) => /Could not|aside/.test(line)),
  ).toEqual([]);
  await after.close();
  rmSync(join(folder, logs()[0]!));
  await expect(testCluster({ dataFolder })).rejects.toThrow(/metadata is damaged: .* has lost the segments/);
});
