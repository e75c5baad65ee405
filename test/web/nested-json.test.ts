/** JSON far deeper than any stack, at each place where JSON comes in. */
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { readClaim } from '../../src/main/cluster/lock.ts';
import { connectToApp } from '../support/app-socket.ts';
import { batchOf } from '../support/batches.ts';
import { createTopic, produce } from '../support/kafka-calls.ts';
import { scratchFolder } from '../support/scratch.ts';
import { serve, type Served } from '../support/serve.ts';
import { WireClient } from '../support/wire-client.ts';

const DEPTH = 50_000;
const DEEP = `${'{"a":['.repeat(DEPTH)}7${']}'.repeat(DEPTH)}`;
/** The transports' format is flat, and nests by reference. */
const DEEP_MESSAGE = `[${Array.from({ length: DEPTH }, (_, index) => `[${index + 1}]`).join()},7]`;
const EXPORTED = '{"type":"record","offset":0,"key":null,"value":""';
const selection = { topics: ['deep'], isolation: 'committed' as const, filter: 'value.a[0].a[*] contains 7' };

let served: Served;
let app: Awaited<ReturnType<typeof connectToApp>>;
let client: WireClient;

beforeAll(async () => {
  served = await serve({ args: ['--brokers', '1', '--ui', '0'] });
  app = await connectToApp(served.ui!);
  client = await WireClient.connect(served.brokers[0]!.port);
  for (const name of ['deep', 'other']) await createTopic(client, { name });
  await produce(client, 'deep', batchOf([DEEP]).bytes);
});
afterAll(() => served.stop());
afterEach(async () => {
  expect((await produce(client, 'other', batchOf(['.']).bytes)).errorCode).toBe(0);
  expect((await app['cluster.status']({})).state).toBe('running');
  expect(served.stderr()).not.toContain('    at ');
});

function ended(id: string) {
  return vi.waitUntil(async () => {
    const job = await app['jobs.state']({ id });
    return job.state !== 'running' && job;
  }, 30_000);
}

function fileOf(name: string, text: string) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, text);
  return path;
}

test('a value is listed, laid out and offered for editing', async () => {
  const id = { topic: 'deep', partition: 0, offset: 0n };
  const listing = { topic: 'deep', isolation: 'committed' as const, columns: ['value.a[0]'], limit: 1 };
  const page = await app['records.page']({ ...listing, direction: 'newer', start: { at: 'oldest' } });
  const { checksum } = (await app['record.content'](id)).address;

  expect(page.rows).toHaveLength(1);
  expect(await app['record.lineCount']({ ...id, checksum, part: 'value', columns: 80 })).toBeGreaterThan(
    DEPTH,
  );
  expect(await app['resend.record'](id)).toMatchObject({ value: { sizeBytes: DEEP.length } });
});

test.each(['jsonl', 'csv'] as const)('a value is found, exported as %s and read back', async (format) => {
  const path = join(scratchFolder(), `out.${format}`);
  const done = { state: 'done', report: { records: 1 } };

  expect(await ended(await app['export.start']({ selection, format, path, replace: false }))).toMatchObject(
    done,
  );
  expect(readFileSync(path).length).toBeGreaterThan(DEEP.length);
  expect(await app['import.preview']({ topic: 'other', path })).toMatchObject({
    records: [{}],
    problem: null,
  });
});

test.each([
  ['lines.jsonl', DEEP, null],
  ['array.json', `[${DEEP}]`, null],
  ...['headers', 'type', 'partition', 'timestamp'].map(
    (field) =>
      [`${field}.jsonl`, `${EXPORTED}}\n${EXPORTED},"${field}":[${DEEP}]}`, { kind: 'invalid' }] as const,
  ),
])('%s is imported, or its line is named', async (name, text, problem) => {
  const preview = await app['import.preview']({ topic: 'other', path: fileOf(name, text) });
  expect(preview).toMatchObject({ problem });
});

test('a schema is refused', async () => {
  const path = fileOf('deep.avsc', DEEP);
  await expect(app['decoding.schemaFile']({ path })).rejects.toThrow('nested too deeply');
});

test.each([DEEP, DEEP_MESSAGE])('a message closes its own WebSocket or control socket (%#)', async (text) => {
  const page = new WebSocket(new URL('socket', served.ui!.replace('http', 'ws')));
  await once(page, 'open');
  page.send(text);
  expect((await once(page, 'close'))[0]).toBe(1007);

  const claim = readClaim(served.data)!;
  const control = connect(claim.socket);
  control.write(`${claim.secret}\n${text}\n`);
  expect(await control.toArray()).toEqual([]);
});

test("a snapshot's manifest is refused", async () => {
  mkdirSync(join(served.data, 'snapshots/deep'), { recursive: true });
  writeFileSync(join(served.data, 'snapshots/deep/snapshot.json'), DEEP);
  await expect(app['snapshots.restore']({ name: 'deep' })).rejects.toMatchObject({ kind: 'damaged' });
});

test("a data folder's own file is refused", async () => {
  const data = join(fileOf('cluster.json', `{"formatVersion":${DEEP}}`), '..');
  await expect(serve({ data })).rejects.toThrow(/exited with 2: [^]*cluster\.json/);
});

test('saved settings are passed over', async () => {
  const fields = ['theme', 'recentPaths', 'decoding', 'connections', 'window'].map(
    (name) => `"${name}":${DEEP}`,
  );
  const home = join(fileOf('settings.json', `{${fields.join()}}`), '..');
  const other = await serve({ home, args: ['--brokers', '1', '--ui', '0'] });
  const otherApp = await connectToApp(other.ui!);

  expect(await otherApp['sources.list']({})).toMatchObject({ paths: [], connections: [] });
  await otherApp['settings.setTheme']({ theme: 'dark' });
  expect(await other.stop()).toBe(0);
});
