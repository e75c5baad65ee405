import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { CreatePartitionsApi } from '../../src/main/protocol/generated/create-partitions.ts';
import { CreateTopicsApi } from '../../src/main/protocol/generated/create-topics.ts';
import { DeleteTopicsApi } from '../../src/main/protocol/generated/delete-topics.ts';
import { DescribeConfigsApi } from '../../src/main/protocol/generated/describe-configs.ts';
import { MetadataApi } from '../../src/main/protocol/generated/metadata.ts';
import { batchOf } from '../support/batches.ts';
import { consumeAll, createTopic, describeTopic, produce } from '../support/kafka-calls.ts';
import { testCluster } from '../support/test-cluster.ts';

const foldersOf = (dataFolder: string, broker: number) =>
  readdirSync(join(dataFolder, `broker-${broker}`), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? [entry.name] : [],
  );

test('partition i goes to broker i mod n, also when it is added later', async () => {
  const { client, connect, dataFolder } = await testCluster();
  await createTopic(client, { name: 't', numPartitions: 4, replicationFactor: 1 });
  await client.request(CreatePartitionsApi, 3, { topics: [{ name: 't', count: 6, assignments: null }] });
  const { partitions } = await describeTopic(await connect(2), 't');
  expect(partitions.map(({ leaderId }) => leaderId)).toEqual([0, 1, 2, 0, 1, 2]);
  expect([0, 1, 2].map((broker) => foldersOf(dataFolder, broker))).toEqual([
    ['t-0', 't-3'],
    ['t-1', 't-4'],
    ['t-2', 't-5'],
  ]);
});

test('an explicit assignment overrides the placement', async () => {
  const { client } = await testCluster();
  await createTopic(client, {
    name: 't',
    assignments: [
      { partitionIndex: 1, brokerIds: [0] },
      { partitionIndex: 0, brokerIds: [2] },
    ],
  });
  expect((await describeTopic(client, 't')).partitions.map(({ replicaNodes }) => replicaNodes)).toEqual([
    [2],
    [0],
  ]);
});

test.each<[object, keyof typeof ErrorCode, string]>([
  [{ name: '../escape' }, 'INVALID_TOPIC_EXCEPTION', 'cannot contain "/"'],
  [{ name: '..' }, 'INVALID_TOPIC_EXCEPTION', 'cannot be named'],
  [{ name: 'x'.repeat(250) }, 'INVALID_TOPIC_EXCEPTION', 'at most 249'],
  [{ name: 'a_b' }, 'INVALID_TOPIC_EXCEPTION', "collides with 'a.b'"],
  [{ name: 'a.b' }, 'TOPIC_ALREADY_EXISTS', 'already exists'],
  [{ numPartitions: 0 }, 'INVALID_PARTITIONS', 'at least one'],
  [{ numPartitions: 1_000_000 }, 'POLICY_VIOLATION', 'at most 20000'],
  [{ replicationFactor: 4 }, 'INVALID_REPLICATION_FACTOR', 'the cluster has 3'],
  [{ assignments: [{ brokerIds: [7] }] }, 'INVALID_REPLICA_ASSIGNMENT', 'no broker 7'],
  [{ assignments: [{ brokerIds: [1, 1] }] }, 'INVALID_REPLICA_ASSIGNMENT', 'named twice'],
  [
    { configs: [{ name: '__proto__', value: '1' }] },
    'INVALID_CONFIG',
    'Unknown topic config name: __proto__',
  ],
  [{ configs: [{ name: 'segment.bytes', value: '1023' }] }, 'INVALID_CONFIG', 'from 1024'],
  [{ configs: [{ name: 'retention.ms', value: '1 day' }] }, 'INVALID_CONFIG', 'a whole number'],
])('creating %j gets %s and leaves nothing behind', async (topic, code, cause) => {
  const { client, dataFolder } = await testCluster({ topics: [{ name: 'a.b' }] });
  const { errorCode, errorMessage } = await createTopic(client, { name: 'new', ...topic });
  expect([errorCode, errorMessage]).toEqual([ErrorCode[code], expect.stringContaining(cause)]);
  expect((await client.request(MetadataApi, 12, { topics: null })).topics).toHaveLength(1);
  expect(foldersOf(dataFolder, 0)).toEqual(['a.b-0']);
});

test('validate_only checks and creates nothing', async () => {
  const { client } = await testCluster();
  const { topics } = await client.request(CreateTopicsApi, 7, {
    validateOnly: true,
    topics: [{ name: 't', numPartitions: 2, replicationFactor: 1 }],
  });
  expect(topics).toMatchObject([{ errorCode: 0, numPartitions: 2 }]);
  expect((await describeTopic(client, 't')).errorCode).toBe(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
});

test('an auto-created topic is ready in the reply that creates it', async () => {
  const { client } = await testCluster({ settings: { 'num.partitions': '2' } });
  expect(await describeTopic(client, 't', true)).toMatchObject({
    errorCode: 0,
    partitions: [{ leaderId: 0 }, { leaderId: 1 }],
  });
  expect((await describeTopic(client, 'no good', true)).errorCode).toBe(ErrorCode.INVALID_TOPIC_EXCEPTION);
});

test('auto-creation can be turned off', async () => {
  const { client } = await testCluster({ settings: { 'auto.create.topics.enable': 'false' } });
  expect((await describeTopic(client, 't', true)).errorCode).toBe(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
});

test.each(['t', 'x'.repeat(249)])(
  'a deleted topic loses its files, and comes back empty under a new id (%#)',
  async (name) => {
    const { client, dataFolder } = await testCluster({ brokers: 1 });
    const { topicId } = await createTopic(client, { name });
    await produce(client, name, batchOf(['old']).bytes);
    const { responses } = await client.request(DeleteTopicsApi, 6, { topics: [{ topicId }] });
    expect(responses).toMatchObject([{ name, errorCode: 0 }]);
    expect((await createTopic(client, { name })).topicId).not.toBe(topicId);
    expect(await consumeAll(client, name)).toEqual([]);
    await vi.waitFor(() => expect(foldersOf(dataFolder, 0)).toEqual([`${name}-0`]), 20_000);
  },
);

test('a config says whether the topic, the broker or nobody set it', async () => {
  const { client } = await testCluster({ settings: { 'log.roll.hours': '2', 'log.segment.bytes': '9999' } });
  await createTopic(client, { name: 't' }, { 'segment.bytes': ' 2048 ' });
  const configurationKeys = ['cleanup.policy', 'segment.bytes', 'segment.ms'];
  const { results } = await client.request(DescribeConfigsApi, 4, {
    resources: [{ resourceType: 2, resourceName: 't', configurationKeys }],
  });
  expect(results[0]?.configs.map(({ value, configSource }) => [value, configSource])).toEqual([
    ['delete', 5],
    ['2048', 1],
    ['7200000', 4],
  ]);
});
