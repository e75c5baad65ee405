import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DeleteRecordsApi } from '../../src/main/protocol/generated/delete-records.ts';
import { create, localEnd, valuesOf, write } from '../browse/copy/ends.ts';
import { PRODUCT_ENV } from '../support/product-env.ts';
import { runCli } from '../support/run-cli.ts';
import { CLI } from '../support/serve.ts';

const COUNT = 100;

async function open(count = COUNT) {
  const [local, other] = [await localEnd(), await localEnd()];
  const data = ['--data', local.dataFolder];
  const address = other.cluster.address.bootstrap;
  const arrived = async () => Number((await other.records.extents('orders'))[0]!.logEndOffset);

  /** A change of codec starts a batch, so with latency the push is far from its end when the signal comes. */
  async function pushUntil(signal: NodeJS.Signals, args: string[], before = 0) {
    await other.control.setLatency(0, 100);
    const child = spawn(process.execPath, [CLI, 'copy', ...args, '--to', address, ...data], {
      env: PRODUCT_ENV,
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const ended = Promise.all([text(child.stderr), once(child, 'close')]);
    await vi.waitFor(async () => expect(await arrived()).toBeGreaterThan(before + 1), 30_000);
    child.kill(signal);
    const [stderr] = await ended;
    await other.control.setLatency(0, 0);
    return { code: child.exitCode, stderr };
  }

  await create(local, 'orders');
  for (let at = 0; at < count; at++) {
    await write(local, ['orders', 0], [`${at}`], { compression: at % 2 ? 'lz4' : 'none' });
  }
  const copies = join(local.dataFolder, 'copies');
  const cordwoodCopy = (...args: string[]) => runCli('copy', ...args, ...data);
  return { local, other, address, copies, arrived, pushUntil, cordwoodCopy };
}

// Windows has no SIGINT to send.
test.skipIf(process.platform === 'win32')(
  'a copy that is stopped, and then killed, says where it is and resumes without duplicates',
  async () => {
    const { local, other, address, copies, arrived, pushUntil, cordwoodCopy } = await open();
    const stopped = await pushUntil('SIGINT', ['orders']);
    const [id] = readdirSync(copies) as [string];
    const count = await arrived();
    expect(stopped.code).toBe(130);
    expect(stopped.stderr).toContain(`orders-0  ${count} of ${COUNT}  next offset ${count}\n`);
    expect(stopped.stderr).toContain(`To go on: cordwood copy --resume ${id} --to ${address} --data `);

    expect(JSON.parse((await cordwoodCopy('--list', '--json')).stdout)).toMatchObject({
      copies: [{ id, status: { topics: [{ partitions: [{ nextOffset: count }] }] } }],
    });

    await pushUntil('SIGKILL', ['--resume', id], count);
    expect((await cordwoodCopy('--list')).stdout).toContain(
      `Copy ${id} of orders to ${address} stopped after`,
    );
    expect(await cordwoodCopy('orders', '--to', address)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`Copy ${id} into orders is unfinished`),
    });
    const resumed = await cordwoodCopy('--resume', id, '--to', address, '--json');
    expect([resumed.code, JSON.parse(resumed.stdout)]).toMatchObject([
      0,
      { isVerified: true, topics: [{ partitions: [{ planned: COUNT, copied: COUNT, found: COUNT }] }] },
    ]);
    expect(await valuesOf(other, 'orders')).toEqual(await valuesOf(local, 'orders'));
    expect(readdirSync(copies)).toEqual([]);
  },
);

test('a copy whose counts differ fails, and stays listed until it is discarded', async () => {
  const { other, address, copies, pushUntil, cordwoodCopy } = await open();
  await pushUntil('SIGKILL', ['orders']);
  const [id] = readdirSync(copies) as [string];
  const topics = [{ name: 'orders', partitions: [{ partitionIndex: 0, offset: 1n }] }];
  await other.client.request(DeleteRecordsApi, 2, { topics, timeoutMs: 20_000 });
  const verdict = `The counts differ: copied ${COUNT} of ${COUNT} records, and found ${COUNT - 1} in the target.`;
  const told = { stdout: expect.stringContaining(verdict) };
  expect(await cordwoodCopy('--resume', id, '--to', address)).toMatchObject({ code: 1, ...told });
  expect(await cordwoodCopy('--list')).toMatchObject(told);
  expect(await cordwoodCopy('--discard', id)).toMatchObject({ code: 0 });
  expect(readdirSync(copies)).toEqual([]);
});

test('two copies into one topic that start together do not both write', async () => {
  const { local, other, address, copies, cordwoodCopy } = await open(9);
  await create(local, 'refunds');
  await create(other, 'orders');
  await other.control.setLatency(0, 100);
  const outcomes = await Promise.all(
    [['orders'], ['orders', 'refunds']].map((topics) => cordwoodCopy(...topics, '--to', address)),
  );

  const done = outcomes.filter(({ code }) => code === 0).length;
  expect(done).toBeLessThan(2);
  expect((await valuesOf(other, 'orders')).flat()).toHaveLength(9 * done);
  expect(readdirSync(copies)).toEqual([]);
});

test('a dry run writes nothing, and bad input and bad journals are explained', async () => {
  const { other, address, copies, cordwoodCopy } = await open(9);
  const journals = { aaaaaaaaaaaa: '{"version":1,', bbbbbbbbbbbb: '{"version":3}' };
  for (const [id, content] of Object.entries(journals)) {
    mkdirSync(join(copies, id), { recursive: true });
    writeFileSync(join(copies, id, 'journal.json'), content);
  }
  const cases: [string[], number, string | RegExp][] = [
    [['orders', '--to', address, '--last', '7', '--dry-run'], 0, 'orders: 7 records, into a new topic'],
    [['orders'], 2, 'Name the other cluster'],
    [['orders', '--from', address, '--since', 'teatime'], 2, '--since'],
    [['--discard', '../copies'], 1, 'There is no unfinished copy'],
    [['--list'], 0, /aaaa: .* is damaged.*\n.*bbbb: .* by a newer Cordwood/],
  ];
  for (const [args, code, words] of cases) {
    const outcome = await cordwoodCopy(...args);
    expect([outcome.code, outcome.stdout + outcome.stderr]).toEqual([code, expect.stringMatching(words)]);
  }
  expect((await other.control.overview()).topics).toEqual([]);
});
