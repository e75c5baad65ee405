import { expect, test, vi } from 'vitest';
import { findFaults } from '../../src/main/broker/refusals/reply-faults.ts';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { ApiVersionsApi } from '../../src/main/protocol/generated/api-versions.ts';
import { CreateTopicsApi } from '../../src/main/protocol/generated/create-topics.ts';
import { ElectLeadersApi } from '../../src/main/protocol/generated/elect-leaders.ts';
import { FetchApi } from '../../src/main/protocol/generated/fetch.ts';
import { FindCoordinatorApi } from '../../src/main/protocol/generated/find-coordinator.ts';
import { InitProducerIdApi } from '../../src/main/protocol/generated/init-producer-id.ts';
import { MetadataApi } from '../../src/main/protocol/generated/metadata.ts';
import { ProduceApi } from '../../src/main/protocol/generated/produce.ts';
import { SaslAuthenticateApi } from '../../src/main/protocol/generated/sasl-authenticate.ts';
import { MAX_REFUSALS } from '../../src/shared/limits.ts';
import { ClassicMember, ConsumerMember } from '../groups/members.ts';
import { offlinePartition } from '../replication/replicated-topic.ts';
import { batchOf } from '../support/batches.ts';
import { GROUP } from '../support/group-calls.ts';
import { describeTopic, fetchFrom, produce, produceRequest } from '../support/kafka-calls.ts';
import { testCluster } from '../support/test-cluster.ts';
import { hex } from '../support/values.ts';

const SMALL_BATCHES = { topics: [{ name: 't', partitions: 30 }], settings: { 'message.max.bytes': '100' } };
const large = (length: number) => batchOf(['x'.repeat(length)]).bytes;

test('retries make one row and one log line, with the latest figures and every broker', async () => {
  const { client, connect, control, probe } = await testCluster(SMALL_BATCHES);
  await client.request(ApiVersionsApi, 3, { clientSoftwareName: 'shop', clientSoftwareVersion: '1.2' });
  await produce(await connect(1), 't', large(200), { partition: 1 });
  await produce(client, 't', large(300));
  await produce(client, 't', large(400), { partition: 3 });

  expect(control.refusals()).toMatchObject([
    {
      count: 3,
      brokers: [0, 1],
      clientId: 'wire-client',
      software: 'shop 1.2',
      api: 'Produce',
      error: 'MESSAGE_TOO_LARGE',
      topic: 't',
      partitions: [3],
      reason: expect.stringContaining(`${large(400).length} bytes`),
      advice: expect.stringContaining('max.message.bytes'),
    },
  ]);
  expect(probe.lines.filter((line) => line.includes('Refused'))).toHaveLength(1);
  expect(control.overview().refusalCount).toBe(1);
  control.clearRefusals();
  expect(control.refusals()).toEqual([]);
});

test('a fetch of many partitions by topic id counts once, and names the topic', async () => {
  const { client, cluster, control } = await testCluster({ ...SMALL_BATCHES, brokers: 1 });
  const partitions = Array.from({ length: 30 }, (_, partition) => ({ partition, fetchOffset: 7n }));
  await client.request(FetchApi, 17, {
    topics: [{ topicId: cluster.controller.requireTopic('t').id, partitions }],
  });
  expect(control.refusals()).toMatchObject([
    {
      count: 1,
      error: 'OFFSET_OUT_OF_RANGE',
      topic: 't',
      partitions: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9],
      partitionCount: 30,
      reason: 't-0 runs from offset 0 to 0, so 7 cannot be fetched.',
    },
  ]);
});

test('routine steps are no refusals', async () => {
  const { client, control } = await testCluster(SMALL_BATCHES);
  expect((await fetchFrom(client, 't', { partition: 1 })).errorCode).toBe(ErrorCode.NOT_LEADER_OR_FOLLOWER);
  expect((await fetchFrom(client, 't', { currentLeaderEpoch: 5 })).errorCode).toBe(
    ErrorCode.UNKNOWN_LEADER_EPOCH,
  );
  await client.request(ElectLeadersApi, 2, { topicPartitions: [{ topic: 't', partitions: [0] }] });
  client.send(ApiVersionsApi, 99, {});
  await client.nextFrame();
  expect(control.refusals()).toEqual([]);
});

test("a group's and a transaction's refusals name them, and joining is none", async () => {
  const { client, control } = await testCluster({ brokers: 1, topics: [{ name: 't' }] });
  await client.request(FindCoordinatorApi, 3, { key: GROUP });
  await vi.waitFor(async () => expect((await new ClassicMember(client).join()).errorCode).toBe(0), 20_000);
  expect(control.refusals()).toEqual([]);

  await new ClassicMember(client).join({ sessionTimeoutMs: 5 });
  for (const id of ['gone-1', 'gone-2']) await new ConsumerMember(client, id).commit(1n, 0, 3);
  await client.request(InitProducerIdApi, 4, { transactionalId: 'pay', transactionTimeoutMs: 2 ** 30 });
  expect(control.refusals()).toMatchObject([
    { api: 'InitProducerId', subject: 'pay', error: 'INVALID_TRANSACTION_TIMEOUT' },
    { api: 'OffsetCommit', subject: GROUP, topic: 't', error: 'UNKNOWN_MEMBER_ID', count: 2 },
    {
      api: 'JoinGroup',
      subject: GROUP,
      reason: 'session.timeout.ms is 5.',
      advice: expect.stringMatching(/^Set it between 6000 and/),
    },
  ]);
});

