import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SearchFeed } from '../../src/main/admin/records/search-feed.ts';
import type { BrowseContext } from '../../src/main/browse/context.ts';
import { LatestOffsets } from '../../src/main/browse/search/latest-offsets.ts';
import { selectRecords } from '../../src/main/browse/search/select.ts';
import { searchTasks } from '../../src/main/browse/search/tasks.ts';
import type { SourceRecord } from '../../src/main/browse/source.ts';
import { buildBatch } from '../../src/main/format/build-batch.ts';
import { readRecords } from '../../src/main/format/records.ts';
import { sealBatch } from '../../src/main/format/record-batch.ts';
import type { RecordId, RecordSelection } from '../../src/shared/api/records/records.ts';
import type { Findings } from '../../src/shared/api/records/search.ts';
import { MAX_RESULTS, resultOrder } from '../../src/shared/filter/newest.ts';
import { batchAt, named, writeFiles } from '../inspect/stored-logs.ts';
import { batchOf } from '../support/batches.ts';
import { browseCluster, browseFolder } from '../support/browse.ts';
import { coordinatedCluster } from '../support/group-calls.ts';
import { DAMAGED_AT, writeIncidentDirectory } from '../support/incident-directory.ts';
import { keyedBatch } from '../support/keyed.ts';
import { FIRST_LOG } from '../support/mixed-log.ts';
import { checkProperty } from '../support/property.ts';
import { scratchFolder } from '../support/scratch.ts';
import { testCluster } from '../support/test-cluster.ts';
import { range } from '../support/values.ts';

const FIRST = { topic: 't', partition: 0 };
const ALL: RecordSelection = { topics: ['t'], isolation: 'committed' };

const idOf = ({ partition, offset }: Omit<RecordId, 'topic'>) => `${partition}@${offset}`;
const clusterWith = (partitions: number) => testCluster({ brokers: 1, topics: [{ name: 't', partitions }] });

async function select(context: BrowseContext, selection: Partial<RecordSelection>) {
  const steps = [];
  for await (const step of selectRecords(context, { ...ALL, ...selection })) steps.push(step);
  const records = steps.flatMap((step) => step.records);
  return {
    all: records,
    ids: records.map(idOf),
    notes: steps.flatMap(({ notes }) => notes),
    ...steps.at(-1)!.progress,
  };
}

/** As the window would have it. */
async function search(context: BrowseContext, partial: Partial<RecordSelection>) {
  const selection = { ...ALL, ...partial };
  const feed = new SearchFeed(resultOrder(selection), () => {});
  let matches = 0;
  const report: BrowseContext['report'] = ({ records }, findings) => {
    matches = records;
    feed.add(findings as Findings);
  };
  await searchTasks.search({ ...context, report }, { selection, columns: [], isLive: false });
  const pages = [feed.take()];
  while (pages[0]!.hasMore) pages.unshift(feed.take());
  feed.close();
  return { rows: pages.flatMap(({ rows }) => rows), notes: pages[0]!.notes, matches };
}

