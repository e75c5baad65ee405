import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import type { BrowseContext } from '../../src/main/browse/context.ts';
import { FileSource } from '../../src/main/browse/files/file-source.ts';
import { pageTasks } from '../../src/main/browse/pages/tasks.ts';
import { newestPayload } from '../../src/main/browse/search/newest-payload.ts';
import { buildBatch } from '../../src/main/format/build-batch.ts';
import type { Arguments } from '../../src/shared/api/calls.ts';
import type { RecordRow } from '../../src/shared/api/records/records.ts';
import { batchAt, KRAFT_PROPERTIES, named, writeFiles } from '../inspect/stored-logs.ts';
import { batchOf } from '../support/batches.ts';
import { browseCluster, browseFolder } from '../support/browse.ts';
import { commit, coordinatedCluster, GROUP } from '../support/group-calls.ts';
import { DAMAGED_AT, writeIncidentDirectory } from '../support/incident-directory.ts';
import { keyedBatch } from '../support/keyed.ts';
import { brokerSettings, FIRST_LOG } from '../support/mixed-log.ts';
import { checkProperty } from '../support/property.ts';
import { scratchFolder } from '../support/scratch.ts';
import { testCluster } from '../support/test-cluster.ts';
import { range } from '../support/values.ts';
import { openTransaction } from '../transactions/producer.ts';

type Query = Partial<Arguments<'records.page'>>;

const LISTING = { topic: 't', isolation: 'committed' as const, columns: [], limit: 100 };
const FIRST = { topic: 't', partition: 0 };

const page = (context: BrowseContext, query: Query = {}) =>
  pageTasks.page(context, { ...LISTING, direction: 'newer', start: { at: 'oldest' }, ...query });

/** Every page from one end to the other, oldest record first. */
async function scroll(context: BrowseContext, direction: 'older' | 'newer', query: Query = {}) {
  const isForward = direction === 'newer';
  const rows: RecordRow[] = [];
  let start: Query['start'] = { at: isForward ? 'oldest' : 'newest' };
  for (let hasMore = true; hasMore;) {
    const next = await page(context, { ...query, direction, start });
    if (isForward) rows.push(...next.rows);
    else rows.unshift(...next.rows);
    start = { at: 'cursor', cursor: isForward ? next.after : next.before };
    hasMore = isForward ? next.hasNewer : next.hasOlder;
  }
  return rows;
}

const idOf = ({ partition, offset }: Pick<RecordRow, 'partition' | 'offset'>) => `${partition}@${offset}`;
const offsetsOf = (rows: RecordRow[]) => rows.map(({ offset }) => Number(offset));

