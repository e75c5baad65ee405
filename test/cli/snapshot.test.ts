import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KEEP_EVERYTHING } from '../../src/main/cli/any-cluster.ts';
import { FIRST_CLEANUP_MS } from '../../src/main/system/clock.ts';
import { ClassicMember } from '../groups/members.ts';
import { batchAt, flip, named, writeFiles } from '../inspect/stored-logs.ts';
import { contentsOf, leaderLog, recordsOf, write } from '../snapshots/contents.ts';
import { coordinatedCluster } from '../support/group-calls.ts';
import { runCli } from '../support/run-cli.ts';
import { scratchFolder } from '../support/scratch.ts';
import { testCluster } from '../support/test-cluster.ts';

test('snapshot, reset and load act on a data folder, whether or not its cluster runs', async () => {
  const running = await testCluster({ brokers: 1, topics: [{ name: 't' }] });
  const { dataFolder } = running;
  const cordwood = (...args: string[]) => runCli(...args, '--data', dataFolder);
  const json = async (...args: string[]): Promise<unknown> =>
    JSON.parse((await cordwood(...args, '--json')).stdout);
  await write(running.control, 't', ['a=1']);
  await running.control.setOffsets({ group: 'g', offsets: [{ topic: 't', partition: 0, offset: 1n }] });
  const saved = contentsOf(running);

  const summary = { name: 'bug', brokerCount: 1, topicCount: 1, partitionCount: 1 };
  expect(await json('snapshot', 'save', 'bug')).toMatchObject(summary);
  const [again, missing] = await Promise.all([
    cordwood('snapshot', 'save', 'bug'),
    cordwood('snapshot', 'restore', 'nope'),
  ]);
  expect(again).toMatchObject({ code: 2, stderr: expect.stringContaining('See --replace') });
  expect(missing).toMatchObject({ code: 1, stderr: 'cordwood: There is no snapshot named "nope".\n' });
  expect(await json('reset')).toEqual({ keptTopicCount: 0, deletedTopicCount: 1 });
  await running.close();

  const source = scratchFolder();
  writeFiles(source, { [`copied/${named(40)}`]: [batchAt(40, 2)] });
  expect(await json('snapshot', 'list')).toMatchObject({ snapshots: [summary], unreadable: [] });
  expect(await json('snapshot', 'restore', 'bug')).toMatchObject({ ...summary, movedPartitionCount: 0 });
  expect((await cordwood('load', join(source, 'copied'))).stdout).toMatch(
    /^copied-0: 2 records in offsets 40 to 41/,
  );
  expect(fs.readdirSync(join(dataFolder, 'staging'))).toEqual([]);

  const restarted = await testCluster({ dataFolder });
  expect(contentsOf(restarted)).toMatchObject(saved);
  expect(contentsOf(restarted).partitions['copied-0']!.replicas).toMatchObject([{ start: 40n, end: 42n }]);
  expect(await json('snapshot', 'delete', 'bug')).toEqual({ name: 'bug' });
});

test("a load fails if a group's offsets are refused, and says whose", async () => {
  const hosted = await coordinatedCluster();
  const { control, dataFolder } = hosted;
  await write(control, 't', ['a=1']);
  const member = new ClassicMember(await hosted.connectTo());
  await member.join().then(() => member.sync([[member, [0]]]));
  await member.commit(1n);
  await control.saveSnapshot('s');
  const source = join(dataFolder, 'snapshots', 's');
  expect(await runCli('load', source, '--as', 'copy', '--groups', '--data', dataFolder)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Group "g": .*member.*\nLoaded 4 partitions/),
  });
});

test('with damaged metadata, snapshots can be listed, deleted, and restored in a new folder', async () => {
  const old = await testCluster({ brokers: 1, topics: [{ name: 't' }] });
  await write(old.control, 't', ['a=1']);
  await old.control.saveSnapshot('s');
  const saved = contentsOf(old);
  await old.close();
  flip(join(old.dataFolder, 'controller', 'metadata-0', named(0)), 70);
  const snapshot = (...args: string[]) => runCli('snapshot', ...args, '--data', old.dataFolder);
  const [listed, refused] = await Promise.all([snapshot('list'), snapshot('restore', 's')]);
  expect(listed.stdout).toMatch(/^s .* 1 topic/);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('on a new data folder') });

  const fresh = await testCluster({ brokers: 1 });
  fs.cpSync(join(old.dataFolder, 'snapshots'), join(fresh.dataFolder, 'snapshots'), { recursive: true });
  await fresh.control.restoreSnapshot('s');
  expect(contentsOf(fresh)).toEqual(saved);
  expect(await snapshot('delete', 's')).toMatchObject({ code: 0 });
  expect(fs.readdirSync(join(old.dataFolder, 'snapshots'))).toEqual([]);
});

test("a cluster that runs just for a command lets no topic's own retention act", async () => {
  const hosted = await testCluster({ brokers: 1, settings: KEEP_EVERYTHING });
  await hosted.control.createTopic({ name: 't', configs: [{ name: 'retention.ms', value: '1' }] });
  await write(hosted.control, 't', ['a=1']);
  await hosted.skip(2 * FIRST_CLEANUP_MS);
  expect(recordsOf(leaderLog(hosted.cluster, 't'))).toEqual(['0 a=1']);
});

test('a mistyped data folder is not made into one', async () => {
  const folder = join(scratchFolder(), 'nope');
  expect(await runCli('reset', '--data', folder)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('No cluster has run on'),
  });
  expect(fs.existsSync(folder)).toBe(false);
});
