import { once } from 'node:events';
import { connect as connectSocket } from 'node:net';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { FrameBuffer } from '../../src/main/broker/frame-buffer.ts';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { ApiVersionsApi } from '../../src/main/protocol/generated/api-versions.ts';
import { FetchApi } from '../../src/main/protocol/generated/fetch.ts';
import { MetadataApi } from '../../src/main/protocol/generated/metadata.ts';
import { ProduceApi } from '../../src/main/protocol/generated/produce.ts';
import { Reader } from '../../src/main/protocol/reader.ts';
import { batchOf } from '../support/batches.ts';
import { consumeAll, describeTopic, produce, produceRequest } from '../support/kafka-calls.ts';
import { checkProperty } from '../support/property.ts';
import { testCluster } from '../support/test-cluster.ts';
import { hex } from '../support/values.ts';
import { encodeRequestFrame } from '../support/wire-client.ts';

const ONE_TOPIC = { brokers: 1, topics: [{ name: 't' }] };

test.each([
  ['an oversized request', hex('7fffffff'), 'socket.request.max.bytes is 104857600'],
  ['a negative size', hex('ffffffff'), 'a request of -1 bytes'],
  ['an empty request', hex('00000000'), 'malformed'],
  ['a body that is cut short', hex('0000000e 0003 0001 00000001 ffff 00000009'), 'malformed'],
  ['an unknown API', hex('0000000a 7777 0000 00000001 ffff'), 'API key 30583 is not supported'],
  [
    'an unserved version',
    hex('0000000a 0001 0000 00000001 ffff'),
    'Fetch is served in versions 4 to 17, not 0',
  ],
  ['a TLS handshake', hex('16030100'), 'security.protocol=PLAINTEXT'],
  ['HTTP', Buffer.from('GET / HTTP/1.1\r\n\r\n'), 'HTTP'],
])('%s closes its own connection only, and the log says why', async (_fault, bytes, cause) => {
  const { client, connect, probe } = await testCluster(ONE_TOPIC);
  const faulty = await connect();
  faulty.write(bytes);
  await faulty.closed;
  expect(probe.lines.at(-1)).toContain(cause);
  expect((await describeTopic(client, 't')).errorCode).toBe(0);
});

test('a client newer than the broker is told the versions, in version 0, and may ask again', async () => {
  const { client } = await testCluster(ONE_TOPIC);
  client.write(hex('0000000b 0012 0063 00000007 ffff 00'));
  const reader = new Reader(await client.nextFrame());
  expect(reader.int32()).toBe(7);
  expect(ApiVersionsApi.readResponse(reader, 0)).toMatchObject({
    errorCode: ErrorCode.UNSUPPORTED_VERSION,
    apiKeys: [{ apiKey: 18, minVersion: 0, maxVersion: 4 }],
  });
  expect((await client.request(ApiVersionsApi, 2, {})).errorCode).toBe(0);
});

test('requests are reassembled however the bytes are split', () =>
  checkProperty(
    fc.property(
      fc.array(fc.uint8Array({ maxLength: 40 })),
      fc.infiniteStream(fc.integer({ min: 1, max: 60 })),
      (bodies, sizes) => {
        const stream = Buffer.concat(bodies.flatMap((body) => [Buffer.of(0, 0, 0, body.length), body]));
        const frames = new FrameBuffer(40);
        const taken = [];
        for (let position = 0; position < stream.length;) {
          frames.push(stream.subarray(position, (position += sizes.next().value)));
          for (let frame = frames.take(); frame; frame = frames.take()) taken.push(new Uint8Array(frame));
        }
        expect(taken).toEqual(bodies);
      },
    ),
    300,
  ));

