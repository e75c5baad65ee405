import { expect, test } from 'vitest';
import { readSteadily } from '../../src/main/admin/read-files.ts';
import { inspect } from '../../src/main/inspect/inspector.ts';
import type { PartitionView } from '../../src/main/log/partition-view.ts';
import type { ReplicaFiles } from '../../src/shared/api/files.ts';
import { keyedTopic, PLACE } from '../replication/keyed-topic.ts';
import { runCli } from '../support/run-cli.ts';

const REPLICA = { ...PLACE, broker: 0 };
const VERDICTS = [
  'deleted',
  'compacted',
  'visible',
  'visible',
  'aborted',
  'marker',
  'marker',
  'open',
  'held-back',
  'unreplicated',
  'past-end',
];

/** Offset N has the Nth verdict. The markers are in the segment after their transactions'. */
async function everyVerdict() {
  const context = await keyedTopic({ 'log.cleanup.policy': 'compact,delete' });
  const { put, end, run, leader, control } = context;
  await put(['a=0', 'b=1', 'b=2']);
  await run('compact', true);
  leader().deleteBelow(1n);
  await put(['c=3'], { producerId: 7n });
  await put(['d=4'], { producerId: 8n });
  await run('roll');
  await end(8n, 'abort');
  await end(7n, 'commit');
  await put(['e=7'], { producerId: 7n });
  await put(['f=8']);
  await control.setLatency(1, 60_000);
  await put(['g=9']);
  return context;
}

function seek(source: PartitionView | string, offset: number) {
  return inspect(source, 'files.seek', { ...REPLICA, target: { by: 'offset', offset: BigInt(offset) } });
}

test('a seek says why an offset is absent or hidden, on a running broker and in a stopped folder', async () => {
  const { control, close, folder } = await everyVerdict();
  const live = VERDICTS.map((_, offset) => seek(control.view(REPLICA), offset));
  expect(live.map(({ verdict }) => verdict)).toEqual(VERDICTS);
  expect(live.map(({ record }) => record && Number(record.offset))).toEqual([
    null,
    null,
    2,
    3,
    4,
    null,
    null,
    7,
    8,
    9,
    null,
  ]);
  expect([0, 1, 5].map((offset) => live[offset]!.nextOffset)).toEqual([2n, 2n, 7n]);
  expect(live[6]!.reason).toBe(
    'Offset 6 holds the marker that committed a transaction of producer 7. Applications never see it.',
  );
  await close();
  expect(VERDICTS.map((_, offset) => seek(folder(0), offset))).toEqual(live);

  const [aborted, deleted] = await Promise.all([
    runCli('seek', folder(0), '--offset', '4'),
    runCli('seek', folder(0), '--offset', '0', '--json'),
  ]);
  expect(aborted.stdout).toContain(
    'txn        aborted, marker at offset 5 (00000000000000000005.log, position 0)',
  );
  expect(aborted.stdout).toContain('A read_committed consumer skips it.');
  expect([aborted.code, deleted.code, JSON.parse(deleted.stdout)]).toMatchObject([
    0,
    1,
    { verdict: 'deleted', nextOffset: 2 },
  ]);
});

test.each(['running', 'crashed'])(
  'each batch of a %s broker says how its transaction ended, and where',
  async (state) => {
    const { control } = await everyVerdict();
    if (state === 'crashed') await control.applyFault(0, 'crash');
    const transactions = (segment: bigint) =>
      inspect(control.view({ ...REPLICA, segment }), 'files.batches', {
        ...REPLICA,
        segment,
        position: 0,
        before: 0,
        after: 9,
      }).batches.map(({ transaction }) => transaction);
    const abort = {
      producerId: 8n,
      outcome: 'aborted',
      marker: { offset: 5n, segment: 5n, position: 0, coordinatorEpoch: 4 },
    };
    const commit = {
      producerId: 7n,
      outcome: 'committed',
      marker: { offset: 6n, segment: 5n, position: 78, coordinatorEpoch: 4 },
    };
    expect(transactions(3n)).toEqual([
      { ...commit, isMarker: false },
      { ...abort, isMarker: false },
    ]);
    expect(transactions(5n)).toEqual([
      { ...abort, isMarker: true },
      { ...commit, isMarker: true },
      { producerId: 7n, outcome: 'open', isMarker: false, marker: null },
      null,
      null,
    ]);
    expect(
      inspect(control.view(REPLICA), 'files.transactionIndex', {
        ...REPLICA,
        segment: 5n,
        start: 0,
        limit: 9,
      }),
    ).toEqual([{ producerId: 8n, firstOffset: 4n, lastOffset: 5n, lastStableOffset: 3n }]);
  },
);

test('gaps are exact while they are few, and add up when they are many', async () => {
  const { put, run, control } = await keyedTopic({
    'log.cleanup.policy': 'compact',
    'log.segment.bytes': '100000',
  });
  const gaps = () => inspect(control.view(REPLICA), 'files.gaps', REPLICA);
  for (const entries of [['a=1', 'b=1', 'a=2'], ['a=3'], ['a=4', 'c=1']]) await put(entries);
  expect(gaps()).toEqual([]);
  await run('compact', true);
  expect(gaps()).toEqual([
    { from: 0n, until: 1n, missing: 1n },
    { from: 2n, until: 4n, missing: 2n },
  ]);
  await put(Array.from({ length: 2000 }, (_, index) => (index % 2 === 0 ? 'same=1' : `k${index}=1`)));
  await run('compact', true);
  expect(gaps().length).toBeLessThanOrEqual(256);
  expect(gaps().reduce((sum, { missing }) => sum + missing, 0n)).toBe(3n + 999n);
});

test('what was read through a view from before a compaction is read again', async () => {
  const { put, run, control } = await keyedTopic({ 'log.cleanup.policy': 'compact' });
  for (const entry of ['a=1', 'a=2', 'b=1']) await put([entry]);
  let compaction: Promise<unknown> | undefined;
  const { segments } = await readSteadily<ReplicaFiles>({
    look: () => Promise.resolve(control.view(REPLICA)),
    async read(view) {
      await (compaction ??= run('compact', true));
      return inspect(view, 'files.list', REPLICA);
    },
    restsOn: () => 0n,
    generation: (segment) => Promise.resolve(control.generation({ ...REPLICA, segment })),
  });
  expect(segments.map(({ sizeBytes }) => sizeBytes)).toEqual([140, 0]);
});
