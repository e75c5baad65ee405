import { spawn } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { batchOf } from '../support/batches.ts';
import { consumeAll, describeTopic, produce } from '../support/kafka-calls.ts';
import { watchChild } from '../support/launch/child.ts';
import { PRODUCT_ENV } from '../support/product-env.ts';
import { scratchFolder } from '../support/scratch.ts';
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
  expect(await cluster.addBroker()).toEqual(cluster.brokers[3]);
  expect(cluster.bootstrap.split(',')).toHaveLength(4);
  await cluster.removeBroker(3);
  expect(cluster.brokers).toHaveLength(3);
  await expect(cluster.isolateBroker(3)).rejects.toThrow('There is no broker 3');
  await cluster.close();
  await expect(cluster.crashBroker(0)).rejects.toThrow('has been closed');
});

test('clusters run side by side with their own topics and settings, until their block ends', async () => {
  let clients: WireClient[];
  {
    const topics = [{ name: 'small', settings: { 'max.message.bytes': 100 } }];
    await using one = await startCluster({ brokers: 1, topics });
    await using other = await startCluster({ brokers: 1, topics: ['t'], settings: { 'num.partitions': 2 } });
    clients = await Promise.all([one, other].map(({ brokers }) => WireClient.connect(brokers[0]!.port)));
    const { errorCode } = await produce(clients[0]!, 'small', batchOf(['x'.repeat(100)]).bytes);
    expect(errorCode).toBe(ErrorCode.MESSAGE_TOO_LARGE);
    expect((await describeTopic(clients[0]!, 't')).errorCode).toBe(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
    expect((await describeTopic(clients[1]!, 't')).partitions).toHaveLength(2);
    await one.close();
  }
  await Promise.all(clients.map(({ closed }) => closed));
});

test.each([
  [{ broker: 1 }, 'not "broker"'],
  [{ data: '' }, 'options.data must be a string that is not empty'],
  [{ topics: 'orders' }, 'options.topics must be an array'],
  [{ topics: [{ name: 't', partitions: 1.5 }] }, 'options.topics[0].partitions must be a whole number'],
  [{ settings: new Map([['num.partitions', 2]]) }, 'options.settings must be a plain object'],
  [{ settings: { 'num.partitions': null } }, "options.settings['num.partitions'] must be"],
  [{ topics: ['a', { name: 'a', partitions: 3 }] }, 'The topic a is given twice'],
  [{ topics: [{}] }, 'options.topics[0] needs a name'],
  [{ containers: { port: '29092' } }, 'options.containers.port must be a whole number'],
])('the options %j are refused by name', async (options, cause) => {
  await expect(startCluster(options as object)).rejects.toThrow(cause);
});

test('a misspelt option of a method changes nothing, and every error has its kind', async () => {
  await using cluster = await startCluster({
    brokers: 1,
    topics: ['t'],
    settings: { 'num.partitions': undefined },
  });
  for (const options of [{ keeptopics: true }, { keepTopics: 'yes' }, true] as object[]) {
    await expect(cluster.reset(options)).rejects.toMatchObject({ name: 'CordwoodError', kind: 'invalid' });
  }
  await expect(cluster.saveSnapshot('s', { overwrite: true } as object)).rejects.toThrow('not "overwrite"');
  await expect(cluster.restoreSnapshot('s')).rejects.toMatchObject({ kind: 'not-found' });
  await expect(startCluster({ data: cluster.data })).rejects.toMatchObject({ kind: 'folder-in-use' });
  const client = await WireClient.connect(cluster.brokers[0]!.port);
  expect((await describeTopic(client, 't')).partitions).toHaveLength(1);
});

/** A program of its own, whose temporary folder is `temporary`. */
function program(temporary: string, code: string) {
  const source = `import { startCluster } from ${JSON.stringify(built)}; ${code}`;
  const env = { ...PRODUCT_ENV, TMPDIR: temporary, TEMP: temporary };
  return watchChild(spawn(process.execPath, ['--input-type=module', '--eval', source], { env }));
}

test.each([
  ['never closes', 'await (await startCluster({ brokers: 1 })).setBrokerLatency(0, 0);', 0],
  ['throws', `await startCluster({ brokers: 1 }); throw new Error('A failed test');`, 1],
  ['fails to start', `await startCluster({ topics: ['a b'] }).catch(() => (process.exitCode = 5));`, 5],
])('a program that %s ends by itself and leaves nothing', async (_case, code, exitCode) => {
  const temporary = scratchFolder();
  expect(await program(temporary, code).exited).toBe(exitCode);
  expect(readdirSync(temporary)).toEqual([]);
});

test('a start removes what others could not, and spares what a live program uses', async () => {
  const temporary = scratchFolder();
  const stay = 'console.log((await startCluster({ brokers: 1 })).data + "!"); process.stdin.resume();';
  const killed = program(temporary, stay);
  const folder = (await killed.waitFor(/.*(?=!)/)).trim();
  // Jest hides the real process from its tests, so they never hear of the exit.
  const deaf = program(temporary, 'await startCluster({ brokers: 1 }); process.removeAllListeners("exit");');
  expect(await deaf.exited).toBe(0);
  await killed.stop('SIGKILL');
  expect(existsSync(join(folder, 'cluster.json'))).toBe(true);
  expect(await program(temporary, 'await (await startCluster({ brokers: 1 })).close();').exited).toBe(0);
  expect(readdirSync(temporary)).toEqual([]);
});
