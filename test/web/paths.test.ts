/** Every call that takes the name of something in a folder, given names that lead out of it. */
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type CallName, calls } from '../../src/shared/api/calls.ts';
import { connectToApp } from '../support/app-socket.ts';
import { fingerprint, scratchFolder, WORKED_EXAMPLE } from '../support/scratch.ts';
import { serve, type Served } from '../support/serve.ts';

const SEGMENT = '00000000000000000000.log';
const SOUND = {
  topic: 'first',
  partition: 0,
  broker: 0,
  folder: 'first-0',
  file: SEGMENT,
  segment: 0n,
  start: 0,
  limit: 9,
  length: 9,
  position: 0,
  before: 1,
  after: 1,
  batchPosition: 0,
  byte: 0,
  target: { by: 'offset', offset: 0n },
};

let served: Served;
let app: Awaited<ReturnType<typeof connectToApp>>;

beforeAll(async () => {
  served = await serve({ args: ['--brokers', '1', '--ui', '0', '--topic', 'first'] });
  app = await connectToApp(served.ui!);
});
afterAll(() => served.stop());

/** Beside the opened folder lies another that could be read as well. */
async function openOneOfTwo() {
  const root = scratchFolder();
  for (const name of ['opened', 'private']) {
    cpSync(WORKED_EXAMPLE, join(root, name, 'first-0'), { recursive: true });
  }
  return { root, id: await app['sources.open']({ path: join(root, 'opened') }) };
}

const taking = (field: string) =>
  (Object.keys(calls) as CallName[]).filter(
    (name) => /^(files|folder)\./.test(name) && field in calls[name].schema.shape,
  );

function ask(name: CallName, changes: object, source: string | null) {
  const fields = Object.entries({ ...SOUND, ...changes }).filter(
    ([field]) => field in calls[name].schema.shape,
  );
  return app[name](Object.fromEntries(fields) as never, source).then(
    () => 'answered',
    (error: { kind: string }) => error.kind,
  );
}

test('no folder outside the opened one can be named', async () => {
  const { root, id } = await openOneOfTwo();
  symlinkSync(root, join(root, 'opened/first-0/up'));
  const ways = [
    join('..', 'private', 'first-0'),
    join(root, 'private/first-0'),
    'first-0/up/private/first-0',
  ];

  expect(await ask('files.bytes', {}, id)).toBe('answered');
  for (const folder of ways) {
    for (const name of taking('folder')) {
      expect(await ask(name, { folder }, id), `${name} ${folder}`).toBe('not-found');
    }
    const rescue = app['health.rescue']({ folder, out: join(root, 'out') }, id);
    await expect(rescue, folder).rejects.toThrow('is not in the opened path');
  }
});

test('a partition that is linked in from another disk can be rescued', async () => {
  const { root, id } = await openOneOfTwo();
  symlinkSync(join(root, 'private/first-0'), join(root, 'opened/first-1'));
  await app['folder.refresh']({}, id);

  await app['health.rescue']({ folder: 'first-1', out: join(root, 'out') }, id);

  await expect
    .poll(() => app['health.rescued']({}, id), { timeout: 30_000 })
    .toMatchObject({ state: 'done' });
});

test('no file outside a folder can be named, in an opened path or in the cluster', async () => {
  const { root, id } = await openOneOfTwo();
  const secret = join(root, 'private/first-0', SEGMENT);
  const places = [
    { source: id, changes: {}, path: join(root, 'opened/first-0') },
    { source: null, changes: { folder: undefined }, path: join(served.data, 'broker-0/first-0') },
  ];

  for (const { source, changes, path } of places) {
    symlinkSync(secret, join(path, 'link.log'));
    symlinkSync(join(secret, '..'), join(path, 'linked'));
    expect(await ask('files.bytes', changes, source)).toBe('answered');
    for (const file of [
      secret,
      `../../private/first-0/${SEGMENT}`,
      '../meta.properties',
      'link.log',
      `linked/${SEGMENT}`,
      'a\0b',
      'missing',
      '..',
    ]) {
      for (const name of taking('file')) {
        expect(await ask(name, { ...changes, file }, source), `${name} ${file} ${source}`).toMatch(
          /not-found|refused/,
        );
      }
    }
  }
});

test('nothing is written into an opened folder, even by way of a link', async () => {
  const { root, id } = await openOneOfTwo();
  symlinkSync(join(root, 'opened'), join(root, 'link'));
  const before = fingerprint(join(root, 'opened'));
  const selection = { topics: ['first'], isolation: 'committed' as const };

  for (const out of [join(root, 'private/../opened/new'), join(root, 'link/new')]) {
    await expect(app['health.rescue']({ folder: 'first-0', out }, id)).rejects.toThrow('only read');
    const exported = app['export.start']({ selection, format: 'csv', path: out, replace: true }, id);
    await expect(exported).rejects.toThrow('only read');
  }
  expect(fingerprint(join(root, 'opened'))).toEqual(before);
});

test("a snapshot's or a topic's name is no path", async () => {
  mkdirSync(join(served.data, 'kept'));
  writeFileSync(join(served.data, 'kept/snapshot.json'), '{}');
  const before = readdirSync(served.data);

  for (const name of ['../kept', '../new', '..', '.', '..\\kept']) {
    const refusal = { kind: expect.stringMatching(/invalid|not-found/) };
    await expect(app['snapshots.save']({ name, replace: true })).rejects.toMatchObject(refusal);
    await expect(app['snapshots.restore']({ name })).rejects.toMatchObject(refusal);
    await expect(app['snapshots.delete']({ name })).rejects.toMatchObject(refusal);
    await expect(app['topics.create']({ name, partitions: 1, configs: {} })).rejects.toMatchObject(refusal);
  }
  expect([readdirSync(served.data), existsSync(join(served.data, 'kept/snapshot.json'))]).toEqual([
    before,
    true,
  ]);
});
