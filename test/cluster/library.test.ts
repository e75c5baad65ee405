import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { batchOf } from '../support/batches.ts';
import { consumeAll, describeTopic, produce } from '../support/kafka-calls.ts';
import { WireClient } from '../support/wire-client.ts';

// The worker's file exists only in the build.
const built = new URL('../../out/main/library.js', import.meta.url).href;
const { startCluster } = (await import(built)) as typeof import('../../src/main/library.ts');

test('startCluster serves clients from a temporary folder that goes at close', async () => {
  const cluster = await startCluster({ brokers: 2, topics: [{ name: 't' }] });
  const [first, second] = cluster.brokers;
  expect(cluster.bootstrap).toBe(`127.0.0.1:${first?.port},127.0.0.1:${second?.port}`);
  const client = await WireClient.connect(first!.port);
  await produce(client, 't', batchOf(['a']).bytes);
  expect(await consumeAll(client, 't')).toEqual(['a']);
  await cluster.close();
  await client.closed;
  expect(existsSync(first!.logDir)).toBe(false);
});

test('startCluster rejects with the cause', async () => {
  await expect(startCluster({ brokers: 10 })).rejects.toThrow('1 to 9 brokers, not 10');
});

test('the faults take effect before their promises resolve', async () => {
  const cluster = await startCluster({ topics: [{ name: 't' }] });
  const client = await WireClient.connect(cluster.brokers[2]!.port);
  const state = async () => {
    const { leaderId, offlineReplicas } = (await describeTopic(client, 't')).partitions[0]!;
    return [leaderId, offlineReplicas];
  };
  await cluster.crashBroker(0);
  expect(await state()).toEqual([1, [0]]);
  await cluster.stopBroker(1);
  expect(await state()).toEqual([2, [0, 1]]);
  await cluster.startBroker(0);
  expect(await state()).toEqual([2, [1]]);
  expect(await cluster.addBroker()).toBe(3);
  expect(cluster.bootstrap.split(',')).toHaveLength(4);
  await cluster.removeBroker(3);
  expect(cluster.brokers).toHaveLength(3);
  await expect(cluster.isolateBroker(3)).rejects.toThrow('There is no broker 3');
  await cluster.close();
  await expect(cluster.crashBroker(0)).rejects.toThrow('has been closed');
});
