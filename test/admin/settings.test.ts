import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { dataFolderOf } from '../../src/main/admin/home.ts';
import type { Arguments } from '../../src/shared/api/calls.ts';
import { connectToApp } from '../support/app-socket.ts';
import { watchChild } from '../support/launch/child.ts';
import { PRODUCT_ENV } from '../support/product-env.ts';
import { fingerprint, scratchFolder } from '../support/scratch.ts';
import { CLI } from '../support/serve.ts';

function run(home: string, entry: string, ...args: string[]) {
  const env = { ...PRODUCT_ENV, CORDWOOD_HOME: home };
  const child = watchChild(spawn(process.execPath, [join(CLI, '..', entry), ...args], { env }));
  onTestFinished(() => child.stop().then(() => {}));
  return child;
}

async function launch(home = scratchFolder()) {
  writeFileSync(join(home, 'settings.json'), '{"port":0}');
  const main = run(home, 'browser.js');
  const app = await connectToApp(await main.waitFor(/http:\S+(?=\s)/));
  await main.waitFor(/brokers are ready/);
  const apply = (wanted: Partial<Arguments<'settings.apply'>>) =>
    app['settings.apply']({ dataFolder: join(home, 'data'), port: 0, ...wanted });
  return { home, main, app, apply };
}

test('a bad value names its field, and the cluster is not even stopped', async () => {
  const { home, app, apply } = await launch();
  await app['topics.create']({ name: 'everywhere', partitions: 1, configs: {} });
  const { bootstrap } = await app['cluster.overview']({});
  const papers = join(home, 'papers');
  mkdirSync(papers);
  writeFileSync(join(papers, 'thesis.txt'), 'mine');
  const untouched = fingerprint(papers);

  for (const [wanted, field, message] of [
    [{ dataFolder: papers }, 'dataFolder', /thesis\.txt/],
    [
      { dataFolder: join(papers, 'thesis.txt') },
      'dataFolder',
      /thesis\.txt cannot be a data folder: it is a file/,
    ],
    [{ dataFolder: 'data' }, 'dataFolder', /whole path/],
    [{ dataFolder: join(home, 'data/broker-0/inner') }, 'dataFolder', /inside the present/],
    [{ port: 65_535, brokers: 3 }, 'port', /from 1 to 65533/],
    [{ brokers: 10 }, 'brokers', /1 to 9/],
    [{ brokers: 2 }, 'brokers', /Broker 2 holds replicas/],
    [{ brokerSettings: '#\nretention.ms=1' }, 'brokerSettings', /line 2: .*log\.retention\.ms/],
    [{ brokerSettings: 'log.retention.hours=0' }, 'brokerSettings', /line 1: .*-1 for no limit/],
    [{ brokers: 1, brokerSettings: 'default.replication.factor=3' }, 'brokerSettings', /only 1 broker/],
  ] as const) {
    await expect(apply(wanted)).rejects.toMatchObject({ field, message: expect.stringMatching(message) });
  }

  expect(await app['cluster.overview']({})).toMatchObject({ bootstrap });
  expect(fingerprint(papers)).toEqual(untouched);
  expect(readFileSync(join(home, 'settings.json'), 'utf8')).toBe('{"port":0}');
});

test('brokers come and go, and a setting that does not fit them is taken back', async () => {
  const { home, app, apply } = await launch();
  const ids = async () => (await app['cluster.overview']({})).brokers.map(({ id }) => id);

  await apply({ brokers: 1 });
  expect(await ids()).toEqual([0]);
  await apply({ brokers: 2 });
  await app['brokers.add']({});
  await expect(apply({ brokerSettings: 'default.replication.factor=4' })).rejects.toMatchObject({
    field: 'brokerSettings',
  });

  expect(await ids()).toEqual([0, 1, 2]);
  expect(await app['settings.ofFolder']({ dataFolder: join(home, 'data') })).toBe('');

  await apply({ brokerSettings: 'default.replication.factor=3' });
  await expect(app['brokers.remove']({ broker: 2 })).rejects.toThrow(/server\.properties, line 1: /);
});

test('commands find the folder that was chosen in the app', async () => {
  const { home, apply } = await launch();
  await apply({ dataFolder: join(home, 'elsewhere'), brokers: 1 });

  const command = run(home, 'cli.js', 'broker', 'add');

  expect(await command.exited).toBe(0);
  expect(command.output()).toContain('Broker 1 is up');
});

test('a settings file that was spoilt in an editor is kept aside, not written over', async () => {
  const { home, app } = await launch();
  const spoilt = '{"dataFolder": "D:\\kafka",}';
  writeFileSync(join(home, 'settings.json'), spoilt);

  await app['settings.setTheme']({ theme: 'dark' });

  expect(readFileSync(join(home, 'settings.json.damaged'), 'utf8')).toBe(spoilt);
});

test("a folder's broker settings stay with it, through a reset and a visit to another folder", async () => {
  const { home, app, apply } = await launch();
  const partitionsOf = async (name: string) => {
    await run(home, 'cli.js', 'topic', 'create', name).exited;
    const command = run(home, 'cli.js', 'topic', 'describe', name, '--json');
    await command.exited;
    return (JSON.parse(command.output()) as { partitionCount: number }).partitionCount;
  };
  await apply({ brokers: 1, brokerSettings: 'num.partitions: 4' });
  await app['snapshots.save']({ name: 'before', replace: false });
  await app['cluster.reset']({ keepTopics: false });
  await app['snapshots.restore']({ name: 'before' });

  await apply({ brokers: 1, dataFolder: join(home, 'other') });
  expect(await partitionsOf('there')).toBe(1);
  await apply({});
  expect(await partitionsOf('here')).toBe(4);
});

test.each([
  ['{"port":0,}', 'is not a JSON object'],
  ['{"port":0,"dataFolder":7}', 'needs a string for "dataFolder"'],
  ['{"port":0,"formatVersion":2}', 'has format 2'],
])('the window and the commands are told of %s, until it is mended', async (text, cause) => {
  const home = scratchFolder();
  writeFileSync(join(home, 'settings.json'), text);
  const app = await connectToApp(await run(home, 'browser.js').waitFor(/http:\S+(?=\s)/));
  expect(await app['cluster.start']({})).toMatchObject({
    error: { message: expect.stringContaining(cause) },
  });
  const command = run(home, 'cli.js', 'reset');
  expect([await command.exited, command.output()]).toEqual([2, expect.stringContaining(cause)]);

  writeFileSync(join(home, 'settings.json'), '{"port":0}');
  expect(await app['cluster.start']({})).toMatchObject({ state: 'running' });
});

test('settings that cannot be read are not taken for none', () => {
  const home = scratchFolder();
  vi.stubEnv('CORDWOOD_HOME', home);
  mkdirSync(join(home, 'settings.json'));

  expect(() => dataFolderOf(undefined)).toThrow(/settings\.json cannot be read/);
});
