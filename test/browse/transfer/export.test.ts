import { expect, test } from 'vitest';
import { BATCH_HEADER_BYTES, sealBatch } from '../../../src/main/format/record-batch.ts';
import { batchAt, named, writeFiles } from '../../inspect/stored-logs.ts';
import { browseCluster, browseFolder } from '../../support/browse.ts';
import { coordinatedCluster } from '../../support/group-calls.ts';
import { DAMAGED_AT, writeIncidentDirectory } from '../../support/incident-directory.ts';
import { consumeAll, produce } from '../../support/kafka-calls.ts';
import { keyedBatch } from '../../support/keyed.ts';
import { fingerprint, scratchFolder } from '../../support/scratch.ts';
import { openTransaction } from '../../transactions/producer.ts';
import { decodedTopic } from '../decode/topic.ts';
import { exportOf, importOf } from './transfers.ts';

const linesOf = (text: string) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line) as Record<string, unknown>);

test('an export takes a partition, the matching, the latest or the picked records', async () => {
  const { control, client } = await coordinatedCluster({}, { brokers: 1 });
  await produce(client, 't', keyedBatch(['a=1', 'b=2', 'a=3']).bytes);
  await produce(client, 't', keyedBatch(['c=4']).bytes, { partition: 2 });
  const context = browseCluster(control);
  const values = async (selection: object) =>
    linesOf((await exportOf(context, 'jsonl', { topics: ['t'], ...selection })).text).map(
      ({ value }) => value,
    );

  expect(await values({})).toEqual(['1', '2', '3', '4']);
  expect(await values({ partition: 2 })).toEqual(['4']);
  expect(await values({ partition: 1 })).toEqual([]);
  expect(await values({ filter: 'key:a' })).toEqual(['1', '3']);
  expect(await values({ latestOnly: true })).toEqual(['2', '3', '4']);
  expect(await values({ picked: [{ topic: 't', partition: 0, offset: 1n }] })).toEqual(['2']);
});

test('aborted records leave only when asked for, and come back only when asked for again', async () => {
  const cluster = await coordinatedCluster({}, { brokers: 1 });
  const { control, client } = cluster;
  await (await openTransaction(cluster, 0)).end(false);
  await produce(client, 't', keyedBatch(['a=plain']).bytes);
  await control.createTopic({ name: 'copy', partitions: 1 });
  const context = browseCluster(control);

  await expect.poll(async () => (await exportOf(context, 'jsonl', { topics: ['t'] })).records).toBe(1);
  const { path, text } = await exportOf(context, 'jsonl', { topics: ['t'], isolation: 'everything' });
  expect(linesOf(text).map(({ transaction }) => transaction)).toEqual(['aborted', undefined]);

  const { warnings } = await importOf(context, { topic: 'copy', path });
  expect(warnings).toEqual([
    { message: expect.stringContaining('1 record is left out as aborted') as string, field: 'uncommitted' },
  ]);
  expect(await consumeAll(client, 'copy')).toEqual(['plain']);
  expect((await importOf(context, { topic: 'copy', path, uncommitted: true })).records).toBe(2);
});

test('a damaged folder gives what can be read, says what cannot, and stays as it is', async () => {
  const folder = writeIncidentDirectory(scratchFolder());
  const before = fingerprint(folder);

  const { text, notes, isDamaged } = await exportOf(browseFolder(folder), 'jsonl', { topics: ['old'] });

  const offsets = linesOf(text).map(({ offset }) => offset);
  expect(offsets.slice(13, 17)).toEqual([13, 14, 18, 19]);
  expect(isDamaged).toBe(true);
  expect(notes).toEqual([expect.stringContaining(`at byte ${DAMAGED_AT}`)]);
  expect(fingerprint(folder)).toEqual(before);
});

test('a batch with a sound checksum and unreadable records is damage too', async () => {
  const unsound = sealBatch(batchAt(0).fill(0xff, BATCH_HEADER_BYTES)).bytes;
  const folder = writeFiles(scratchFolder(), { [`t-0/${named(0)}`]: [unsound, batchAt(1)] });

  const exported = await exportOf(browseFolder(folder), 'jsonl', { topics: ['t'] });

  expect(exported).toMatchObject({ records: 1, isDamaged: true });
});

test('CSV says how many records it could not decode', async () => {
  const { context, choose, produce: add } = await decodedTopic();
  await choose({ format: 'uuid' });
  await add(Buffer.alloc(16), Buffer.from('ab'), Buffer.from('cd'));
  expect((await exportOf(context, 'csv', { topics: ['t'] })).notes).toEqual([
    '2 records have a key or value that could not be decoded, so it is in hex. See t-0@1: A UUID has 16 bytes, but this has 2 bytes.',
  ]);
});
