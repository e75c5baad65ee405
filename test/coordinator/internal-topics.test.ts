import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildBatch } from '../../src/main/format/build-batch.ts';
import { FindCoordinatorApi } from '../../src/main/protocol/generated/find-coordinator.ts';
import { batchOf } from '../support/batches.ts';
import { codeOf, commit, committed, coordinatedCluster, GROUP } from '../support/group-calls.ts';
import { describeTopic, produce } from '../support/kafka-calls.ts';

const OFFSETS = '__consumer_offsets';
const ONE_PARTITION = { 'offsets.topic.num.partitions': '1' };

test('a group lands on the partition that Kafka would pick', async () => {
  const { control } = await coordinatedCluster({ 'offsets.topic.num.partitions': '50' }, { brokers: 1 });
  const found = [];
  // The second one's hash is the lowest integer, which has no absolute value.
  for (const group of ['test', 'polygenelubricants']) {
    await control.setOffsets({ group, offsets: [{ topic: 't', partition: 0, offset: 0n }] });
    found.push(control.describeGroup(group).offsetsPartition);
  }
  expect(found).toEqual([48, 0]);
});

test('the topic appears with the first group, has as many replicas as fit, and is closed to producers', async () => {
  const { client, control, coordinatorOf } = await coordinatedCluster({}, { brokers: 2 });
  expect(codeOf(await describeTopic(client, OFFSETS))).toBe('UNKNOWN_TOPIC_OR_PARTITION');
  await coordinatorOf();
  const { isInternal, partitions } = await describeTopic(client, OFFSETS);
  expect([isInternal, partitions.map(({ replicaNodes }) => replicaNodes.length)]).toEqual([true, [2, 2, 2]]);
  expect(codeOf(await produce(client, OFFSETS, batchOf(['x']).bytes))).toBe('INVALID_TOPIC_EXCEPTION');
  await expect(control.produce({ topic: OFFSETS, partition: 0 }, batchOf(['x']).bytes)).rejects.toThrow(
    'is internal',
  );
  await expect(control.addPartitions(OFFSETS, 4)).rejects.toThrow('cannot grow');
});

test('a replication factor that was asked for and does not fit is named as the cause', async () => {
  const { client } = await coordinatedCluster({ 'offsets.topic.replication.factor': '3' }, { brokers: 1 });
  const reply = await client.request(FindCoordinatorApi, 3, { key: GROUP });
  expect(codeOf(reply)).toBe('COORDINATOR_NOT_AVAILABLE');
  expect(reply.errorMessage).toContain(
    'offsets.topic.replication.factor is 3, above the number of brokers, 1',
  );
});

test('deleting the topic forgets every group, and the next one starts it again', async () => {
  const { control, connectTo } = await coordinatedCluster();
  const client = await connectTo();
  await commit(client, 3n);
  await control.deleteTopic(OFFSETS);
  expect(await committed(client)).toBe('NOT_COORDINATOR');
  expect(await committed(await connectTo())).toBe(-1n);
});

test('a long log loads in slices, and stray records in it are stepped over', async () => {
  const { cluster, control, connectTo, probe } = await coordinatedCluster(ONE_PARTITION);
  const client = await connectTo();
  const leader = cluster
    .requireNode(0)
    .broker!.services.replicas.requireLeader(cluster.controller.requireTopic(OFFSETS), 0);
  const strays = [Buffer.of(0, 99), Buffer.of(0, 1, 0x7f)].map((key) => ({
    timestamp: 1n,
    key,
    value: key,
    headers: [],
  }));
  leader.append(buildBatch(strays), { waitsForIsr: false });
  for (let offset = 1n; offset <= 200n; offset++) {
    await commit(client, offset, { metadata: 'x'.repeat(4000) });
  }

  const crashing = control.applyFault(0, 'crash');
  await Promise.resolve().then(() => {});
  expect(control.groups({ start: 0, limit: 1 }).unavailablePartitions).toEqual([0]);
  await crashing;
  const next = await connectTo();
  await expect.poll(() => committed(next)).toBe(200n);
  expect(probe.lines.join()).toContain('Skipping malformed records of __consumer_offsets-0 at offset 1');
});

test('a damaged log serves no offsets, where it might serve old ones, until it reads again', async () => {
  const first = await coordinatedCluster(
    { ...ONE_PARTITION, 'offsets.topic.segment.bytes': '1024' },
    { brokers: 1 },
  );
  const before = await first.connectTo();
  for (let offset = 1n; offset <= 30n; offset++) await commit(before, offset);
  await first.close();
  const file = join(first.dataFolder, `broker-0/${OFFSETS}-0/${'0'.repeat(20)}.log`);
  const whole = readFileSync(file);
  writeFileSync(
    file,
    whole.map((byte, at) => (at === 80 ? ~byte : byte)),
  );

  const { client, control, skip } = await coordinatedCluster({}, { dataFolder: first.dataFolder });
  expect(await committed(client)).toBe('COORDINATOR_NOT_AVAILABLE');
  expect(control.events({ limit: 1 })[0]?.message).toContain('Broker 0 cannot load __consumer_offsets-0');
  writeFileSync(file, whole);
  await skip(5000);
  expect(await committed(client)).toBe(30n);
});
