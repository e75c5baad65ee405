import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { batchAt, flip, named, writeFiles } from '../inspect/stored-logs.ts';
import { createTopic, produce } from '../support/kafka-calls.ts';
import { keyedBatch } from '../support/keyed.ts';
import { runCli } from '../support/run-cli.ts';
import { scratchFolder, WORKED_EXAMPLE } from '../support/scratch.ts';
import { CLI } from '../support/serve.ts';
import { testCluster } from '../support/test-cluster.ts';

function damagedCopy() {
  const root = scratchFolder();
  const logs = join(root, 'my logs');
  fs.cpSync(WORKED_EXAMPLE, join(logs, 'first-0'), { recursive: true });
  flip(join(logs, 'first-0', named(0)), 49_180);
  return { root, logs };
}

/** A few megabytes that decompress to 160 GB. */
function slowPartition(folder: string) {
  const batch = batchAt(0, 1, { compression: 'zstd', value: 'x'.repeat(8_000_000) });
  const log = Buffer.concat(Array<Buffer>(20_000).fill(batch));
  for (let offset = 0; offset < 20_000; offset++) log.writeBigInt64BE(BigInt(offset), offset * batch.length);
  return writeFiles(folder, { [named(0)]: log });
}

test('damage is found, shown against a healthy replica, and rescued', async () => {
  const { root, logs } = damagedCopy();
  const json = await runCli('verify', logs, '--json');
  expect([json.code, json.stderr]).toEqual([1, '']);
  expect(JSON.parse(json.stdout).findings).toMatchObject([
    {
      severity: 'error',
      file: `first-0/${named(0)}`,
      position: 49_111,
      offsets: { first: 2483, last: 2487 },
    },
  ]);

  const compared = await runCli('compare', WORKED_EXAMPLE, join(logs, 'first-0'));
  expect([compared.code, compared.stdout]).toEqual([
    1,
    expect.stringContaining('Offsets 2483 to 2487 cannot be read'),
  ]);

  const out = join(root, 'new/rescued');
  const rescued = await runCli('rescue', logs, '--out', out);
  expect([rescued.code, rescued.stdout]).toEqual([1, expect.stringContaining('Lost: offsets 2483 to 2487')]);
  const again = await runCli('verify', out);
  expect([again.code, again.stdout]).toEqual([
    0,
    expect.stringContaining(
      '0 errors, 0 warnings and 1 note in 1 partition, 2 segments and 5,995 readable records.',
    ),
  ]);
  expect(await runCli('rescue', logs, '--out', out)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('already exists'),
  });
});

test('a folder without Kafka files says what was expected', async () => {
  expect(await runCli('verify', scratchFolder())).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('Expected a segment'),
  });
});

test.skipIf(process.platform === 'win32')("a file's name cannot drive the terminal", async () => {
  const folder = writeFiles(scratchFolder(), { [named(0)]: '', 'a\u001b[2J\nb': '' });
  expect((await runCli('verify', folder)).stdout).toContain('a\\u001b[2J\\u000ab');
});

test.skipIf(process.platform === 'win32')('an interrupted rescue leaves nothing', async () => {
  const root = scratchFolder();
  const child = spawn(process.execPath, [
    CLI,
    'rescue',
    slowPartition(join(root, 't-0')),
    '--out',
    join(root, 'out'),
  ]);
  const exited = once(child, 'exit');
  await vi
    .waitFor(() => expect(fs.readdirSync(root)).toHaveLength(2), { timeout: 30_000, interval: 5 })
    .finally(() => child.kill('SIGINT'));
  expect(await exited).toEqual([130, null]);
  expect(fs.readdirSync(root)).toEqual(['t-0']);
});

test("Cordwood's own compacted replicas have only notes, running and stopped", async () => {
  const { client, control, dataFolder, close } = await testCluster({
    brokers: 3,
    settings: { 'log.index.interval.bytes': '128' },
  });
  await createTopic(client, { name: 't' }, { 'cleanup.policy': 'compact', 'segment.bytes': '1024' });
  for (let at = 0; at < 80; at++) {
    await produce(client, 't', keyedBatch([`a=${at}`, at % 7 ? `b${at % 5}=x` : `c${at}`]).bytes);
    if (at === 60) await control.cleanUp({ action: 'compact', topic: 't', rollFirst: true });
  }
  for (const settle of [async () => {}, close]) {
    await settle();
    for (const command of ['verify', 'compare']) {
      const { findings } = JSON.parse((await runCli(command, dataFolder, '--json')).stdout) as {
        findings: { severity: string }[];
      };
      expect(findings.filter(({ severity }) => severity !== 'note')).toEqual([]);
    }
  }
});
