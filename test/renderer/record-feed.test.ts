import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pageTasks } from '../../src/main/browse/pages/tasks.ts';
import type { ClusterControl } from '../../src/main/cluster/control.ts';
import { buildBatch } from '../../src/main/format/build-batch.ts';
import { suggestFields } from '../../src/renderer/records/columns/suggest-fields.ts';
import { rowsInView, thumbOf } from '../../src/renderer/records/feed/feed-state.ts';
import { type Listing, ListingReader } from '../../src/renderer/records/feed/listing-reader.ts';
import { RecordFeed } from '../../src/renderer/records/feed/record-feed.ts';
import { batchOf } from '../support/batches.ts';
import { browseCluster } from '../support/browse.ts';
import { coordinatedCluster } from '../support/group-calls.ts';
import { checkProperty } from '../support/property.ts';
import { testCluster } from '../support/test-cluster.ts';
import { range } from '../support/values.ts';
import { openTransaction } from '../transactions/producer.ts';

const HEIGHT = 20;

function write(control: ClusterControl, partition: number, times: number[]) {
  const records = times.map((time) => ({ timestamp: BigInt(time), key: null, value: null, headers: [] }));
  return control.produce({ topic: 't', partition }, buildBatch(records, { compression: 'none' }).bytes);
}

/** A feed that opens on the newest records of `t`. `settle` waits until it has nothing more to ask. */
function openFeed(control: ClusterControl, listing: Partial<Listing> = {}, pageRows = Infinity) {
  const context = browseCluster(control);
  const questions = { inFlight: 0, mostInFlight: 0, asked: 0 };
  function counted<Answer>(answer: Promise<Answer>) {
    questions.asked++;
    questions.mostInFlight = Math.max(questions.mostInFlight, ++questions.inFlight);
    return answer.finally(() => questions.inFlight--);
  }
  const feed = new RecordFeed(
    new ListingReader(
      {
        page: (query) =>
          counted(pageTasks.page(context, { ...query, limit: Math.min(query.limit, pageRows) })),
        tail: (query) => counted(pageTasks.tail(context, query)),
      },
      { topic: 't', isolation: 'committed', columns: [], ...listing },
    ),
  );
  feed.resize(HEIGHT);
  feed.jump({ at: 'newest' });
  async function settle() {
    do await setImmediate();
    while (questions.inFlight > 0);
    return rowsInView(feed.state.get());
  }
  const times = async () => (await settle()).map(({ timestamp }) => Number(timestamp));
  const scrollBy = (rows: number) => feed.scrollTo(feed.state.get().top + rows);
  return { feed, questions, settle, times, scrollBy };
}

test('scrolling moves by exactly the rows asked for, and holds only those nearby', async () => {
  const { control } = await testCluster({ brokers: 1, topics: [{ name: 't', partitions: 3 }] });
  const count = 4000;
  // One partition has all the early records, so that cutting each at the same share would be wrong.
  const partitionOf = (time: number) => (time < 1500 ? 0 : 1 + (time % 2));
  for (let from = 0; from < count; from += 250) {
    for (const partition of [0, 1, 2]) {
      const times = range(from, from + 250).filter((time) => partitionOf(time) === partition);
      if (times.length > 0) await write(control, partition, times);
    }
  }
  const { feed, times, scrollBy, questions } = openFeed(control);
  const last = count - HEIGHT;
  expect(await times()).toEqual(range(last, count));

  const run = fc.record({ rows: fc.constantFrom(-70, -1, 1, 70), repeats: fc.integer({ min: 1, max: 30 }) });
  await checkProperty(
    fc.asyncProperty(fc.nat(last), fc.array(run, { maxLength: 5 }), async (start, runs) => {
      feed.jump({ at: 'time', timestamp: BigInt(start + 3) });
      let top = start;
      expect(await times()).toEqual(range(top, top + HEIGHT));
      for (const rows of runs.flatMap((each) => Array<number>(each.repeats).fill(each.rows))) {
        scrollBy(rows);
        top = Math.max(0, Math.min(last, top + rows));
        expect(await times()).toEqual(range(top, top + HEIGHT));
        expect(feed.state.get().stretch.rows.length).toBeLessThanOrEqual(1000 + HEIGHT);
      }
    }),
    10,
  );

  for (const fraction of [0, 0.25, 0.8]) {
    feed.jump({ at: 'fraction', fraction });
    const [first = NaN, ...rest] = await times();
    expect(first / count).toBeCloseTo(fraction, 2);
    expect(rest).toEqual(range(first + 1, first + HEIGHT));
    expect(thumbOf(feed.state.get()).fraction).toBeCloseTo(fraction, 1);
  }
  feed.jump({ at: 'record', partition: 2, offset: 100n });
  expect((await times())[3]).toBe(1701);
  expect(questions.mostInFlight).toBe(1);
});

