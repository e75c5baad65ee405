import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { consumeAll, describeTopic, fetchFrom } from '../support/kafka-calls.ts';
import { describeWith } from '../support/programs.ts';
import { serve, type Served } from '../support/serve.ts';
import type { WireClient } from '../support/wire-client.ts';
import { kcatConsume } from './clients/kcat.ts';
import { idempotentKcatPipe, javaPipe, type Pipe } from './clients/pipes.ts';
import { applyFault } from './faults.ts';
import { storedBatches, storedLog } from './partition-files.ts';
import { askBroker } from './target.ts';

const TOPIC = 'numbers';
const BROKERS = [0, 1, 2];
const TEST_LIMIT_MS = 180_000;

const until = <Value>(check: () => Value | Promise<Value>) =>
  vi.waitFor(check, { timeout: 25_000, interval: 10 });

/** Long, because kcat reads its input a block at a time. */
const numbered = (index: number) => String(index).padStart(100, '0');

const folderOn = (cluster: Served, broker: number) => join(cluster.brokers[broker]!.logDir, `${TOPIC}-0`);

const ask = <Reply>(cluster: Served, broker: number, call: (client: WireClient) => Promise<Reply>) =>
  askBroker(cluster.brokers[broker]!.port, call);

async function highWatermarkOn(cluster: Served, leader: number) {
  const reply = await ask(cluster, leader, (client) => fetchFrom(client, TOPIC, { partitionMaxBytes: 1 }));
  expect(reply.errorCode).toBe(ErrorCode.NONE);
  return Number(reply.highWatermark);
}

function logEndOn(cluster: Served, broker: number) {
  return storedBatches(folderOn(cluster, broker)).at(-1)?.endOffset ?? 0;
}

/** Waits until all replicas are in sync and the leader has committed a new record, and gives its offset. */
async function untilFlowing(cluster: Served, leader: number) {
  await until(async () => {
    const { partitions } = await ask(cluster, leader, (client) => describeTopic(client, TOPIC));
    expect(partitions[0]).toMatchObject({ leaderId: leader, isrNodes: BROKERS });
  });
  const offset = await until(() => logEndOn(cluster, leader));
  await until(async () => expect(await highWatermarkOn(cluster, leader)).toBeGreaterThan(offset));
  return offset;
}

/**
 * Crashes the leader while a request waits for its answer, which an isolated follower holds up. That
 * follower is also passed over in the election, so leadership goes round.
 */
async function crashMidRequest(cluster: Served, leader: number, { isCopied }: { isCopied: boolean }) {
  const [successor, third] = [(leader + 1) % 3, (leader + 2) % 3];
  const isolated = isCopied ? [third] : [leader, third];
  await applyFault(cluster, 'isolate', ...isolated);
  await until(async () => {
    const highWatermark = await highWatermarkOn(cluster, leader);
    expect(logEndOn(cluster, isCopied ? successor : leader)).toBeGreaterThan(highWatermark);
  });
  await applyFault(cluster, 'crash', leader);
  await applyFault(cluster, 'rejoin', ...isolated);
  await applyFault(cluster, 'start', leader);
}

/** Gives the values that the producer was fed, having checked that the log holds exactly those. */
async function produceThroughCrashes(cluster: Served, producer: Pipe, keepUp?: (offset: number) => void) {
  const sent: string[] = [];
  const feeder = setInterval(() => producer.write(sent[sent.push(numbered(sent.length)) - 1]!), 2);
  onTestFinished(() => clearInterval(feeder));

  // The successor must know a retry of what it has copied. What it has not, the old leader must truncate.
  for (const isCopied of [true, false]) {
    for (const leader of BROKERS) {
      const offset = await untilFlowing(cluster, leader);
      await until(() => keepUp?.(offset));
      await crashMidRequest(cluster, leader, { isCopied });
    }
  }
  await untilFlowing(cluster, 0);
  clearInterval(feeder);
  expect(await producer.end(), producer.stderr()).toBe(0);

  expect(await ask(cluster, 0, (client) => consumeAll(client, TOPIC))).toEqual(sent);
  const [first, ...others] = BROKERS.map((broker) => storedLog(folderOn(cluster, broker)));
  expect(others.map((log) => log.equals(first!))).toEqual([true, true]);
  const batches = storedBatches(folderOn(cluster, 0));
  expect([...new Set(batches.map(({ producerId }) => producerId))]).toEqual([0n]);
  expect([...new Set(batches.map(({ leaderEpoch }) => leaderEpoch))]).toEqual([0, 1, 2, 3, 4, 5, 6]);
  return sent;
}

async function serveTopic() {
  const cluster = await serve({ args: ['--topic', TOPIC] });
  onTestFinished(async () => expect(await cluster.stop()).toBe(0));
  return cluster;
}

describeWith(['java', 'mvn'], 'while each leader in turn crashes, Java', () => {
  test('produces and consumes every record once', { timeout: TEST_LIMIT_MS }, async () => {
    const cluster = await serveTopic();
    const producer = await javaPipe('produce', cluster.bootstrap, TOPIC);
    const consumer = await javaPipe('consume', cluster.bootstrap, TOPIC);
    const hasConsumed = (offset: number) =>
      expect(consumer.lines.length, consumer.stderr()).toBeGreaterThan(offset);

    const sent = await produceThroughCrashes(cluster, producer, hasConsumed);
    await until(() => hasConsumed(sent.length - 1));
    expect(consumer.lines).toEqual(sent);
    expect(producer.stderr() + consumer.stderr()).toBe('');
  });
});

describeWith(['kcat'], 'while each leader in turn crashes, librdkafka', () => {
  test('produces every record once', { timeout: TEST_LIMIT_MS }, async () => {
    const cluster = await serveTopic();
    const sent = await produceThroughCrashes(cluster, idempotentKcatPipe(cluster.bootstrap, TOPIC));
    const consumed = await kcatConsume(cluster.bootstrap, { topic: TOPIC, partition: 0 });
    expect(consumed.map(({ value }) => value)).toEqual(sent);
  });
});
