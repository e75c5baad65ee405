/** What a cluster does where the disk is not Linux's, told without chance. */
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Cluster } from '../../src/main/cluster/cluster.ts';
import { controlCluster } from '../../src/main/cluster/control.ts';
import { BrokerSettings } from '../../src/main/controller/config/broker-settings.ts';
import { appendAsLeader } from '../../src/main/log/leader-append.ts';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { keyedBatch } from '../support/keyed.ts';
import { logConfig } from '../support/logs.ts';
import { MemoryLog } from '../log/memory-log.ts';
import { DATA_FOLDER, logDirectoryOf, readReplica } from './log-files.ts';
import type { MemoryFiles } from './memory-files.ts';
import { type Platform, PLATFORMS } from './platforms.ts';
import { IdempotentProducer } from './producer.ts';
import { Random } from './random.ts';
import { SimulatedProcess } from './simulated-process.ts';
import { FIRST_PORT, World } from './world.ts';

async function tell(platform: Platform, story: (world: World) => Promise<void> | void) {
  const world = new World(new Random(1), { brokers: 1, settings: {}, maxDeviceDelayMs: 5, platform });
  const { failure } = await world.run(async () => {
    await world.start();
    await story(world);
    await world.close();
  });
  expect(failure).toBeNull();
}

const create = ({ cluster }: World, name: string) => cluster!.controller.createTopic({ name });

function foldersIn(files: MemoryFiles) {
  return [...files.directory(logDirectoryOf(0), 'scandir')].flatMap(([name, entry]) =>
    entry instanceof Map ? [name] : [],
  );
}

test.each([
  ['macos', 'Orders', "collides with 'orders': this disk ignores case"],
  ['windows', 'ORDERS', "collides with 'orders': this disk ignores case"],
  ['macos', '__Consumer_Offsets', "collides with '__consumer_offsets'"],
  ['windows', 'con.x', 'con.x-0, which Windows takes for the device CON'],
  ['windows', 'NUL.events', 'the device NUL'],
  ['windows', 'com1.a', 'the device COM1'],
] as const)('%s refuses the topic %s', (platform, name, cause) =>
  tell(platform, (world) => {
    create(world, 'orders');
    const refusal = {
      code: ErrorCode.INVALID_TOPIC_EXCEPTION,
      message: expect.stringContaining(cause) as string,
    };
    expect(() => create(world, name)).toThrow(expect.objectContaining(refusal));
    expect(foldersIn(world.files)).toEqual(['orders-0']);
  }),
);

test.each([
  ['linux', ['orders', 'Orders', 'con.x']],
  ['macos', ['con.x']],
  ['windows', ['aux', 'ends.in.', 'x'.repeat(249)]],
] as const)('%s keeps the topics that it can name, and deletes them', (platform, names) =>
  tell(platform, async (world) => {
    const topics = names.map((name) => create(world, name));
    await world.close();
    await world.start();
    expect(foldersIn(world.files)).toEqual(names.map((name) => `${name}-0`));
    for (const topic of topics) world.cluster!.controller.deleteTopic(topic);
    await world.close();
    expect(foldersIn(world.files)).toEqual([]);
  }),
);

test.each([
  ['macos', 'Orders', "Topic 'Orders' collides with 'orders'"],
  ['windows', 'aux.orders', 'the device AUX'],
] as const)(
  'a folder from Linux is refused on %s if it has %s, and no broker touches it',
  (platform, name, cause) =>
    tell('linux', async (world) => {
      for (const topic of ['orders', name]) create(world, topic);
      await world.close();
      const { system, disk } = new SimulatedProcess(world.files.copiedTo(platform), world.network, 5);
      const changes: string[] = [];
      disk.isFatal = (operation) => changes.push(operation) < 0;
      const starting = Cluster.start(
        { dataFolder: DATA_FOLDER, port: FIRST_PORT },
        { system, settings: new BrokerSettings({}), bind: world.network.bind, onChange: () => {} },
      );
      await expect(starting).rejects.toMatchObject({
        kind: 'folder-unusable',
        message: expect.stringContaining(cause) as string,
      });
      expect(changes.filter((change) => !change.includes(join(DATA_FOLDER, 'controller')))).toEqual([]);
    }),
);

test("a deleted topic's folder that another program holds goes once it is free, and its successor's stays", () =>
  tell('windows', async (world) => {
    const { disk } = world.process!;
    const warnings: string[] = [];
    world.process!.onWarning = (message) => warnings.push(message);
    const topics = ['orders', 'payments'].map((name) => create(world, name));
    for (const topic of topics) {
      disk.heldByOthers.set(join(logDirectoryOf(0), `${topic.name}-0`, 'partition.metadata'), Infinity);
      world.cluster!.controller.deleteTopic(topic);
    }
    create(world, 'Orders');
    await world.time.pass(5000);
    expect(foldersIn(world.files)).toEqual(['orders-0', 'payments-0']);
    expect(warnings).toEqual([expect.stringContaining('another program may have it open')]);
    disk.heldByOthers.clear();
    await world.time.pass(5000);
    expect(foldersIn(world.files)).toEqual(['Orders-0']);
  }));

test('compaction on Windows replaces a segment that another thread is reading', async () => {
  const subject = await new MemoryLog(logConfig({ 'cleanup.policy': 'compact' })).start();
  for (const entry of ['a=1', 'a=2']) appendAsLeader(subject.log, keyedBatch([entry], { timestamp: 0n }), 0);
  subject.log.roll();
  for (const { path } of subject.log.segments[0]!.files) {
    if (subject.files.find(path)) subject.disk.beingRead.add(subject.files.file(path, 'open'));
  }
  await subject.compact();
  expect(subject.read('uncommitted').map(({ offset }) => offset)).toEqual([1n]);
  expect(subject.lines).toEqual([]);
});

test.each(PLATFORMS)('on %s a snapshot is saved, replaced, restored after a reset, and deleted', (platform) =>
  tell(platform, async (world) => {
    const control = controlCluster(world.cluster!);
    const configs = [{ name: 'segment.bytes', value: '1024' }];
    world.cluster!.controller.createTopic({ name: 'orders', configs });
    const producer = new IdempotentProducer(world, 'orders', 0);
    const stored = () => readReplica(world.files, 0, 'orders-0').bytes;
    for (const replace of [false, true]) {
      for (let count = 0; count < 20; count++) expect(await producer.work()).toBe(true);
      await control.saveSnapshot('before', replace);
    }
    const saved = stored();
    await control.reset(false);
    create(world, 'Orders');
    await control.restoreSnapshot('before');
    await control.deleteSnapshot('before');
    expect(foldersIn(world.files)).toEqual(['orders-0']);
    expect(stored()).toEqual(saved);
  }),
);
