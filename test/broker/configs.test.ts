import { expect, test, vi } from 'vitest';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { AlterConfigsApi } from '../../src/main/protocol/generated/alter-configs.ts';
import { ConsumerGroupHeartbeatApi } from '../../src/main/protocol/generated/consumer-group-heartbeat.ts';
import { DescribeConfigsApi } from '../../src/main/protocol/generated/describe-configs.ts';
import { FindCoordinatorApi } from '../../src/main/protocol/generated/find-coordinator.ts';
import { IncrementalAlterConfigsApi } from '../../src/main/protocol/generated/incremental-alter-configs.ts';
import { offlinePartition, replicatedTopic } from '../replication/replicated-topic.ts';
import { batchOf } from '../support/batches.ts';
import { describeTopic, produce } from '../support/kafka-calls.ts';
import { testCluster } from '../support/test-cluster.ts';
import type { WireClient } from '../support/wire-client.ts';

const topic = (resourceName: string) => ({ resourceType: 2, resourceName });
const broker = (id: number | '') => ({ resourceType: 4, resourceName: `${id}` });
const group = (resourceName: string) => ({ resourceType: 32, resourceName });
type Resource = ReturnType<typeof topic>;

/** A null value is deleted. */
async function alter(client: WireClient, resource: Resource, values: Record<string, string | null>) {
  const configs = Object.entries(values).map(([name, value]) => ({
    name,
    value,
    configOperation: value === null ? 1 : 0,
  }));
  return (await client.request(IncrementalAlterConfigsApi, 1, { resources: [{ ...resource, configs }] }))
    .responses[0]!;
}

async function described(client: WireClient, resource: Resource, name: string) {
  const resources = [{ ...resource, configurationKeys: [name] }];
  const request = { resources, includeSynonyms: true, includeDocumentation: true };
  return (await client.request(DescribeConfigsApi, 4, request)).results[0]!.configs[0]!;
}

test('each level outranks the next for the very next write, and a reset uncovers it again', async () => {
  const { client, connect } = await testCluster({
    topics: [{ name: 't', partitions: 2, replicationFactor: 1 }],
    settings: { 'message.max.bytes': '150' },
  });
  const clients = [client, await connect(1)];
  const limits = () =>
    Promise.all(
      clients.map(async (leader, partition) => {
        const { errorMessage } = await produce(leader, 't', batchOf(['x'.repeat(1000)]).bytes, { partition });
        return Number(/max\.message\.bytes of (\d+)/.exec(errorMessage!)![1]);
      }),
    );

  expect(await limits()).toEqual([150, 150]);
  await alter(client, broker(''), { 'message.max.bytes': '250' });
  expect(await limits()).toEqual([250, 250]);
  await alter(client, broker(0), { 'message.max.bytes': '350' });
  expect(await limits()).toEqual([350, 250]);
  await alter(client, topic('t'), { 'max.message.bytes': '450' });
  expect(await limits()).toEqual([450, 450]);
  expect((await described(client, topic('t'), 'max.message.bytes')).synonyms).toEqual([
    { name: 'max.message.bytes', value: '450', source: 1 },
    { name: 'message.max.bytes', value: '350', source: 2 },
    { name: 'message.max.bytes', value: '250', source: 3 },
    { name: 'message.max.bytes', value: '150', source: 4 },
    { name: 'message.max.bytes', value: '1048588', source: 5 },
  ]);

  await client.request(AlterConfigsApi, 2, { resources: [topic('t'), broker(0)] });
  expect(await limits()).toEqual([250, 250]);
  await alter(client, broker(''), { 'message.max.bytes': null });
  expect(await limits()).toEqual([150, 150]);
});

