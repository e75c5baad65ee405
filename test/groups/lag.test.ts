import { expect, test } from 'vitest';
import { buildBatch } from '../../src/main/format/build-batch.ts';
import type { ResetTarget } from '../../src/shared/api/groups.ts';
import { batchOf } from '../support/batches.ts';
import { commit, committed, coordinatedCluster, GROUP } from '../support/group-calls.ts';
import { produce } from '../support/kafka-calls.ts';
import { ConsumerMember } from './members.ts';

const PLACE = { topic: 't', partition: 0 };
const MINUTE_MS = 60_000;

/** Ten records in t-0, a minute apart, the last a minute old. The group has read four. */
async function behind() {
  const cluster = await coordinatedCluster();
  const firstMs = Date.now() - 10 * MINUTE_MS;
  for (let at = 0; at < 10; at++) {
    await produce(
      cluster.client,
      't',
      batchOf([`${at}`], { timestamp: BigInt(firstMs + at * MINUTE_MS) }).bytes,
    );
  }
  const coordinator = await cluster.connectTo();
  await commit(coordinator, 4n);
  const { control } = cluster;
  return {
    ...cluster,
    firstMs,
    coordinator,
    place: () => control.groupPartitions({ ...PLACE, start: 0, limit: 1 })[0]!,
    plan: (target: ResetTarget) => control.planReset({ group: GROUP, target })[0]!,
  };
}

test('lag is in records and in the age of the next one, and its history follows it', async () => {
  const { place, coordinator, control, skip } = await behind();
  expect(place()).toMatchObject({
    group: GROUP,
    committedOffset: 4n,
    highWatermark: 10n,
    lag: 6n,
    nextOffset: 4n,
  });
  expect(Math.floor(place().lagMs! / MINUTE_MS)).toBe(6);
  await skip(MINUTE_MS * 2);
  await commit(coordinator, 10n);
  expect(place()).toMatchObject({ lag: 0n, lagMs: 0, nextOffset: null });
  await skip(MINUTE_MS * 2);
  expect(control.describeGroup(GROUP).lagHistory.map(({ lag }) => lag)).toEqual([6n, 0n, 0n]);
});

test('a preview says where each kind of reset would go, and changes nothing', async () => {
  const { plan, firstMs, coordinator } = await behind();
  const at = (minutes: number) => ({ to: 'time', timestamp: BigInt(firstMs + minutes * MINUTE_MS) }) as const;
  expect(plan({ to: 'start' })).toEqual({ ...PLACE, from: 4n, to: 0n, lagAfter: 10n, note: null });
  expect(plan({ to: 'end' })).toMatchObject({ to: 10n, lagAfter: 0n });
  expect([plan(at(2)).to, plan(at(2.5)).to]).toEqual([2n, 3n]);
  expect(plan(at(20))).toMatchObject({ to: 10n, note: 'No record is that new, so this is the end.' });
  expect(plan({ to: 'offset', offset: 99n })).toMatchObject({ to: 10n, note: 'The log ends at offset 10.' });
  expect(plan({ to: 'shift', by: 1n })).toMatchObject({ to: 5n, note: null });
  expect(plan({ to: 'shift', by: -9n })).toMatchObject({ to: 0n, note: 'The log starts at offset 0.' });
  expect(await committed(coordinator)).toBe(4n);
});

test('a shift by one skips the next record, also where a marker stands before it', async () => {
  const { control, plan, place, coordinator, client } = await behind();
  const records = [{ timestamp: 1n, key: null, value: null, headers: [] }];
  await control.runTransaction(PLACE, { transactionalId: 'x', records, commit: true });
  await commit(coordinator, 11n);
  expect(place()).toMatchObject({ lag: 1n, lagMs: 0, nextOffset: null });
  await produce(client, 't', batchOf(['poison', 'fine']).bytes);
  expect([place().nextOffset, plan({ to: 'shift', by: 1n }).to]).toEqual([12n, 13n]);
});

test('the next record moves on when compaction removes it', async () => {
  const { control, client, connectTo } = await coordinatedCluster({ 'log.cleanup.policy': 'compact' });
  const timestamp = BigInt(Date.now());
  const records = ['old', 'kept', 'old'].map((key) => ({
    timestamp,
    key: Buffer.from(key),
    value: Buffer.from('v'),
    headers: [],
  }));
  await produce(client, 't', buildBatch(records).bytes);
  await commit(await connectTo(), 0n);
  const skipsTo = () => control.planReset({ group: GROUP, target: { to: 'shift', by: 1n } })[0]!.to;
  expect(skipsTo()).toBe(1n);
  await control.cleanUp({ action: 'compact', topic: 't', rollFirst: true });
  expect(skipsTo()).toBe(2n);
});

test('a reset is refused while the group has a member, and taken once it has none', async () => {
  const { control, coordinator } = await behind();
  const member = new ConsumerMember(coordinator, 'a');
  await member.beat();
  const reset = () => control.setOffsets({ group: GROUP, offsets: [{ ...PLACE, offset: 1n }] });
  await expect(reset()).rejects.toThrow(
    'Group "g" has an active member, so nobody else may set its offsets.',
  );
  await member.beat({ memberEpoch: -1 });
  await reset();
  expect(await committed(coordinator)).toBe(1n);
});
