import { expect, test } from 'vitest';
import { DeleteGroupsApi } from '../../src/main/protocol/generated/delete-groups.ts';
import { OffsetCommitApi } from '../../src/main/protocol/generated/offset-commit.ts';
import { OffsetDeleteApi } from '../../src/main/protocol/generated/offset-delete.ts';
import { codeOf, commit, committed, coordinatedCluster, GROUP } from '../support/group-calls.ts';
import { ClassicMember, ConsumerMember } from './members.ts';

const ALL = { start: 0, limit: 1000 };
const BRIEF = { 'offsets.retention.minutes': '1', 'offsets.retention.check.interval.ms': '1000' };
const LONG_SESSION = { sessionTimeoutMs: 600_000 };

test('groups do not affect each other, and their offsets outlast a restart of the cluster', async () => {
  const first = await coordinatedCluster();
  const ids = ['a', 'b', '台北/<b>{}'];
  for (const [at, groupId] of ids.entries()) {
    await commit(await first.connectTo(groupId), BigInt(at + 1), { groupId });
  }
  await first.close();

  const { connectTo } = await coordinatedCluster({}, { dataFolder: first.dataFolder });
  const found = [];
  for (const groupId of [...ids, 'other']) found.push(await committed(await connectTo(groupId), { groupId }));
  expect(found).toEqual([1n, 2n, 3n, -1n]);
});

test('a commit is refused for a partition that does not exist, or with too much metadata', async () => {
  const client = await (await coordinatedCluster()).connectTo();
  expect(await commit(client, 1n, { partition: 4 })).toBe('UNKNOWN_TOPIC_OR_PARTITION');
  expect(await commit(client, 2n, { metadata: 'x'.repeat(4096) })).toBe('NONE');
  expect(await commit(client, 3n, { metadata: 'x'.repeat(4097) })).toBe('OFFSET_METADATA_TOO_LARGE');
  expect(await committed(client)).toBe(2n);
});

test('a commit is not acknowledged while too few replicas would have it', async () => {
  const cluster = await coordinatedCluster({ 'min.insync.replicas': '3' });
  const client = await cluster.connectTo();
  await commit(client, 1n);
  await cluster.control.applyFault(((await cluster.coordinatorOf()) + 1) % 3, 'crash');
  expect([await commit(client, 2n), await committed(client)]).toEqual(['COORDINATOR_NOT_AVAILABLE', 1n]);
});

test('a new topic of the same name starts without offsets, even if no coordinator saw the old one go', async () => {
  const cluster = await coordinatedCluster({ 'offsets.topic.replication.factor': '1' });
  const { control } = cluster;
  await commit(await cluster.connectTo(), 9n);
  const coordinator = await cluster.coordinatorOf();
  await control.applyFault(coordinator, 'stop');
  expect(control.groups(ALL)).toMatchObject({ groups: [], unavailablePartitions: [coordinator] });
  await control.deleteTopic('t');
  await control.createTopic({ name: 't' });
  await control.applyFault(coordinator, 'start');
  expect(await committed(await cluster.connectTo())).toBe(-1n);
});

test('offsets expire from when the group fell empty, or at once in a topic that it has left', async () => {
  const cluster = await coordinatedCluster(BRIEF);
  await cluster.control.createTopic({ name: 'left' });
  const member = new ClassicMember(await cluster.connectTo());
  const { client } = member;
  await commit(client, 3n, { topic: 'left' });
  await member.join(LONG_SESSION);
  await member.sync([[member, [0]]]);
  await member.commit(5n);
  await cluster.skip(120_000);
  expect([await committed(client), await committed(client, { topic: 'left' })]).toEqual([5n, -1n]);

  await member.leave();
  await cluster.skip(30_000);
  expect(await committed(client)).toBe(5n);
  await cluster.skip(32_000);
  expect([await committed(client), cluster.control.groups(ALL).total]).toEqual([-1n, 0]);
});

test("an old client's own retention outranks the broker's", async () => {
  const cluster = await coordinatedCluster(BRIEF);
  const client = await cluster.connectTo();
  const topics = [{ name: 't', partitions: [{ committedOffset: 4n }] }];
  await client.request(OffsetCommitApi, 2, { groupId: GROUP, retentionTimeMs: 120_000n, topics });
  await cluster.skip(90_000);
  expect(await committed(client)).toBe(4n);
  await cluster.skip(32_000);
  expect(await committed(client)).toBe(-1n);
});

test('a group, or its offsets in a topic, can be deleted only once nobody uses them', async () => {
  const cluster = await coordinatedCluster();
  const client = await cluster.connectTo();
  const member = new ConsumerMember(client, 'a');
  await member.beat();
  for (const partition of [0, 1]) await member.commit(8n, partition);
  const deleteGroup = async () =>
    codeOf((await client.request(DeleteGroupsApi, 2, { groupsNames: [GROUP] })).results[0]!);
  const deleteOffset = async () => {
    const { topics } = await client.request(OffsetDeleteApi, 0, {
      groupId: GROUP,
      topics: [{ name: 't', partitions: [{}] }],
    });
    return codeOf(topics[0]!.partitions[0]!);
  };
  expect([await deleteGroup(), await deleteOffset()]).toEqual([
    'NON_EMPTY_GROUP',
    'GROUP_SUBSCRIBED_TO_TOPIC',
  ]);

  await member.beat({ memberEpoch: -1 });
  expect([await deleteOffset(), await committed(client), await committed(client, { partition: 1 })]).toEqual([
    'NONE',
    -1n,
    8n,
  ]);
  expect([await deleteGroup(), await deleteGroup()]).toEqual(['NONE', 'GROUP_ID_NOT_FOUND']);
  await cluster.control.applyFault(await cluster.coordinatorOf(), 'crash');
  expect(cluster.control.groups(ALL)).toEqual({ groups: [], total: 0, unavailablePartitions: [] });
});

test('a group with more offsets than one batch holds can be reset and deleted', async () => {
  const { control } = await coordinatedCluster({ 'offsets.topic.segment.bytes': '1024' }, { brokers: 1 });
  await control.addPartitions('t', 100);
  const offsets = Array.from({ length: 100 }, (_, partition) => ({ topic: 't', partition, offset: 0n }));
  await control.setOffsets({ group: GROUP, offsets });
  expect(control.describeGroup(GROUP).partitionCount).toBe(100);
  await control.deleteGroup(GROUP);
  expect(control.groups(ALL).total).toBe(0);
});
