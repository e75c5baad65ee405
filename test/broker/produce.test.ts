import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { buildBatch } from '../../src/main/format/build-batch.ts';
import {
  BatchField,
  COMPRESSIONS,
  compressionOf,
  computeBatchChecksum,
  sealBatch,
  toBatch,
} from '../../src/main/format/record-batch.ts';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { InitProducerIdApi } from '../../src/main/protocol/generated/init-producer-id.ts';
import { ProduceApi } from '../../src/main/protocol/generated/produce.ts';
import { batchOf, valuesIn } from '../support/batches.ts';
import { consumeAll, createTopic, fetchFrom, produce, produceRequest } from '../support/kafka-calls.ts';
import { testCluster } from '../support/test-cluster.ts';

async function withTopic(configs: Record<string, string> = {}) {
  const context = await testCluster({ brokers: 1 });
  await createTopic(context.client, { name: 't' }, configs);
  return {
    ...context,
    stored: () => readFileSync(join(context.dataFolder, 'broker-0/t-0/00000000000000000000.log')),
  };
}

function edited(edit: (bytes: Buffer) => unknown): Buffer {
  const { bytes } = batchOf(['a', 'b']);
  edit(bytes);
  return sealBatch(bytes).bytes;
}

test.each(COMPRESSIONS)('a batch compressed with %s is stored as it came', async (compression) => {
  const { client, stored } = await withTopic();
  const { bytes } = batchOf(['one', 'two'], { compression });
  expect(await produce(client, 't', bytes)).toMatchObject({
    errorCode: 0,
    baseOffset: 0n,
    logAppendTimeMs: -1n,
  });
  expect(stored()).toEqual(bytes);
});

test.each<[string, keyof typeof ErrorCode, Buffer | null]>([
  ['a bad checksum', 'CORRUPT_MESSAGE', batchOf(['abc']).bytes.fill('x', 67, 68)],
  ['no records', 'INVALID_RECORD', null],
  ['half a batch', 'INVALID_RECORD', batchOf(['abc']).bytes.subarray(0, 64)],
  ['two batches', 'INVALID_RECORD', Buffer.concat([batchOf(['a']).bytes, batchOf(['b']).bytes])],
  ['an old message format', 'INVALID_RECORD', edited((bytes) => bytes.writeInt8(1, BatchField.magic))],
  ['a base offset', 'INVALID_RECORD', edited((bytes) => bytes.writeBigInt64BE(5n))],
  ['a wrong count', 'INVALID_RECORD', edited((bytes) => bytes.writeInt32BE(3, BatchField.recordCount))],
  ['the control flag', 'INVALID_RECORD', edited((bytes) => bytes.writeInt16BE(0x20, BatchField.attributes))],
  ['an unknown codec', 'INVALID_RECORD', edited((bytes) => bytes.writeInt16BE(6, BatchField.attributes))],
  [
    'plain bytes marked as gzip',
    'INVALID_RECORD',
    edited((bytes) => bytes.writeInt16BE(1, BatchField.attributes)),
  ],
  ['a record longer than its batch', 'INVALID_RECORD', edited((bytes) => bytes.writeInt8(0x7e, 61))],
  ['a timestamp far ahead', 'INVALID_TIMESTAMP', batchOf(['a'], { timestamp: 2n ** 60n }).bytes],
  ['more than max.message.bytes', 'MESSAGE_TOO_LARGE', batchOf(['a'.repeat(5000)]).bytes],
  ['more than segment.bytes', 'RECORD_LIST_TOO_LARGE', batchOf(['a'.repeat(3000)]).bytes],
])('a request with %s gets %s, and nothing is written', async (_fault, code, records) => {
  const { client, stored, probe } = await withTopic({ 'max.message.bytes': '4096', 'segment.bytes': '2048' });
  expect(await produce(client, 't', records)).toMatchObject({ errorCode: ErrorCode[code], baseOffset: -1n });
  expect(stored()).toHaveLength(0);
  expect(probe.lines.at(-1)).toContain(`Refused client "wire-client" with ${code}`);
  expect((await produce(client, 't', batchOf(['fine']).bytes)).baseOffset).toBe(0n);
});

test('a compacted topic names the record that has no key', async () => {
  const { client } = await withTopic({ 'cleanup.policy': 'compact' });
  const { bytes } = buildBatch(
    [Buffer.from('k'), null].map((key) => ({ timestamp: 1n, key, value: null, headers: [] })),
  );
  expect(await produce(client, 't', bytes)).toMatchObject({
    errorCode: ErrorCode.INVALID_RECORD,
    recordErrors: [{ batchIndex: 1 }],
  });
});