test('scrolling either way gives every record once, merged as by always taking the nearest in time', async () => {
  const { control } = await coordinatedCluster({}, { brokers: 1 });
  const write = fc.record({
    partition: fc.nat(2),
    // Few values, so that there are ties and steps back.
    timestamps: fc.array(fc.bigInt(1n, 30n), { minLength: 1, maxLength: 8 }),
    size: fc.constantFrom(1, 100),
    compression: fc.constantFrom('none', 'lz4'),
    outcome: fc.constantFrom('plain', 'plain', 'plain', 'committed', 'aborted'),
  });
  let run = 0;
  await checkProperty(
    fc.asyncProperty(
      fc.array(write, { maxLength: 30, size: 'max' }),
      fc.integer({ min: 1, max: 25 }),
      async (writes, limit) => {
        const topic = `merged-${run++}`;
        const configs = [{ name: 'segment.bytes', value: '1024' }];
        await control.createTopic({ name: topic, partitions: 3, configs });
        const logs = [0, 1, 2].map(
          () => [] as (Pick<RecordRow, 'partition' | 'offset' | 'timestamp'> & { outcome: string })[],
        );
        for (const { partition, timestamps, size, compression, outcome } of writes) {
          const log = logs[partition]!;
          const note = (timestamp: bigint, kind: string) =>
            log.push({ partition, offset: BigInt(log.length), timestamp, outcome: kind });
          const records = timestamps.map((timestamp) => ({
            timestamp,
            key: null,
            value: Buffer.alloc(size, 'v'),
            headers: [],
          }));
          for (const timestamp of timestamps) note(timestamp, outcome);
          if (outcome === 'plain') {
            await control.produce({ topic, partition }, buildBatch(records, { compression }).bytes);
            continue;
          }
          await control.runTransaction(
            { topic, partition },
            { transactionalId: 'x', records, commit: outcome === 'committed' },
          );
          note(0n, 'marker');
        }

        const readable = () =>
          logs.map((log) => log.filter(({ outcome }) => outcome === 'plain' || outcome === 'committed'));
        const merged = (lanes: typeof logs, sign: bigint) => {
          const ids = [];
          while ((lanes = lanes.filter((lane) => lane.length > 0)).length > 0) {
            const nearest = lanes.reduce((a, b) => (sign * b[0]!.timestamp < sign * a[0]!.timestamp ? b : a));
            ids.push(idOf(nearest.shift()!));
          }
          return ids;
        };
        const context = browseCluster(control);
        expect((await scroll(context, 'newer', { topic, limit })).map(idOf)).toEqual(merged(readable(), 1n));
        expect((await scroll(context, 'older', { topic, limit })).map(idOf).toReversed()).toEqual(
          merged(
            readable()
              .map((log) => log.toReversed())
              .toReversed(),
            -1n,
          ),
        );
        const all = await scroll(context, 'older', { topic, limit, partition: 1, isolation: 'everything' });
        expect(all.map(({ outcome }) => outcome)).toEqual(logs[1]!.map(({ outcome }) => outcome));
      },
    ),
    15,
  );
});

test('a page starts at an offset, a time or the position of a group', async () => {
  const cluster = await coordinatedCluster({}, { brokers: 1 });
  for (let at = 0; at < 10; at++) {
    await cluster.control.produce(FIRST, batchOf(['v'], { timestamp: BigInt(1000 * at) }).bytes);
  }
  await commit(await cluster.connectTo(), 4n);
  const context = browseCluster(cluster.control);
  const from = async (start: Query['start'], direction: Query['direction'] = 'newer') =>
    offsetsOf((await page(context, { start, direction, limit: 2 })).rows);

  expect(await from({ at: 'offset', offset: 7n })).toEqual([7, 8]);
  expect(await from({ at: 'offset', offset: 7n }, 'older')).toEqual([5, 6]);
  expect(await from({ at: 'offset', offset: 99n }, 'older')).toEqual([8, 9]);
  expect(await from({ at: 'time', timestamp: 2500n })).toEqual([3, 4]);
  expect(await from({ at: 'time', timestamp: 99_000n })).toEqual([]);
  expect(await from({ at: 'group', group: GROUP })).toEqual([4, 5]);
  await expect(page(context, { partition: 9 })).rejects.toMatchObject({ kind: 'not-found' });
});

test('an open transaction hides what follows it, until it ends', async () => {
  const cluster = await coordinatedCluster({}, { brokers: 1 });
  await cluster.control.produce(FIRST, batchOf(['before']).bytes);
  const producer = await openTransaction(cluster, 0);
  await cluster.control.produce(FIRST, batchOf(['behind']).bytes);
  const context = browseCluster(cluster.control);
  const outcomes = async (isolation: Query['isolation']) =>
    (await page(context, { isolation })).rows.map(({ outcome, marker }) => marker ?? outcome);

  expect(await outcomes('committed')).toEqual(['plain']);
  expect(await outcomes('everything')).toEqual(['plain', 'open', 'held-back']);
  await producer.end(false);
  await expect
    .poll(() => outcomes('everything'))
    .toEqual(['plain', 'aborted', 'plain', `abort marker, producer ${producer.claim.producerId}`]);
  expect(await outcomes('committed')).toEqual(['plain', 'plain']);
});

