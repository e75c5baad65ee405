import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildBatch } from '../../src/main/format/build-batch.ts';
import { offsetRecord } from '../../src/main/groups/records.ts';
import { batchOf } from '../support/batches.ts';
import { ofType, parseLines, writeSegment } from '../support/dumps.ts';
import { PRODUCT_ENV } from '../support/product-env.ts';
import { runCli } from '../support/run-cli.ts';
import { fingerprint, scratchFolder, WORKED_EXAMPLE } from '../support/scratch.ts';
import { CLI } from '../support/serve.ts';

test('prints a range as JSON, and leaves the folder as it was', async () => {
  const before = fingerprint(WORKED_EXAMPLE);
  const { code, stdout } = await runCli(
    'dump',
    WORKED_EXAMPLE,
    '--json',
    '--from-offset',
    '2,490',
    '--to-time',
    '2023-11-14T22:54:51Z',
  );
  const lines = parseLines(stdout);
  expect(ofType(lines, 'record')).toMatchObject([
    {
      offset: 2490,
      timestamp: 1700002490000,
      key: null,
      value: 'msg-2490',
      headers: [],
      topic: 'first',
      partition: 0,
    },
    { offset: 2491 },
  ]);
  expect(lines.at(-1)).toMatchObject({ type: 'summary', records: 2, problems: 0 });
  expect(code).toBe(0);
  expect(fingerprint(WORKED_EXAMPLE)).toEqual(before);
});

test("exits with 1 on damage, also under kafka-dump-log's flags", async () => {
  const segment = writeSegment(join(scratchFolder(), 'моя папка'), 0n, [batchOf(['a']), batchOf(['b'])]);
  segment.damage(0);
  const { code, stdout } = await runCli('dump', segment.path, '--print-data-log', '--skip-record-metadata');
  expect(stdout).toMatch(
    /^! 69 bytes at position 0 are damaged: .*\n! .* offsets 0 to 0 .*\n\| payload: b\n$/,
  );
  expect(code).toBe(1);
});

test("a group's lag is given in offsets and in readable records, where its log is at hand", async () => {
  const root = scratchFolder();
  const commit = (topic: string) =>
    buildBatch([
      {
        ...offsetRecord.encode({ group: 'g', topic, partition: 0 }, { offset: 1n }),
        timestamp: 1n,
        headers: [],
      },
    ]);
  writeSegment(join(root, '__consumer_offsets-3'), 0n, [commit('absent'), commit('orders')]);
  writeSegment(join(root, 'orders-0'), 0n, [batchOf(['a', 'b'])]);
  writeSegment(join(root, 'orders-0'), 9n, [batchOf(['c'])]);
  const { stdout } = await runCli('dump', root, '--groups', '--json');
  expect(ofType(parseLines(stdout), 'committedOffset')).toMatchObject([
    { topic: 'absent', lag: null, readableLag: null },
    { topic: 'orders', lag: 9, readableLag: 2 },
  ]);
});

test.each([
  [[WORKED_EXAMPLE, '--from-offset', '6000'], 1, 'Nothing there matches'],
  [[WORKED_EXAMPLE, '--groups'], 1, 'No group was found'],
  [[WORKED_EXAMPLE, '--from-offset', '2', '--to-offset', '1'], 2, '--from-offset lies after --to-offset'],
  [[WORKED_EXAMPLE, '--batches', '--payloads-only'], 2, 'cannot be used with'],
  [[import.meta.dirname], 2, 'There are no Kafka files'],
])('exits with a reason, case %#', async (args, code, message) => {
  expect(await runCli('dump', ...args)).toMatchObject({ code, stderr: expect.stringContaining(message) });
});

async function dumpToLeavingReader(...nodeOptions: string[]) {
  const options = { env: PRODUCT_ENV, timeout: 45_000 };
  const child = spawn(process.execPath, [...nodeOptions, CLI, 'dump', WORKED_EXAMPLE], options);
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  await once(child.stdout, 'data');
  child.stdout.destroy();
  await once(child, 'close');
  return { code: child.exitCode, stderr };
}

test('ends quietly when its reader leaves', async () => {
  expect(await dumpToLeavingReader()).toEqual({ code: 0, stderr: '' });
});

test("ends while V8's compiler thread is still at work", async () => {
  // Without the precautions of prepareExit and of loading zstd, about one such run in six hangs.
  const runs = Array.from({ length: 12 }, () => dumpToLeavingReader('--concurrent-recompilation-delay=30'));
  expect(await Promise.all(runs)).toEqual(runs.map(() => ({ code: 0, stderr: '' })));
});