test('a wrong max timestamp is corrected, with a new checksum', async () => {
  const { client, stored } = await withTopic();
  await produce(
    client,
    't',
    edited((bytes) => bytes.writeBigInt64BE(-1n, BatchField.maxTimestamp)),
  );
  expect(stored()).toEqual(batchOf(['a', 'b']).bytes);
});

test('a LogAppendTime topic stamps the batch and tells the producer', async () => {
  const { client, stored } = await withTopic({ 'message.timestamp.type': 'LogAppendTime' });
  const before = BigInt(Date.now());
  const { logAppendTimeMs } = await produce(client, 't', batchOf(['a']).bytes);
  expect(logAppendTimeMs).toBeGreaterThanOrEqual(before);
  expect(toBatch(stored()).header).toMatchObject({
    attributes: 8,
    maxTimestamp: logAppendTimeMs,
    crc: computeBatchChecksum(stored()),
  });
});

test("a topic's compression.type recompresses", async () => {
  const { client, stored } = await withTopic({ 'compression.type': 'zstd' });
  await produce(client, 't', batchOf(['a', 'b'], { compression: 'gzip' }).bytes);
  expect([compressionOf(toBatch(stored()).header), valuesIn(stored())]).toEqual(['zstd', ['a', 'b']]);
});

test('acks=0 gets no reply, and its only failure signal is a closed connection', async () => {
  const { client } = await withTopic();
  client.send(ProduceApi, 9, produceRequest('t', batchOf(['quiet']).bytes, { acks: 0 }));
  expect(valuesIn((await fetchFrom(client, 't')).records)).toEqual(['quiet']);
  client.send(ProduceApi, 9, produceRequest('missing', batchOf(['lost']).bytes, { acks: 0 }));
  await expect(fetchFrom(client, 't')).rejects.toThrow('closed');
});

test('each partition of a request has its own outcome', async () => {
  const { client } = await testCluster({ topics: [{ name: 't', partitions: 2, replicationFactor: 1 }] });
  const partitionData = [0, 1, 2].map((index) => ({ index, records: batchOf(['a']).bytes }));
  const { responses } = await client.request(ProduceApi, 3, {
    acks: 1,
    topicData: [{ name: 't', partitionData }],
  });
  expect(responses[0]?.partitionResponses.map(({ errorCode }) => errorCode)).toEqual([
    ErrorCode.NONE,
    ErrorCode.NOT_LEADER_OR_FOLLOWER,
    ErrorCode.UNKNOWN_TOPIC_OR_PARTITION,
  ]);
});

test('flush.messages holds the reply until the sync has finished', async () => {
  const { client, probe, connect } = await withTopic({ 'flush.messages': '1' });
  const releases: (() => void)[] = [];
  probe.sync = (path) =>
    path.endsWith('.log') ? new Promise((resolve) => releases.push(resolve)) : Promise.resolve();
  const answered = vi.fn();
  const reply = produce(client, 't', batchOf(['a']).bytes).then(answered);
  await vi.waitFor(() => expect(releases).toHaveLength(1), 20_000);
  await fetchFrom(await connect(), 't');
  expect(answered).not.toHaveBeenCalled();
  probe.sync = () => Promise.resolve();
  releases[0]?.();
  await reply;
  expect(answered).toHaveBeenCalledWith(expect.objectContaining({ errorCode: 0 }));
});

test('a full disk is refused, never acknowledged, and writing resumes when there is room', async () => {
  const { client, probe } = await withTopic();
  probe.fullDiskFor = '.log';
  expect((await produce(client, 't', batchOf(['lost']).bytes)).errorCode).toBe(ErrorCode.KAFKA_STORAGE_ERROR);
  expect((await createTopic(client, { name: 'other' })).errorCode).toBe(ErrorCode.KAFKA_STORAGE_ERROR);
  probe.fullDiskFor = null;
  await produce(client, 't', batchOf(['kept']).bytes);
  expect(await consumeAll(client, 't')).toEqual(['kept']);
});

test('producer ids are unique across brokers and restarts', async () => {
  const ids = [];
  let dataFolder;
  for (let run = 0; run < 2; run++) {
    const context = await testCluster({ dataFolder });
    dataFolder = context.dataFolder;
    for (const broker of [0, 1, 2]) {
      const client = await context.connect(broker);
      ids.push((await client.request(InitProducerIdApi, 4, { transactionalId: null })).producerId);
    }
    await context.close();
  }
  expect(ids).toEqual([0n, 1n, 2n, 1000n, 1001n, 1002n]);
});