test('changes survive a restart, and the log says which start-up settings they outrank', async () => {
  const first = await testCluster({ topics: [{ name: 't' }] });
  await alter(first.client, broker(''), { 'log.roll.ms': '5000', 'log.segment.bytes': '4096' });
  await alter(first.client, broker(0), { 'log.segment.bytes': '2048' });
  await alter(first.client, group('g'), { 'consumer.session.timeout.ms': '50000' });
  await first.close();

  const { cluster, probe } = await testCluster({
    dataFolder: first.dataFolder,
    settings: { 'log.roll.ms': '7' },
  });
  const configs = cluster.nodes.map((node) => [...node.broker!.store.all()][0]!.log.config);
  expect(configs.map(({ segmentBytes, segmentMs }) => [segmentBytes, segmentMs])).toEqual([
    [2048, 5000n],
    [4096, 5000n],
    [4096, 5000n],
  ]);
  expect(cluster.controller.groupConfig('g')).toEqual({
    sessionTimeoutMs: 50_000,
    heartbeatIntervalMs: 5000,
  });
  expect(cluster.controller.groupConfig('other').sessionTimeoutMs).toBe(45_000);
  expect(probe.lines).toContainEqual(
    expect.stringMatching(/outranks the values given now: log\.roll\.ms\.$/),
  );
});

test("a new broker does not inherit a removed one's settings", async () => {
  const { control, cluster } = await testCluster();
  await control.setConfig({ type: 'broker', name: '2' }, 'max.connections', '5');
  await control.removeBroker(2);
  expect((await control.addBroker()).id).toBe(2);
  expect(cluster.requireNode(2).broker!.services.settings.number('max.connections')).toBe(10_000);
});

test('allowing unclean elections for all brokers brings an offline partition back', async () => {
  const { connect, state } = await offlinePartition();
  const client = await connect(1);
  await alter(client, broker(1), { 'unclean.leader.election.enable': 'true' });
  expect(state().leader).toBe(-1);
  await alter(client, broker(''), { 'unclean.leader.election.enable': 'true' });
  expect(state().leader).toBe(1);
});

test('min.insync.replicas for all brokers governs the next write', async () => {
  const { client, control, write } = await replicatedTopic();
  await control.applyFault(2, 'crash');
  await alter(client, broker(''), { 'min.insync.replicas': '3' });
  expect((await write('a')).errorCode).toBe(ErrorCode.NOT_ENOUGH_REPLICAS);
  expect((await alter(client, broker(''), { 'min.insync.replicas': null })).errorCode).toBe(
    ErrorCode.INVALID_CONFIG,
  );
  await control.setConfig({ type: 'broker', name: '' }, 'min.insync.replicas', null);
  expect((await write('a')).errorCode).toBe(ErrorCode.NONE);
});

test('a shorter flush.ms holds for what is written already, and for what follows', async () => {
  const { client, cluster, write } = await replicatedTopic({
    brokers: 1,
    settings: { 'log.flush.interval.ms': '3600000' },
  });
  const { log } = [...cluster.nodes[0]!.broker!.store.all()][0]!;
  await write('a');
  expect(log.recoveryPoint).toBe(0n);
  await alter(client, topic('t'), { 'flush.ms': '1' });
  await vi.waitFor(() => expect(log.recoveryPoint).toBe(1n), 20_000);
  await write('b');
  await vi.waitFor(() => expect(log.recoveryPoint).toBe(2n), 20_000);
});

test('max.connections turns the next client away, and keeps those that it has', async () => {
  const { client, connect, control } = await testCluster({ brokers: 1, topics: [{ name: 't' }] });
  await alter(client, broker(0), { 'max.connections': '1' });
  await (
    await connect()
  ).closed;
  expect(control.refusals()).toMatchObject([
    { error: null, reason: expect.stringContaining('max.connections') },
  ]);
  await alter(client, broker(0), { 'max.connections': null });
  expect((await describeTopic(await connect(), 't')).errorCode).toBe(0);
});

