import { expect } from 'vitest';
import { FetchApi } from '../../../../src/main/protocol/generated/fetch.ts';
import { ListOffsetsApi } from '../../../../src/main/protocol/generated/list-offsets.ts';
import { ProduceApi } from '../../../../src/main/protocol/generated/produce.ts';
import { batch, type BatchSpec, recordsAt } from '../batch.ts';
import { configure } from '../cast/coordinators.ts';
import { readyProducer } from '../cast/producer.ts';
import { fetchAt, listOffset, readFrom, recordsOf } from '../cast/reading.ts';
import { type Scenario, script, type Stage } from '../stage.ts';

/** What is left to read after retention and after compaction. */

const HOUR_MS = 3_600_000;

async function untilStartsAt(stage: Stage, start: bigint) {
  await stage.until(async () => {
    const topics = [{ name: stage.topic, partitions: [{ timestamp: -2n }] }];
    const reply = await stage.peek(ListOffsetsApi, { replicaId: -1, topics });
    expect(reply.topics[0]!.partitions[0]!.offset).toBeGreaterThanOrEqual(start);
  });
}

/** Three segments of two records each, two hours apart by their timestamps, the last of them from now. */
function retaining(settings: Record<string, string>, start: bigint): Scenario {
  return async (stage) => {
    await stage.createTopic(1, { 'segment.ms': String(HOUR_MS) });
    const times = [4, 2, 0].map((hours) => BigInt(Date.now() - hours * HOUR_MS));
    await stage.append(times.map((baseTimestamp) => batch({ baseTimestamp, records: recordsAt(0, 0) })));
    await configure(stage, 'topic', settings);
    await untilStartsAt(stage, start);
    for (const offset of [0n, start - 1n]) await fetchAt(stage, offset);
    await fetchAt(stage, start, { partitionMaxBytes: 1 });
    for (const time of [-2n, -1n]) await listOffset(stage, time);
  };
}

const SEGMENT_BYTES = batch({ records: recordsAt(0, 0) }).length;

/** `key=value`, or a key alone for a tombstone. */
function keyed(...pairs: string[]): BatchSpec {
  return { records: pairs.map((pair) => pair.split('=')).map(([key, value = null]) => ({ key, value })) };
}

/** Writes, and then compacts until no more than `survivors` of those records are left, markers included. */
function compacting(
  write: (stage: Stage) => Promise<void>,
  survivors: number,
  settings: Record<string, string> = {},
): Scenario {
  return async (stage) => {
    await write(stage);
    const end = (await stage.listEnds())[0]!.offset;
    await configure(stage, 'topic', {
      'cleanup.policy': 'compact',
      'segment.ms': '1',
      'min.cleanable.dirty.ratio': '0',
      ...settings,
    });
    const left = await stage.until(async () => {
      // Only a closed segment is compacted, and only a log with new records again.
      await stage.append([batch({ ...keyed('filler=0'), baseTimestamp: BigInt(Date.now()) })]);
      const batches = await readFrom(stage, stage.topic);
      const records = batches.flatMap(recordsOf).filter(({ offset }) => offset < end);
      expect(records.length).toBeLessThanOrEqual(survivors);
      return records;
    });
    stage.note('records', left);
    for (const { offset } of left) {
      await fetchAt(stage, offset, { isolationLevel: 0, partitionMaxBytes: 1, isCompacted: true });
    }
    await listOffset(stage, -2n);
  };
}

async function overwrite(stage: Stage) {
  await stage.createTopic();
  await stage.append([
    batch(keyed('a=1', 'b=1', 'c=1')),
    batch({ ...keyed('a=2', 'd=1', 'e=1'), attributes: 1 }),
    batch({ records: [{ value: 'keyless' }] }),
    batch(keyed('b', 'd=2')),
  ]);
}

async function transact(stage: Stage) {
  const producer = await readyProducer(stage);
  await producer.transact(true, keyed('a=1', 'b=1'));
  await producer.transact(false, keyed('a=aborted', 'c=aborted'));
  await producer.transact(true, keyed('d=1'));
  await producer.transact(true, keyed('b=2', 'd=2'));
}

const AGED = { 'delete.retention.ms': '0' };

export const cleanup = script(FetchApi, {
  'after retention by time': retaining({ 'retention.ms': String(3 * HOUR_MS) }, 2n),
  'after retention of everything': retaining({ 'retention.ms': '1' }, 6n),
  'after retention by size': retaining({ 'retention.bytes': String(SEGMENT_BYTES + 1) }, 2n),
  'after retention down to one segment': retaining({ 'retention.bytes': String(SEGMENT_BYTES) }, 4n),
  'after compaction': compacting(overwrite, 5),
  'after tombstones have aged out': compacting(overwrite, 4, AGED),
  'after compaction of transactions': compacting(transact, 7),
  'after markers have aged out': compacting(transact, 5, AGED),
});

export const compactedProduce = script(ProduceApi, {
  async 'keyless records among others in a compacted topic'(stage) {
    // The marker is years younger than the batches. If it rolled the segment, the fetch would race the cleaner.
    const neverRolls = { 'segment.ms': String(Number.MAX_SAFE_INTEGER) };
    const producer = await readyProducer(stage, { 'cleanup.policy': 'compact', ...neverRolls });
    await producer.add();
    await producer.send({ records: [{ key: 'a' }, {}, { key: '' }, { value: null }] });
    await producer.send(keyed('a', '=empty'));
    await producer.end(true);
    await fetchAt(stage, 0n);
  },
});