test('a selection and a search both give what a plain reading of the log does', async () => {
  const { control } = await coordinatedCluster({}, { brokers: 1 });
  const write = fc.record({
    partition: fc.nat(1),
    entries: fc.array(fc.constantFrom('a=red', 'a=blue', 'b=red', 'c=blue', 'a', '=red'), {
      minLength: 1,
      maxLength: 4,
    }),
    // Large enough for a partition to take several reads.
    padding: fc.constantFrom(0, 15_000),
    compression: fc.constantFrom('none', 'lz4'),
    outcome: fc.constantFrom('plain', 'plain', 'committed', 'aborted'),
  });
  const question = fc.record({
    partition: fc.constantFrom(undefined, 1),
    isolation: fc.constantFrom('committed', 'everything'),
    filter: fc.constantFrom('', 'RED', 'not "red"'),
    latestOnly: fc.boolean(),
    picks: fc.option(fc.uniqueArray(fc.bigInt(0n, 20n)), { freq: 2 }),
  });
  let run = 0;
  await checkProperty(
    fc.asyncProperty(
      fc.array(write, { maxLength: 20, size: 'max' }),
      fc.array(question, { minLength: 6 }),
      async (writes, questions) => {
        const topic = `topic-${run++}`;
        await control.createTopic({ name: topic, partitions: 2, configs: [] });
        const logs = [0, 1].map(
          () => [] as { partition: number; offset: bigint; entry: string; outcome: string }[],
        );
        for (const { partition, entries, padding, compression, outcome } of writes) {
          const log = logs[partition]!;
          const padded = entries.map((entry) => (entry.includes('=') ? entry + '.'.repeat(padding) : entry));
          const batch = keyedBatch(padded, { compression });
          for (const entry of entries) log.push({ partition, offset: BigInt(log.length), entry, outcome });
          if (outcome === 'plain') {
            await control.produce({ topic, partition }, batch.bytes);
            continue;
          }
          const transaction = {
            transactionalId: 'x',
            records: [...readRecords(batch)],
            commit: outcome === 'committed',
          };
          await control.runTransaction({ topic, partition }, transaction);
          log.push({ partition, offset: BigInt(log.length), entry: '', outcome: 'marker' });
        }

        for (const { picks, ...asked } of questions) {
          const expected = logs.flatMap((log) => {
            const readable = log.filter(({ outcome }) => outcome === 'plain' || outcome === 'committed');
            const latest = readable.filter(
              (each) =>
                each.entry[0] !== '=' &&
                each === readable.findLast(({ entry }) => entry[0] === each.entry[0]),
            );
            return (asked.latestOnly ? latest : asked.isolation === 'committed' ? readable : log)
              .filter(({ partition }) => partition === (asked.partition ?? partition))
              .filter(({ partition, offset }) => !picks || (partition === 1 && picks.includes(offset)))
              .filter(
                ({ entry, outcome }) =>
                  !asked.filter ||
                  (outcome !== 'marker' && entry.includes('red') === (asked.filter === 'RED')),
              )
              .map(idOf);
          });
          const picked = picks?.map((offset) => ({ topic, partition: 1, offset }));
          const selection = { ...asked, topics: [topic], picked };
          const context = browseCluster(control);
          expect(await select(context, selection)).toMatchObject({
            ids: expected,
            records: expected.length,
            fraction: 1,
          });
          expect((await search(context, selection)).rows.map(idOf).sort()).toEqual(expected.toSorted());
        }
      },
    ),
    10,
  );
});

test('a selection ends where the log did when it began, and tells its progress without matches', async () => {
  const { control } = await clusterWith(1);
  const fill = () => control.produce(FIRST, batchOf(Array<string>(100).fill('v'.repeat(500))).bytes);
  for (let count = 0; count < 5; count++) await fill();
  const fractions = [];
  for await (const { progress } of selectRecords(browseCluster(control), { ...ALL, filter: 'absent' })) {
    fractions.push([progress.fraction, progress.scannedRecords]);
    await fill();
  }
  expect(fractions).toEqual([
    [0.2, 100],
    [0.8, 400],
    [1, 500],
    [1, 500],
  ]);
});

test('the latest values are those that compaction leaves', async () => {
  const { control } = await testCluster({ brokers: 1 });
  await control.createTopic({
    name: 't',
    partitions: 1,
    configs: [{ name: 'cleanup.policy', value: 'compact' }],
  });
  for (const at of range(0, 30)) {
    await control.produce(FIRST, keyedBatch([`${at % 7}=${at}`, `${at % 4}`]).bytes);
  }
  const latest = await select(browseCluster(control), { latestOnly: true });
  await control.cleanUp({ action: 'compact', topic: 't', rollFirst: true });
  expect(latest.ids).toEqual((await select(browseCluster(control), {})).ids);
  expect(latest.all.map(({ value }) => value)).toContain(null);
});

