/** Each is sent to the built `cordwood serve`, while another client writes and reads. */
import { connect as connectSocket } from 'node:net';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { MAX_BACKLOG_BYTES } from '../../src/main/broker/backlog.ts';
import { BatchField } from '../../src/main/format/record-batch.ts';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { ApiVersionsApi } from '../../src/main/protocol/generated/api-versions.ts';
import { CreatePartitionsApi } from '../../src/main/protocol/generated/create-partitions.ts';
import { CreateTopicsApi } from '../../src/main/protocol/generated/create-topics.ts';
import { MetadataApi } from '../../src/main/protocol/generated/metadata.ts';
import { ProduceApi } from '../../src/main/protocol/generated/produce.ts';
import { MAX_PARTITIONS } from '../../src/shared/limits.ts';
import { connectToApp } from '../support/app-socket.ts';
import { batchOf } from '../support/batches.ts';
import { consumeAll, createTopic, describeTopic, produce, produceRequest } from '../support/kafka-calls.ts';
import { runCli } from '../support/run-cli.ts';
import { serve, type Served } from '../support/serve.ts';
import { testCluster } from '../support/test-cluster.ts';
import { hex } from '../support/values.ts';
import { encodeRequestFrame, WireClient } from '../support/wire-client.ts';
import { BOMBS } from './bombs.ts';

const MILLION = 1_000_000;
const MAX_CONNECTIONS = 100;
const many = <Item>(length: number, make: (index: number) => Item) =>
  Array.from({ length }, (_, index) => make(index));

let served: Served;
let bystander: WireClient;
let finishWork: () => Promise<void>;

async function connect() {
  const client = await WireClient.connect(served.brokers[0]!.port);
  onTestFinished(() => client.close());
  return client;
}

async function expectOthersServed() {
  expect((await produce(bystander, 'work', batchOf(['meanwhile']).bytes)).errorCode).toBe(0);
}

beforeAll(async () => {
  served = await serve({
    args: ['--brokers', '1', '--ui', '0', '--set', `max.connections=${MAX_CONNECTIONS}`],
  });
  bystander = await WireClient.connect(served.brokers[0]!.port);
  await createTopic(bystander, { name: 't' });
  await createTopic(bystander, { name: 'work' });
});
afterAll(() => served.stop());

beforeEach(() => {
  const state = { isDone: false };
  const work = (async () => {
    while (!state.isDone) expect((await produce(bystander, 'work', batchOf(['.']).bytes)).errorCode).toBe(0);
  })();
  finishWork = () => ((state.isDone = true), work);
});
afterEach(async () => {
  await finishWork();
  expect(await consumeAll(bystander, 't')).toEqual([]);
  expect((await bystander.request(MetadataApi, 12, { topics: null })).topics).toMatchObject([
    { name: 't', partitions: [{}] },
    { name: 'work' },
  ]);
  expect(served.stderr()).not.toContain('    at ');
});

describe('2 GiB declared', () => {
  test.each([
    ['for a request', '7fffffff 0003'],
    ['for an array', '0000000e 0003 0001 00000001 ffff 7fffffff'],
    ['for a string', '00000012 0012 0003 00000001 ffff 00 ffffffff07 0000'],
    ['for a tagged field', '00000011 0012 0003 00000001 ffff 01 00 ffffffff07'],
    [
      'for records',
      '00000025 0000 0003 00000001 ffff ffff 0001 00000000 00000001 000174 00000001 00000000 7fffffff',
    ],
  ])('%s closes the connection', async (_place, bytes) => {
    const client = await connect();
    const frame = hex(bytes);
    if (frame[0] === 0) frame.writeInt32BE(frame.length - 4);
    client.write(frame);
    await expect(client.nextFrame()).rejects.toThrow('closed');
  });

  test('for a batch is refused', async () => {
    const { bytes } = batchOf(['x']);
    bytes.writeInt32BE(2 ** 31 - 1, BatchField.batchLength);
    expect((await produce(await connect(), 't', bytes)).errorCode).toBe(ErrorCode.INVALID_RECORD);
  });
});

describe('a batch that inflates past the limit', () => {
  test.each(Object.entries(BOMBS))('is refused in %s', async (_codec, bomb) => {
    expect(await produce(await connect(), 't', bomb())).toMatchObject({
      errorCode: ErrorCode.MESSAGE_TOO_LARGE,
      errorMessage: expect.stringContaining('decompress to more than the limit'),
    });
  });

  const between = () => [batchOf(['first']).bytes, ...many(4, BOMBS.gzip), batchOf(['last']).bytes];

  test('lets others write before the next in its request', async () => {
    const partitionData = between().map((records) => ({ index: 0, records }));
    const request = { acks: 1, topicData: [{ name: 'work', partitionData }] };
    const answers = (await (await connect()).request(ProduceApi, 11, request)).responses[0]!
      .partitionResponses;
    expect(answers.at(-1)!.baseOffset - answers[0]!.baseOffset).toBeGreaterThan(1n);
  });
});