test('writes sent just before a hang-up are kept, even behind a request that waits', async () => {
  const { client, cluster } = await testCluster(ONE_TOPIC);
  const socket = connectSocket(cluster.address.brokers[0]!.port, '127.0.0.1');
  const values = Array.from({ length: 50 }, (_, index) => `${index}`);
  socket
    .resume()
    .end(
      Buffer.concat([
        encodeRequestFrame(MetadataApi, 9, 1, { topics: [{ name: 'new' }] }),
        ...values.map((value) =>
          encodeRequestFrame(ProduceApi, 9, 2, produceRequest('t', batchOf([value]).bytes, { acks: 0 })),
        ),
      ]),
    );
  await once(socket, 'close');
  expect(await consumeAll(client, 't')).toEqual(values);
});

test('a client that stops reading stops being answered', async () => {
  const { client, cluster, probe } = await testCluster(ONE_TOPIC);
  await produce(client, 't', batchOf(['x'.repeat(1_000_000)]).bytes);
  const request = encodeRequestFrame(FetchApi, 4, 1, {
    topics: [{ topic: 't', partitions: [{ partitionMaxBytes: 1 }] }],
  });
  const socket = connectSocket(cluster.address.brokers[0]!.port, '127.0.0.1').on('error', () => {});
  socket.write(Buffer.concat(Array.from({ length: 500 }, () => request)));
  await vi.waitFor(() => expect(probe.logBytesRead).toBeGreaterThan(1_000_000), 20_000);
  await describeTopic(client, 't');
  // All 500 replies would be 500 MB; the kernel's buffers hold a few.
  expect(probe.logBytesRead).toBeLessThan(100_000_000);
  socket.destroy();
});

test("a reply that waits for its reader keeps its bytes while another's are sent", async () => {
  const { client, cluster, probe } = await testCluster({
    brokers: 1,
    topics: [{ name: 'a' }, { name: 'b' }],
  });
  for (const topic of ['a', 'b']) await produce(client, topic, batchOf([topic.repeat(900_000)]).bytes);
  const request = encodeRequestFrame(FetchApi, 4, 1, {
    topics: [{ topic: 'a', partitions: [{ partitionMaxBytes: 1 }] }],
  });
  const socket = connectSocket(cluster.address.brokers[0]!.port, '127.0.0.1');
  socket.end(Buffer.concat(Array.from({ length: 40 }, () => request)));
  await vi.waitFor(() => expect(probe.logBytesRead).toBeGreaterThan(900_000), 20_000);
  for (let round = 0; round < 5; round++) await consumeAll(client, 'b');
  const received = Buffer.concat(await socket.toArray());
  expect([received.length > 40 * 900_000, received.includes('bbbbbbbb')]).toEqual([true, false]);
});

test('a crowd of new clients is let in together, not one for each round of the busy ones', async () => {
  const { client, connect } = await testCluster(ONE_TOPIC);
  let isCrowdIn = false;
  const greet = async () => (await connect()).request(ApiVersionsApi, 3, {});
  const crowd = Promise.all(Array.from({ length: 100 }, greet)).finally(() => (isCrowdIn = true));
  let rounds = 0;
  for (; !isCrowdIn; rounds++) await describeTopic(client, 't');
  await crowd;
  expect(rounds).toBeLessThan(20);
});

test('bytes that come one at a time count for the memory that they take', () => {
  const frames = new FrameBuffer(1000);
  for (let sent = 0; sent < 100; sent++) frames.push(Buffer.alloc(1));
  expect(frames.memoryBytes).toBeGreaterThan(10_000);
});

test("refusals do not crowd a bug's stack out of the log", async () => {
  const { client, cluster, probe } = await testCluster(ONE_TOPIC);
  for (let index = 0; index < 20; index++) await produce(client, `missing-${index}`, null);
  vi.spyOn(cluster.controller, 'requireTopic').mockImplementation(() => {
    throw new TypeError('a bug');
  });
  await expect(produce(client, 't', null)).rejects.toThrow('closed');
  expect(probe.lines.at(-1)).toMatch(/^error .*TypeError: a bug\n +at /);
});
