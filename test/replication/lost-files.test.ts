import { cpSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { scratchFolder } from '../support/scratch.ts';
import { offlinePartition, replicatedTopic } from './replicated-topic.ts';

const FIRST_LOG = '00000000000000000000.log';
const SMALL_SEGMENTS = { 'log.segment.bytes': '1024', 'replica.lag.time.max.ms': '4000' };
/** Each fills a small segment. */
const LARGE = ['a', 'b', 'c'].map((letter) => letter.repeat(600));

const LOSSES: [string, (folder: string) => void][] = [
  ['its folder', (folder) => rmSync(folder, { recursive: true })],
  ['its whole log directory', (folder) => rmSync(dirname(folder), { recursive: true })],
  ['its records', (folder) => truncateSync(join(folder, FIRST_LOG))],
  [
    'its files and checkpoints',
    (folder) => {
      for (const name of readdirSync(folder)) rmSync(join(folder, name));
      rmSync(join(dirname(folder), 'replication-offset-checkpoint'));
    },
  ],
];

test.each(LOSSES)(
  'the last in-sync replica, having lost %s, does not lead and wipes nobody',
  async (_loss, lose) => {
    const { control, folder, state, stored, events } = await offlinePartition();
    lose(folder(0));
    for (const fault of ['start', 'crash', 'start'] as const) await control.applyFault(0, fault);
    expect(state()).toMatchObject({ leader: -1, isr: [] });
    expect(events().join('\n')).toContain('t-0 went offline: every in-sync replica has lost data');
    await control.forceElection({ topic: 't', partition: 0 });
    await vi.waitFor(() => expect([0, 1, 2].map(stored)).toEqual([['old'], ['old'], ['old']]), 20_000);
  },
);

test.each(LOSSES)(
  'after a restart, a leader that has lost %s copies from the others',
  async (_loss, lose) => {
    const before = await replicatedTopic();
    await before.write('a');
    await before.close();
    lose(before.folder(0));
    const { state, isrBecomes, stored, control } = await replicatedTopic({ dataFolder: before.dataFolder });
    expect(state().leader).toBe(1);
    await isrBecomes([0, 1, 2]);
    expect([0, 1, 2].map(stored)).toEqual([['a'], ['a'], ['a']]);
    expect([control.overview().misledPartitions, await control.electPreferred(), state().leader]).toEqual([
      1, 1, 0,
    ]);
  },
);

test.each([0, 1])('a leader that has lost segment %i gives way, and is copied afresh', async (segment) => {
  const before = await replicatedTopic({ settings: SMALL_SEGMENTS });
  for (const value of LARGE) await before.write(value);
  await before.close();
  rmSync(join(before.folder(0), `${String(segment).padStart(20, '0')}.log`));
  const { state, isrBecomes, stored } = await replicatedTopic({
    dataFolder: before.dataFolder,
    settings: SMALL_SEGMENTS,
  });
  expect(state().leader).toBe(1);
  await isrBecomes([0, 1, 2]);
  expect(stored(0)).toEqual(LARGE);
});

test.each([0, 1])(
  'broker %i, whose folder is deleted while it runs, is copied afresh, and writes go on',
  async (broker) => {
    const { write, folder, stored, isrBecomes } = await replicatedTopic({ settings: SMALL_SEGMENTS });
    await write(LARGE[0]!);
    rmSync(folder(broker), { recursive: true });
    await vi.waitFor(async () => expect((await write(LARGE[1]!)).errorCode).toBe(0), {
      timeout: 20_000,
      interval: 200,
    });
    await isrBecomes([0, 1, 2]);
    await vi.waitFor(() => expect(stored(broker)).toEqual(LARGE.slice(0, 2)), 20_000);
  },
);

test('metadata restored from an old copy does not let a stale replica wipe newer records', async () => {
  const first = await replicatedTopic();
  for (const broker of [1, 2]) await first.control.applyFault(broker, 'stop');
  await first.close();
  const { dataFolder } = first;
  const [controller, copy] = [join(dataFolder, 'controller'), scratchFolder()];
  cpSync(controller, copy, { recursive: true });
  const second = await replicatedTopic({ dataFolder });
  await second.isrBecomes([0, 1, 2]);
  await second.control.applyFault(0, 'stop');
  await second.write('newer');
  await second.close();
  rmSync(controller, { recursive: true });
  cpSync(copy, controller, { recursive: true });

  const { isrBecomes, stored } = await replicatedTopic({ dataFolder });
  await isrBecomes([0, 1, 2]);
  expect([0, 1, 2].map(stored)).toEqual([['newer'], ['newer'], ['newer']]);
});

test("a follower that copied a leader's damaged offset recovers under a sound leader", async () => {
  const { write, folder, control, stored, isrBecomes } = await replicatedTopic();
  for (const value of ['a', 'b']) await write(value);
  await control.applyFault(2, 'crash');
  rmSync(folder(2), { recursive: true });
  const file = join(folder(0), FIRST_LOG);
  writeFileSync(file, readFileSync(file).fill(1, 69 + 5, 69 + 6));
  await control.applyFault(2, 'start');
  await control.applyFault(0, 'crash');
  await isrBecomes([1, 2]);
  expect(stored(2)).toEqual(['a', 'b']);
});
