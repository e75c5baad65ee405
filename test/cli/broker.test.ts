import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { readClaim } from '../../src/main/cluster/lock.ts';
import { describeTopic } from '../support/kafka-calls.ts';
import { runCli } from '../support/run-cli.ts';
import { scratchFolder } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { WireClient } from '../support/wire-client.ts';

async function running(args: string[] = []) {
  const server = await serve({ data: scratchFolder(), args: ['--topic', 't', ...args] });
  onTestFinished(async () => {
    await server.stop();
  });
  const client = await WireClient.connect(server.brokers[2]!.port);
  return {
    ...server,
    broker: (...words: string[]) => runCli('broker', ...words, '--data', server.data),
    leader: async () => (await describeTopic(client, 't')).partitions[0]?.leaderId,
  };
}

test.each([[[]], [['--ui']]])('each command returns once it has taken effect (%j)', async (args) => {
  const { broker, leader, brokers } = await running(args);
  expect(await broker('crash', '0')).toEqual({ code: 0, stdout: 'Broker 0 has crashed.\n', stderr: '' });
  expect(await leader()).toBe(1);
  await expect(WireClient.connect(brokers[0]!.port)).rejects.toThrow('ECONNREFUSED');
  expect(await broker('stop', '0')).toMatchObject({ code: 0, stdout: 'Broker 0 is already down.\n' });
  await broker('isolate', '0');
  await broker('start', '0');
  (await WireClient.connect(brokers[0]!.port)).close();
  await broker('stop', '1');
  expect(await leader()).toBe(2);
  expect((await broker('rejoin', '0')).stdout).toBe('Broker 0 has rejoined replication.\n');
  expect((await broker('latency', '0', '250')).stdout).toBe('Broker 0 is slowed by 250 ms.\n');
  expect((await broker('add')).stdout).toMatch(/^Broker 3 is up on port \d+\.\n$/);
  expect((await broker('remove', '3')).code).toBe(0);
});

test('what cannot be done exits with 2 and the reason', async () => {
  const { broker, data, brokers } = await running();
  const refusal = (reason: string) => ({ code: 2, stdout: '', stderr: expect.stringContaining(reason) });
  expect(await broker('crash', '7')).toEqual(refusal('There is no broker 7. The brokers are 0, 1, 2.'));
  expect(await broker('remove', '1')).toEqual(refusal('it holds replicas'));

  const copy = scratchFolder();
  cpSync(data, copy, {
    recursive: true,
    filter: (path) => !path.includes('broker-') && !path.includes('controller'),
  });
  expect(await runCli('broker', 'crash', '0', '--data', copy)).toEqual(refusal('No cluster is running'));

  await broker('stop', '1');
  const squatter = createServer().listen(brokers[1]!.port, '127.0.0.1');
  await once(squatter, 'listening');
  expect(await broker('start', '1')).toEqual(refusal(`another program has port ${brokers[1]!.port}`));
  await once(squatter.close(), 'close');
  expect((await broker('start', '1')).code).toBe(0);
});

test('the control socket does nothing for a caller without the secret', async () => {
  const { data, leader } = await running();
  const socket = connect(readClaim(data)!.socket).on('error', () => {});
  socket.resume().write(`${'0'.repeat(32)}\n{"t":"q","i":"1","m":"applyFault","a":[0,"crash"]}\n`);
  await new Promise((resolve) => socket.on('close', resolve));
  expect(await leader()).toBe(0);
});