test('requests that arrive together do not keep the thread from other clients', async () => {
  const {
    cluster,
    client,
    connect: connectHere,
  } = await testCluster({ brokers: 1, topics: [{ name: 't' }] });
  const { clock } = cluster.system;
  const nowMs = clock.nowMs.bind(clock);
  let extraMs = 0;
  // Each look at the clock makes all work seem slow.
  clock.nowMs = () => nowMs() + (extraMs += 30);
  const hog = await connectHere();
  await describeTopic(hog, 't');
  const write = (value: string) => produceRequest('t', batchOf([value]).bytes, { acks: 0 });

  hog.write(Buffer.concat(many(30, () => encodeRequestFrame(ProduceApi, 9, 0, write('hog')))));
  client.send(ProduceApi, 9, write('other'));
  await describeTopic(hog, 't');

  const values = await consumeAll(client, 't');
  expect([values.length, values.at(-1)]).toEqual([31, 'hog']);
});

test('of many half-sent requests, the stalest are closed, and a whole one is still answered', async () => {
  const half = Buffer.alloc(MAX_BACKLOG_BYTES / 8);
  half.writeInt32BE(100 * 2 ** 20);
  const closed: number[] = [];
  for (let index = 0; index < 8; index++) {
    const socket = connectSocket(served.brokers[0]!.port, '127.0.0.1').on('error', () => {});
    onTestFinished(() => void socket.destroy());
    socket.on('close', () => closed.push(index)).resume();
    await new Promise((resolve) => socket.write(half, resolve));
  }

  await expectOthersServed();
  const whole = await produce(await connect(), 't', batchOf(['x'.repeat(5 * MILLION)]).bytes);

  expect(whole.errorCode).toBe(ErrorCode.MESSAGE_TOO_LARGE);
  await expect.poll(() => closed, { timeout: 30_000 }).toEqual([0]);
});

test('a flood of connections is turned away at the limit, and there is room again after it', async () => {
  const greet = async () => (await connect()).request(ApiVersionsApi, 3, {});
  const flood = await Promise.all(many(4 * MAX_CONNECTIONS, connect));
  const greetings = await Promise.allSettled(flood.map((client) => client.request(ApiVersionsApi, 3, {})));

  expect(greetings.filter(({ status }) => status === 'fulfilled').length).toBeLessThan(MAX_CONNECTIONS);
  await expectOthersServed();
  for (const client of flood) client.close();
  await expect.poll(greet, { timeout: 30_000 }).toHaveProperty('apiKeys');
});

describe('a million partitions', () => {
  const { POLICY_VIOLATION } = ErrorCode;
  const assigned = (count: number) => many(count, (partitionIndex) => ({ partitionIndex, brokerIds: [0] }));

  test('are refused to CreateTopics and CreatePartitions', async () => {
    const client = await connect();
    const grown = await client.request(CreatePartitionsApi, 3, {
      topics: [{ name: 't', count: MILLION, assignments: null }],
    });
    expect(grown.results[0]!.errorCode).toBe(POLICY_VIOLATION);
    expect((await createTopic(client, { name: 'n', numPartitions: MILLION })).errorCode).toBe(
      POLICY_VIOLATION,
    );
  });

  test('are refused in an assignment', async () => {
    const client = await connect();
    const refused = await createTopic(client, { name: 'n', assignments: assigned(MAX_PARTITIONS + 1) });
    expect(refused.errorCode).toBe(POLICY_VIOLATION);
    await expect(createTopic(client, { name: 'n', assignments: assigned(130_000) })).rejects.toThrow(
      'closed',
    );
  });

  test('are refused as a whole when they are spread over topics', async () => {
    const topics = many(1000, (index) => ({ name: `n${index}`, numPartitions: 1000, replicationFactor: 1 }));
    const reply = await (await connect()).request(CreateTopicsApi, 7, { topics });
    expect(new Set(reply.topics.map(({ errorCode }) => errorCode))).toEqual(new Set([POLICY_VIOLATION]));
  });

  test.each([1, 1000])('are refused as num.partitions of %i topics made on demand', async (count) => {
    const { client } = await testCluster({
      brokers: 1,
      settings: { 'num.partitions': String(MILLION / count) },
    });
    const topics = many(count, (index) => ({ name: `n${index}` }));
    const reply = await client.request(MetadataApi, 12, { topics, allowAutoTopicCreation: true });
    expect(new Set(reply.topics.map(({ errorCode }) => errorCode))).toEqual(new Set([POLICY_VIOLATION]));
  });

  test('are refused to the app and the CLI', async () => {
    const app = await connectToApp(served.ui!);
    const limit = `at most ${MAX_PARTITIONS} partitions`;
    await expect(app['topics.create']({ name: 'n', partitions: MILLION, configs: {} })).rejects.toThrow(
      limit,
    );
    await expect(app['topics.addPartitions']({ topic: 't', partitions: MILLION })).rejects.toThrow(limit);
    const command = await runCli('topic', 'create', 'n', '--partitions', `${MILLION}`, '--data', served.data);
    expect(command.stderr).toContain(limit);
  });
});