test('the tail gives the newest records, and counts the offsets that it skips', async () => {
  const { control } = await testCluster({ brokers: 1, topics: [{ name: 't', partitions: 1 }] });
  const context = browseCluster(control);
  let { after } = await page(context);
  const tail = async (count: number) => {
    if (count > 0) await control.produce(FIRST, batchOf(Array<string>(count).fill('v')).bytes);
    const next = await pageTasks.tail(context, { ...LISTING, limit: 3, after });
    ({ after } = next);
    return [offsetsOf(next.rows), next.skippedOffsets];
  };
  expect(await tail(3)).toEqual([[0, 1, 2], 0n]);
  expect(await tail(0)).toEqual([[], 0n]);
  expect(await tail(10)).toEqual([[10, 11, 12], 7n]);
  expect(await tail(1)).toEqual([[13], 0n]);
});

test('a read that compaction overtakes is made again', async () => {
  const { control } = await testCluster({ brokers: 1 });
  const configs = Object.entries({ 'cleanup.policy': 'compact', 'segment.bytes': '1024' });
  await control.createTopic({
    name: 't',
    partitions: 1,
    configs: configs.map(([name, value]) => ({ name, value })),
  });
  for (let at = 0; at < 60; at++) await control.produce(FIRST, keyedBatch([`${at % 3}=${at}`]).bytes);
  const context = browseCluster(control);
  let cleaning: Promise<unknown> | undefined;
  const source = new FileSource({
    ...context.host,
    async replicas(topic, partition) {
      const seen = await context.host.replicas(topic, partition);
      await (cleaning ??= control.cleanUp({ action: 'compact', topic, rollFirst: true }));
      return seen;
    },
  });
  expect(offsetsOf((await page({ ...context, source })).rows)).toEqual([57, 58, 59]);
});

test('an offline partition is read from its files, and says so', async () => {
  const { control } = await testCluster({ brokers: 1, topics: [{ name: 't', partitions: 1 }] });
  await control.produce(FIRST, batchOf(['a', 'b']).bytes);
  await control.applyFault(0, 'crash');
  const { rows, notes } = await page(browseCluster(control));
  expect(offsetsOf(rows)).toEqual([0, 1]);
  expect(notes).toEqual(["t-0 is offline, and is read from broker 0's files."]);
});

test.each(['newer', 'older'] as const)('old formats are read, and damage is named: %s', async (direction) => {
  const context = browseFolder(writeIncidentDirectory(scratchFolder()));
  const rows = await scroll(context, direction, { topic: 'old', limit: 2, isolation: 'everything' });
  expect(rows.map(({ value }) => Buffer.from(value!.text.bytes).toString())).toEqual(
    [...range(0, 15), ...range(18, 39)].map((offset) => `msg-${offset}`),
  );
  const start = { at: direction === 'newer' ? 'oldest' : 'newest' } as const;
  expect((await page(context, { topic: 'old', direction, start })).notes).toContain(
    `old-0 is damaged in ${FIRST_LOG} at byte ${DAMAGED_AT}.`,
  );
});

test('a long log without indexes is read both ways, from the replica with the newest epoch', async () => {
  const log = (count: number, epoch: number) => range(0, count).map((at) => batchAt(10 * at, 10, { epoch }));
  const folder = writeFiles(scratchFolder(), {
    'a/meta.properties': KRAFT_PROPERTIES,
    [`a/t-0/${named(0)}`]: log(90, 1),
    'b/meta.properties': KRAFT_PROPERTIES.replace('node.id=1', 'node.id=2'),
    [`b/t-0/${named(0)}`]: log(80, 2),
  });
  const context = browseFolder(folder);
  expect(offsetsOf(await scroll(context, 'older', { limit: 97 }))).toEqual(range(0, 800));
  expect(offsetsOf(await scroll(context, 'newer', { limit: 97 }))).toEqual(range(0, 800));
});

