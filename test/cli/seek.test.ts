import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { buildBatch } from '../../src/main/format/build-batch.ts';
import { assignOffsets } from '../../src/main/format/record-batch.ts';
import { splitBatches } from '../support/batches.ts';
import { brokerSettings } from '../support/mixed-log.ts';
import { runCli } from '../support/run-cli.ts';
import { fingerprint, scratchFolder, WORKED_EXAMPLE } from '../support/scratch.ts';

async function seek(folder: string, ...args: string[]) {
  const { code, stdout } = await runCli('seek', folder, ...args, '--json');
  return { code, ...(JSON.parse(stdout) as object) };
}

function copyOfExample() {
  const folder = join(scratchFolder(), 'a copy 副本');
  fs.cpSync(WORKED_EXAMPLE, folder, { recursive: true });
  return folder;
}

test('offset 2490 of the worked example is found through entry [2487, 49111], and nothing is written', async () => {
  const folder = copyOfExample();
  const before = fingerprint(folder);
  expect(await seek(folder, '--offset', '2490')).toMatchObject({
    code: 0,
    segment: 0,
    indexEntry: { offset: 2487, position: 49111 },
    batchesScanned: 3,
    record: { offset: 2490, timestamp: 1700002490000, key: null, value: 'msg-2490', headers: [] },
  });
  expect((await runCli('seek', folder, '--offset', '2490')).stdout).toMatch(
    /1\. Pick the segment\n.*00000000000000000000\.log[^]*offset 2487 -> position 49111[^]*3 batches read[^]*"msg-2490"/,
  );
  expect(fingerprint(folder)).toEqual(before);
});

test.each([
  [['--offset', '5376'], { segment: 0, record: { value: 'msg-5376' } }],
  [['--offset', '5377'], { segment: 5377, indexEntry: null, record: { value: 'msg-5377' } }],
  [['--time', '1700002489001'], { timeIndexEntry: { offset: 2487 }, record: { offset: 2490 } }],
  [['--time', '2023-11-14T23:54:50+01:00'], { record: { offset: 2490 } }],
  [['--time', '0'], { indexEntry: null, record: { offset: 0 } }],
  [
    ['--offset', '6000'],
    { code: 1, record: null, reason: expect.stringContaining('The last offset is 5999') },
  ],
  [
    ['--time', '2030-01-01'],
    { code: 1, record: null, reason: expect.stringContaining('2023-11-14T23:53:19.000Z') },
  ],
])('seek %j', async (args, expected) => {
  expect(await seek(WORKED_EXAMPLE, ...args)).toMatchObject({ code: 0, ...expected });
});

test("a running Kafka's preallocated indexes and half-written batch are no obstacle", async () => {
  const folder = copyOfExample();
  const active = join(folder, '00000000000000005377');
  fs.truncateSync(`${active}.index`, 10_485_760);
  fs.truncateSync(`${active}.timeindex`, 10_485_756);
  fs.truncateSync(`${active}.log`, 12_600);
  expect(await seek(folder, '--offset', '5990')).toMatchObject({
    indexEntry: expect.any(Object),
    record: { offset: 5990 },
  });
  expect(await seek(folder, '--time', '1700005990000')).toMatchObject({ record: { offset: 5990 } });
  expect(await seek(folder, '--offset', '5999')).toMatchObject({
    code: 1,
    reason: expect.stringContaining('5992'),
  });
});

test('without indexes the scan starts at byte 0, and without the first segment the log starts later', async () => {
  const folder = copyOfExample();
  for (const name of fs.readdirSync(folder)) if (!name.endsWith('5377.log')) fs.rmSync(join(folder, name));
  expect(await seek(folder, '--time', '1700005990000')).toMatchObject({
    indexEntry: null,
    record: { offset: 5990 },
  });
  expect(await seek(folder, '--offset', '2490')).toMatchObject({
    code: 1,
    reason: expect.stringContaining('begins at 5377'),
  });
});

test('a record in a damaged batch is not passed off as sound', async () => {
  const folder = copyOfExample();
  const file = join(folder, '00000000000000000000.log');
  fs.writeFileSync(file, fs.readFileSync(file).fill('7', 49_416, 49_417));
  expect(await runCli('seek', folder, '--offset', '2490')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      /3\. Scan the log[^"]*Offset 2490 cannot be read.*At byte 49343, .*checksum[^"]*$/,
    ),
  });
  expect(await seek(file, '--position', '49400')).toMatchObject({
    code: 1,
    batch: { position: 49_343, damage: { from: 2490, until: 2495 } },
    record: null,
  });
  expect(await seek(folder, '--offset', '2495')).toMatchObject({ code: 0, record: { value: 'msg-2495' } });
});