test("a member is given its group's new interval with its next heartbeat", async () => {
  const { client } = await testCluster({ brokers: 1 });
  const beat = (request: object) =>
    client.request(ConsumerGroupHeartbeatApi, 1, { groupId: 'g', memberId: 'm', ...request });
  await client.request(FindCoordinatorApi, 3, { key: 'g' });
  const { memberEpoch } = await vi.waitFor(async () => {
    const joined = await beat({
      rebalanceTimeoutMs: 30_000,
      subscribedTopicNames: ['t'],
      topicPartitions: [],
    });
    expect(joined).toMatchObject({ errorCode: 0, heartbeatIntervalMs: 5000 });
    return joined;
  }, 20_000);
  await alter(client, group('g'), { 'consumer.heartbeat.interval.ms': '7000' });
  expect((await beat({ memberEpoch })).heartbeatIntervalMs).toBe(7000);
});

test("a group's timing is bounded by the broker's settings, and by itself", async () => {
  const { client, cluster } = await testCluster({
    brokers: 1,
    settings: { 'group.consumer.min.session.timeout.ms': '100' },
  });
  const session = async (value: string) =>
    (await alter(client, group('g'), { 'consumer.session.timeout.ms': value })).errorMessage;
  expect(await session('99')).toContain('from 100 to 60000');
  expect(await session('5000')).toContain('must exceed the heartbeat interval');
  expect(await session('5001')).toBeNull();
  expect(cluster.controller.groupConfig('g').sessionTimeoutMs).toBe(5001);
});

test.each([
  [{ 'log.retention.hours': '1' }, 'Change log.retention.ms instead'],
  [{ 'num.partitions': '2' }, '--set num.partitions=VALUE'],
  [{ 'retention.ms': '1' }, 'the default for all topics is log.retention.ms'],
  [{ constructor: '1' }, 'no broker setting named constructor'],
])('%o is refused with a remedy, and so is the rest of its request', async (values, remedy) => {
  const { client } = await testCluster({ brokers: 1 });
  expect(await alter(client, broker(0), { 'log.roll.ms': '5', ...values })).toMatchObject({
    errorCode: ErrorCode.INVALID_REQUEST,
    errorMessage: expect.stringContaining(remedy),
  });
  expect((await described(client, broker(0), 'log.roll.ms')).value).toBeNull();
});

test('a list cannot grow past what a reply can hold', async () => {
  const { client } = await testCluster({ brokers: 1, topics: [{ name: 't' }] });
  const name = 'leader.replication.throttled.replicas';
  const append = async (id: number) => {
    const value = Array.from({ length: 3000 }, (_, partition) => `${partition}:${id}`).join();
    const resources = [{ ...topic('t'), configs: [{ name, value, configOperation: 2 }] }];
    return (await client.request(IncrementalAlterConfigsApi, 1, { resources })).responses[0]!.errorMessage;
  };
  expect(await append(0)).toBeNull();
  expect(await append(1)).toContain('at most 32767 characters');
  expect((await described(client, topic('t'), name)).documentation).toContain('Cordwood ignores it.');
});

test('the app is told what a reset would leave, and which brokers differ', async () => {
  const { control } = await testCluster({ topics: [{ name: 't' }], settings: { 'log.roll.hours': '2' } });
  const resource = { type: 'topic', name: 't' } as const;
  const entry = () => control.configs(resource).find(({ name }) => name === 'segment.ms');
  await control.setConfig({ type: 'broker', name: '1' }, 'log.roll.ms', '9');
  expect(entry()).toMatchObject({
    value: '7200000',
    source: 'startup',
    isOwn: false,
    exceptions: [{ broker: 1, value: '9' }],
  });
  await control.setConfig(resource, 'segment.ms', '5');
  expect(entry()).toMatchObject({
    value: '5',
    isOwn: true,
    inherited: { value: '7200000', source: 'startup' },
    exceptions: [],
  });
});

test('one request describes a bounded number of resources', async () => {
  const { client } = await testCluster({ brokers: 1 });
  const resources = Array.from({ length: 25_001 }, () => ({ resourceType: 8, resourceName: '0' }));
  const { results } = await client.request(DescribeConfigsApi, 4, { resources });
  expect(results.slice(-2).map(({ errorCode }) => errorCode)).toEqual([
    ErrorCode.NONE,
    ErrorCode.INVALID_REQUEST,
  ]);
});