test('a live tail counts what it skips, and scrolling up pauses it and reads that', async () => {
  const { control } = await testCluster({ brokers: 1, topics: [{ name: 't', partitions: 1 }] });
  const { feed, times, scrollBy, questions } = openFeed(control);
  const arrive = async (from: number, until: number) => {
    await write(control, 0, range(from, until));
    feed.notice('data');
    return times();
  };
  expect(await times()).toEqual([]);
  expect(await arrive(0, 5)).toEqual(range(0, 5));

  feed.setLive(true);
  await times();
  expect(await arrive(5, 100)).toEqual(range(80, 100));
  expect(feed.state.get().skippedOffsets).toBe(0n);
  expect(await arrive(100, 1100)).toEqual(range(1080, 1100));
  expect(feed.state.get().skippedOffsets).toBe(500n);

  const { asked } = questions;
  for (let notice = 0; notice < 100; notice++) feed.notice('data');
  await times();
  expect(questions.asked - asked).toBeLessThan(6);

  scrollBy(-470);
  await times();
  scrollBy(-20);
  expect(await arrive(1100, 1200)).toEqual(range(590, 610));
  expect(feed.state.get()).toMatchObject({ isLive: false, hasArrivals: true });
  expect(questions.mostInFlight).toBe(1);
});

test('outcomes in view follow the end of their transaction', async () => {
  const cluster = await coordinatedCluster({}, { brokers: 1 });
  const producer = await openTransaction(cluster, 0);
  await write(cluster.control, 0, [1]);
  const { feed, settle } = openFeed(cluster.control, { partition: 0, isolation: 'everything' });
  const outcomes = async () => {
    feed.notice('data');
    return (await settle()).map(({ outcome }) => outcome);
  };
  expect(await outcomes()).toEqual(['open', 'held-back']);
  await producer.end(false);
  await expect.poll(outcomes).toEqual(['aborted', 'plain', 'marker']);
});

test('a failure is shown and waits for a notice, and a topic made anew replaces the rows', async () => {
  const { control } = await testCluster({ brokers: 1 });
  const { feed, times, questions } = openFeed(control);
  await times();
  expect(feed.state.get().error).toMatch(/no topic/i);
  expect(questions.asked).toBe(1);

  for (const written of [range(0, 30), [77]]) {
    await control.createTopic({ name: 't', partitions: 1, configs: [] });
    await write(control, 0, written);
    feed.notice('metadata');
    expect(await times()).toEqual(written.slice(-HEIGHT));
    expect(feed.state.get().error).toBeNull();
    await control.deleteTopic('t');
  }
});

test('fields are suggested commonest first, from values that are cut short too', async () => {
  const { control } = await testCluster({ brokers: 1, topics: [{ name: 't', partitions: 1 }] });
  const values = [
    `{"odd key":1,"customer":{"city":"Lyon"},"note":"${'x'.repeat(1000)}","unseen":1}`,
    '{"customer":{"city":"Oslo"},"items":[{"sku":1},{"sku":2}]}',
    'plain text',
  ];
  await control.produce({ topic: 't', partition: 0 }, batchOf(values).bytes);
  expect(suggestFields(await openFeed(control).settle())).toEqual([
    'value.customer.city',
    'value["odd key"]',
    'value.note',
    'value.items[0].sku',
  ]);
});

test('the view holds still when it is read again in pages shorter than itself, as large records make them', async () => {
  const { control } = await testCluster({ brokers: 1, topics: [{ name: 't', partitions: 1 }] });
  await write(control, 0, range(0, 60));
  const { feed, times } = openFeed(control, {}, 7);
  expect(await times()).toEqual(range(40, 60));
  feed.notice('metadata');
  expect(await times()).toEqual(range(40, 60));
});