test.each([
  ['00000000000000000000.log', '49416', { field: { name: 'value' }, record: { offset: 2490 } }],
  ['00000000000000000000.log', '0xc0cf', { field: { name: 'magic' }, batch: { position: 49_343 } }],
  ['00000000000000000000.log', '107718', { code: 1, batch: null }],
  [
    '.',
    'Found invalid messages in log segment /var/kafka/first-0/00000000000000005377.log at byte offset 0: Record is corrupt',
    { file: '00000000000000005377.log', record: { offset: 5377 } },
  ],
])('seek %s --position %s', async (file, position, expected) => {
  expect(await seek(join(WORKED_EXAMPLE, file), '--position', position)).toMatchObject({
    code: 0,
    ...expected,
  });
});

test('a renamed file of metadata is sought by itself, and keeps its secrets until asked', async () => {
  const file = join(scratchFolder(), 'from prod');
  fs.writeFileSync(file, brokerSettings(70, { 'ssl.key.password': 'hunter2' }));
  expect(await seek(file, '--offset', '70')).toMatchObject({ record: { value: { hidden: true } } });
  expect((await runCli('seek', file, '--position', '0')).stdout).toMatch(
    /Config 1 ssl.key.password[^]*value +hidden/,
  );
  expect((await runCli('seek', file, '--offset', '70', '--show-secrets')).stdout).toContain('hunter2');
});

test.each([
  ['a later batch', 53_652],
  ['the middle of a batch', 49_120],
])('an index entry that points to %s is not trusted', async (_place, position) => {
  const folder = copyOfExample();
  const file = join(folder, '00000000000000000000.index');
  const bytes = fs.readFileSync(file);
  bytes.writeInt32BE(position, bytes.indexOf(Buffer.from('000009b70000bfd7', 'hex')) + 4);
  fs.writeFileSync(file, bytes);
  expect(await seek(folder, '--offset', '2490')).toMatchObject({
    indexEntry: null,
    record: { value: 'msg-2490' },
  });
  expect((await runCli('seek', folder, '--offset', '2490')).stdout).toContain(
    `position ${position} does not match the log`,
  );
});

test.each([
  ['00000000000000005377.log', ['--offset', '2490'], ['--offset', '5999']],
  ['00000000000000000000.log', ['--time', '1700005990000'], ['--offset', '5376']],
])('damage at the end of %s stops only the lookups that reach it', async (name, elsewhere, there) => {
  const folder = copyOfExample();
  const bytes = fs.readFileSync(join(folder, name));
  splitBatches(bytes).at(-1)!.bytes[16] = 9;
  fs.writeFileSync(join(folder, name), bytes);
  expect(await seek(folder, ...elsewhere)).toMatchObject({ code: 0, reason: null });
  expect(await runCli('seek', folder, ...there)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('the magic is 9'),
  });
});

test('64-bit offsets and binary payloads print exactly, and control characters never reach a terminal', async () => {
  const folder = scratchFolder();
  const offset = 2n ** 53n + 1n;
  const batch = buildBatch([
    {
      timestamp: 5n,
      key: Buffer.from('\x1b[2J'),
      value: Buffer.of(0xff, 0),
      headers: [{ key: 'h', value: null }],
    },
  ]);
  assignOffsets(batch, offset, 0);
  fs.writeFileSync(join(folder, `${String(offset).padStart(20, '0')}.log`), batch.bytes);
  expect((await runCli('seek', folder, '--offset', `${offset}`, '--json')).stdout).toContain(
    '"record":{"offset":9007199254740993,"timestamp":5,"key":"\\u001b[2J","value":{"base64":"/wA="},"headers":[{"key":"h","value":null}]}',
  );
  expect((await runCli('seek', folder, '--offset', `${offset}`)).stdout).toContain(
    'key        "\\u001b[2J"\nvalue      hex ff00',
  );
});

test.each([
  [[WORKED_EXAMPLE], 'with --offset N or --time T'],
  [[WORKED_EXAMPLE, '--offset', '-1'], 'is not an offset'],
  [[WORKED_EXAMPLE, '--position', 'here'], 'is not a position'],
  [[WORKED_EXAMPLE, '--position', '5'], "Give that segment's file"],
  [[WORKED_EXAMPLE, '--time', 'noon'], 'is not a time'],
  [[WORKED_EXAMPLE, '--offset', '1', '--time', '1'], 'cannot be used with'],
  [[join(WORKED_EXAMPLE, 'nowhere'), '--offset', '1'], 'does not exist'],
  [[dirname(WORKED_EXAMPLE), '--offset', '1'], `such as ${WORKED_EXAMPLE}`],
])('bad usage exits with 2 and names the cause (%#)', async (args, cause) => {
  expect(await runCli('seek', ...args)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
});