test('an offline partition refuses whoever asks for its topic, not whoever lists all', async () => {
  const { connect, control } = await offlinePartition();
  const client = await connect(1);
  await client.request(MetadataApi, 12, { topics: null });
  expect(control.refusals()).toEqual([]);
  await describeTopic(client, 't');
  expect(control.refusals()).toMatchObject([{ error: 'LEADER_NOT_AVAILABLE', topic: 't', partitions: [0] }]);
});

test('a group without a coordinator is advised once', async () => {
  const { client, control } = await testCluster({ settings: { 'offsets.topic.replication.factor': '1' } });
  const find = (key: string) => client.request(FindCoordinatorApi, 3, { key });
  const { nodeId } = await find('a');
  const key = nodeId === 0 ? 'b' : 'a';
  await control.applyFault((await find(key)).nodeId, 'stop');
  await find(key);
  expect(control.refusals()).toMatchObject([
    { reason: expect.stringMatching(/is offline\.$/), advice: 'Start a broker that is in sync.' },
  ]);
});

test("a handler's own sentence takes the place of the stock one", async () => {
  const { client, control } = await testCluster({ brokers: 1 });
  await describeTopic(client, 'a/b', true);
  await describeTopic(client, 'absent');
  expect(control.refusals()).toMatchObject([
    { topic: 'absent', reason: 'There is no such topic or partition.' },
    {
      topic: 'a/b',
      api: 'Metadata',
      error: 'INVALID_TOPIC_EXCEPTION',
      reason: expect.not.stringContaining('not allowed.'),
    },
  ]);
});

test('a failed write with acks=0 shows its cause, though the client never hears of it', async () => {
  const { client, control } = await testCluster(SMALL_BATCHES);
  client.send(ProduceApi, 9, produceRequest('t', large(200), { acks: 0 }));
  await client.closed;
  expect(control.refusals()).toMatchObject([
    { api: 'Produce', error: null, advice: expect.stringContaining('acks=1') },
    { api: 'Produce', error: 'MESSAGE_TOO_LARGE', topic: 't' },
  ]);
});

test.each([
  ['an oversized request', hex('7fffffff'), null, 'max.request.size'],
  [
    'a body that is cut short',
    hex('0000000e 0003 0001 00000001 ffff 00000009'),
    'Metadata',
    'a Kafka client',
  ],
  ['an API that is not served', hex('0000000a 0026 0001 00000001 ffff'), 'CreateDelegationToken', 'Turn off'],
  ['too old a version', hex('0000000a 0001 0000 00000001 ffff'), 'Fetch', 'Upgrade the client'],
  ['too new a version', hex('0000000a 0001 0063 00000001 ffff'), 'Fetch', 'lower the Kafka version'],
  ['TLS', hex('16030100'), null, 'security.protocol=PLAINTEXT'],
  ['HTTP/2', Buffer.from('PRI * HTTP/2.0\r\n'), null, 'bootstrap server'],
])('%s is listed with a remedy', async (_fault, bytes, api, remedy) => {
  const { client, control } = await testCluster({ brokers: 1 });
  client.write(bytes);
  await client.closed;
  expect(control.refusals()).toMatchObject([{ api, error: null, advice: expect.stringContaining(remedy) }]);
});

test('a SASL password is recognised, and is neither listed nor logged', async () => {
  const { client, connect, control, probe } = await testCluster({ brokers: 1 });
  const token = Buffer.from('\0user\0swordfish');
  await (await connect()).request(SaslAuthenticateApi, 2, { authBytes: token });
  client.write(Buffer.concat([Buffer.of(0, 0, 0, token.length), token]));
  await client.closed;
  const advice = expect.stringContaining('security.protocol=PLAINTEXT');
  expect(control.refusals()).toMatchObject([{ advice }, { advice }]);
  expect(JSON.stringify([control.refusals(), probe.lines])).not.toContain('swordfish');
});

test('the list is bounded, and keeps what still recurs', async () => {
  const { client, control } = await testCluster({ brokers: 1 });
  const topics = Array.from({ length: 100 }, (_, index) => ({ name: `${index}${'/'.repeat(30_000)}` }));
  await client.request(CreateTopicsApi, 7, { topics });
  expect(control.refusals()).toHaveLength(20);
  expect(JSON.stringify(control.refusals()).length).toBeLessThan(20 * 2000);

  for (let index = 0; index < MAX_REFUSALS + 50; index++) {
    await describeTopic(client, `absent-${index}`);
    if (index % 100 === 0) await describeTopic(client, 'recurring');
  }
  const kept = control.refusals().map(({ topic }) => topic);
  expect(kept).toHaveLength(MAX_REFUSALS);
  expect([kept[0], kept.at(-1)]).toEqual([`absent-${MAX_REFUSALS + 49}`, 'recurring']);
});

test('a fault takes its place from the request and from the parts around it', () => {
  const reply = {
    results: [
      { name: 't', partitions: [{ partitionIndex: 0 }, { partitionIndex: 4, partitionErrorCode: 3 }] },
    ],
  };
  expect(findFaults({ transactionalId: 'pay' }, reply)).toEqual([
    { subject: 'pay', topic: 't', partition: 4, code: 3, message: null },
  ]);
});