test('more keys than fit are refused, and not dropped', () => {
  const latest = new LatestOffsets({ ...FIRST, from: 0n, until: 100n }, 320);
  const add = (at: number) =>
    latest.add({ ...FIRST, offset: BigInt(at), key: Buffer.from(`${at}`) } as SourceRecord);
  range(0, 10).forEach(add);
  expect(() => add(10)).toThrow('t-0 has more keys than fit');
});

test('of too many matches the newest are listed, and all are counted', async () => {
  const { control } = await clusterWith(2);
  const now = BigInt(Date.now());
  for (const at of range(0, 12)) {
    const batch = batchOf(Array<string>(1000).fill('match'), { timestamp: now + BigInt(at) });
    await control.produce({ topic: 't', partition: at % 2 }, batch.bytes);
  }
  const { rows, matches } = await search(browseCluster(control), { filter: 'match' });
  expect([matches, rows.length, idOf(rows[0]!), idOf(rows.at(-1)!)]).toEqual([
    12_000,
    MAX_RESULTS,
    '0@1000',
    '1@5999',
  ]);
});

test('whatever may have been missed is told', async () => {
  const old = await select(browseFolder(writeIncidentDirectory(scratchFolder())), {
    topics: ['old'],
    filter: 'MSG-1',
  });
  expect(old.all.map(({ value }) => String(value))).toEqual(
    [1, 10, 11, 12, 13, 14, 18, 19].map((at) => `msg-${at}`),
  );
  expect(old.notes).toContain(`old-0 is damaged in ${FIRST_LOG} at byte ${DAMAGED_AT}.`);

  const { bytes } = batchOf(['x']);
  const unsound = sealBatch(Buffer.from(bytes).fill(0xff, 61)).bytes;
  const context = browseFolder(
    writeFiles(scratchFolder(), { [`t-0/${named(0)}`]: [unsound, batchAt(1, 2)] }),
  );
  const unreadable = expect.stringContaining('The batch at t-0@0 cannot be read');
  expect((await search(context, { filter: 'absent' })).notes).toEqual([unreadable]);
  expect((await search(context, { filter: 'value.staus = paid' })).notes).toEqual([
    'No record that was tested has value.staus.',
    unreadable,
  ]);
  expect((await select(context, { picked: [{ ...FIRST, offset: 7n }] })).notes).toEqual([
    '1 selected record is gone or not readable, and is left out.',
  ]);
});

test('a search that nobody asks about is given up', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const onAbandoned = vi.fn();
  const feed = new SearchFeed(resultOrder(ALL), onAbandoned);
  await vi.advanceTimersByTimeAsync(14_000);
  await Promise.all([feed.due(), vi.advanceTimersByTimeAsync(14_000)]);
  expect(onAbandoned).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1000);
  expect(onAbandoned).toHaveBeenCalledOnce();
});

test("a key is hashed as the topic's keys are stored", async () => {
  const { control } = await clusterWith(3);
  const place = (key: string) =>
    searchTasks.placeKey(browseCluster(control), { topic: 't', key, found: null });
  // From Kafka's own test of Utils.murmur2, without the sign bit, and the check value of CRC-32.
  expect(await place('foobar')).toMatchObject({
    format: 'text',
    javaHash: -790332482 & 0x7fffffff,
    partitionCount: 3,
  });
  expect(await place('123456789')).toMatchObject({ librdkafkaHash: 0xcbf43926 });
  expect(await place('')).toMatchObject({ librdkafkaHash: null });
  const key = Buffer.from('0000000000000007', 'hex');
  await control.produce(
    FIRST,
    buildBatch([{ timestamp: BigInt(Date.now()), key, value: null, headers: [] }]).bytes,
  );
  expect(await place('42')).toMatchObject({ format: 'int', sizeBytes: 8 });
});