test('the metadata log is refused under any name, since its records hold secrets', async () => {
  const folder = writeFiles(scratchFolder(), {
    [`t-0/${named(0)}`]: brokerSettings(0, { 'ssl.key.password': 'hunter2' }),
  });
  await expect(page(browseFolder(join(folder, 't-0')))).rejects.toThrow('metadata log');
});

test('a page of large records is cut short, and the next goes on from there', async () => {
  const value = 'x'.repeat(12 * 1024 * 1024);
  const folder = writeFiles(scratchFolder(), {
    [`t-0/${named(0)}`]: range(0, 3).map((at) => batchAt(at, 1, { value, compression: 'lz4' })),
  });
  const context = browseFolder(folder);
  const first = await page(context);
  expect([offsetsOf(first.rows), first.hasNewer]).toEqual([[0, 1], true]);
  expect(first.rows[0]!.value!.text.bytes.buffer.byteLength).toBeLessThan(1024);
  expect(offsetsOf((await page(context, { start: { at: 'cursor', cursor: first.after } })).rows)).toEqual([
    2,
  ]);
});

test('a page gives up on a long run of aborted records, and the pages after it keep the order', async () => {
  const { control } = await coordinatedCluster({}, { brokers: 1 });
  const write = (partition: number, timestamp: bigint) =>
    control.produce({ topic: 't', partition }, batchOf(['v'], { timestamp }).bytes);
  const aborted = [{ timestamp: 1n, key: null, value: Buffer.alloc(40_000), headers: [] }];
  await write(0, 30n);
  for (let run = 0; run < 3; run++) {
    await control.runTransaction(
      { topic: 't', partition: 1 },
      { transactionalId: 'x', records: aborted, commit: false },
    );
  }
  await write(1, 20n);
  await write(2, 10n);
  const context = browseCluster(control);
  const read = context.source.read.bind(context.source);
  // As if each byte were ten thousand.
  context.source.read = (asked) =>
    read(asked).then((chunk) => ({ ...chunk, sizeBytes: chunk.sizeBytes * 10_000 }));

  expect(await page(context)).toMatchObject({ rows: [], hasNewer: true });
  expect((await scroll(context, 'newer')).map(idOf)).toEqual(['2@0', '1@6', '0@0']);
});

test.for(['newer', 'older'] as const)(
  'a chunk is read from its file about once, and stays whole: %s',
  async (direction) => {
    const { control } = await testCluster({ brokers: 1, topics: [{ name: 't' }] });
    const values = Array.from({ length: 300 }, (_, at) => String(at).padEnd(10_000, '.'));
    for (const value of values) await control.produce(FIRST, batchOf([value]).bytes);
    const range = {
      ...FIRST,
      from: 0n,
      until: 300n,
      direction,
      isolation: 'committed',
      maxBytes: 2_000_000,
    } as const;
    const readSync = vi.spyOn(fs, 'readSync');
    const { batches, from, until, sizeBytes } = await browseCluster(control).source.read(range);
    const readBytes = readSync.mock.results.reduce((sum, { value }) => sum + Number(value), 0);
    expect(readBytes / sizeBytes).toBeGreaterThan(1);
    expect(readBytes / sizeBytes).toBeLessThan(1.25);
    const found = batches.flatMap((batch) => batch.records()).map(({ value }) => String(value));
    expect(found).toEqual(values.slice(Number(from), Number(until)));
  },
);

test('a value to take after is found behind thousands of tombstones', async () => {
  const { control } = await testCluster({ brokers: 1, topics: [{ name: 't' }] });
  await control.produce(FIRST, batchOf(['sample']).bytes);
  const tombstone = { timestamp: BigInt(Date.now()), key: null, value: null, headers: [] };
  const tombstones = Array.from({ length: 1000 }, () => tombstone);
  for (let count = 0; count < 2; count++) await control.produce(FIRST, buildBatch(tombstones).bytes);
  expect(String(await newestPayload(browseCluster(control).source, 't', 'value'))).toBe('sample');
});
