import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test, vi } from 'vitest';
import { inspect } from '../../src/main/inspect/inspector.ts';
import { batchOf } from '../support/batches.ts';
import { replicatedTopic } from './replicated-topic.ts';

const T0 = { topic: 't', partition: 0 };

test('old replicas leave only once the new are in sync, and writes go on meanwhile', async () => {
  const { control, write, state, stored, folder, isrBecomes } = await replicatedTopic();
  await write('before');
  const { id } = await control.addBroker();
  await control.applyFault(id, 'isolate');
  await control.move([{ ...T0, to: [3, 1] }]);
  expect((await write('during')).errorCode).toBe(0);
  expect(control.planMoves(1)).toMatchObject([{ from: [0, 1, 2] }]);
  expect(
    control
      .partitions({ start: 0, limit: 1 })[0]
      ?.replicas.map(({ broker, moving }) => `${broker} ${moving}`),
  ).toEqual(['3 adding', '1 null', '0 removing', '2 removing']);
  await control.applyFault(id, 'rejoin');
  await isrBecomes([3, 1]);
  expect(state()).toEqual({ replicas: [3, 1], isr: [3, 1], leader: 3, leaderEpoch: 1 });
  expect([stored(3), existsSync(folder(0))]).toEqual([['before', 'during'], false]);
});

test('a move goes on after a restart, unless it was cancelled', async () => {
  const before = await replicatedTopic({ topics: [{ name: 't', replicationFactor: 1 }] });
  await before.write('a');
  await before.control.applyFault(2, 'stop');
  await before.control.move([{ ...T0, to: [2] }]);
  await before.control.move([{ ...T0, to: null }]);
  expect(before.state()).toEqual({ replicas: [0], isr: [0], leader: 0, leaderEpoch: 0 });
  await before.control.move([{ ...T0, to: [2] }]);
  await before.close();
  const { isrBecomes, stored } = await replicatedTopic({ dataFolder: before.dataFolder });
  await isrBecomes([2]);
  expect(stored(2)).toEqual(['a']);
});

test.each([
  [[0, 7], 'There is no broker 7'],
  [[1, 1], 'Broker 1 is named twice'],
  [[], 'at least one replica'],
  [null, 'not being moved'],
])('a move to %j is refused, and so are those sent with it', async (to, reason) => {
  const { control, state } = await replicatedTopic({ topics: [{ name: 't', partitions: 2 }] });
  await expect(
    control.move([
      { ...T0, to: [1] },
      { topic: 't', partition: 1, to },
    ]),
  ).rejects.toThrow(reason);
  expect(state().replicas).toEqual([0, 1, 2]);
});

test('a broker is removed only once it is empty, and its id is the next to be used', async () => {
  const before = await replicatedTopic({ topics: [{ name: 't', partitions: 3, replicationFactor: 2 }] });
  await before.write('a');
  await expect(before.control.removeBroker(1)).rejects.toThrow('it holds replicas, of t-0 and 1 more');
  const drain = before.control.planMoves(1);
  expect(drain.map(({ to, copyBytes }) => [to, copyBytes])).toEqual([
    [[0, 2], 69],
    [[0, 2], 0],
  ]);
  await before.control.move(drain);
  await vi.waitFor(() => expect(before.control.overview().brokers[1]?.replicaCount).toBe(0), 20_000);
  await before.control.removeBroker(1);
  expect(existsSync(dirname(before.folder(1)))).toBe(false);
  await before.close();

  const { control } = await replicatedTopic({ dataFolder: before.dataFolder });
  expect(control.address().brokers.map(({ id }) => id)).toEqual([0, 2]);
  expect((await control.addBroker()).id).toBe(1);
  expect(control.planMoves().map(({ to }) => to)).toEqual([
    [0, 1],
    [1, 2],
  ]);
});

test('a tenth broker, and the removal of the only one, are refused', async () => {
  await expect((await replicatedTopic({ brokers: 9 })).control.addBroker()).rejects.toThrow(
    '1 to 9 brokers, not 10',
  );
  await expect((await replicatedTopic({ brokers: 1, topics: [] })).control.removeBroker(0)).rejects.toThrow(
    'the only one',
  );
});

test('with every broker down, placement and files can still be read', async () => {
  const { control, write } = await replicatedTopic();
  await write('a');
  for (const broker of [0, 1, 2]) await control.applyFault(broker, 'crash');
  expect(control.overview().topics).toMatchObject([{ offlinePartitions: 1, sizeBytes: 3 * 69 }]);
  const seek = { ...T0, broker: 1, target: { by: 'offset', offset: 0n } } as const;
  expect(inspect(control.view(seek), 'files.seek', seek).record?.value?.bytes).toEqual(Uint8Array.of(97));
});

test('one crash is a few sentences on the timeline, however many partitions it touches', async () => {
  const { control, events } = await replicatedTopic({ topics: [{ name: 't', partitions: 30 }] });
  await control.applyFault(1, 'crash');
  expect(events()).toEqual([
    'Broker 1 crashed.',
    'Broker 1 is no longer in sync for t-0, t-1, t-2 and 27 more because broker 1 crashed.',
    'Broker 2 took over t-1, t-4, t-7 and 7 more from broker 1 because broker 1 crashed.',
  ]);
});

test('the log accounts for every partition of a catch-up that takes several turns', async () => {
  const { control, probe } = await replicatedTopic({ topics: [{ name: 't', partitions: 3 }] });
  await control.applyFault(1, 'crash');
  for (const partition of [0, 1, 2]) {
    await control.produce({ topic: 't', partition }, batchOf(['x'.repeat(1_000_000)]).bytes);
  }
  await control.applyFault(1, 'start');
  const caughtUp = () =>
    probe.lines.filter((line) => line.includes('caught up')).flatMap((line) => line.match(/t-\d/g) ?? []);
  await vi.waitFor(() => expect(caughtUp().sort()).toEqual(['t-0', 't-1', 't-2']), 20_000);
});
