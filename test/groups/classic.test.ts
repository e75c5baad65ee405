import { expect, test } from 'vitest';
import {
  codeOf,
  commit,
  committed,
  type CoordinatedCluster,
  coordinatedCluster,
  GROUP,
} from '../support/group-calls.ts';
import { ClassicMember, REBALANCE_MS, SESSION_MS } from './members.ts';

const stateOf = ({ control }: CoordinatedCluster) => control.describeGroup(GROUP);

/** Two members with two partitions each, at generation 2. The first leads. */
async function pair(cluster: CoordinatedCluster, instanceIds: string[] = []) {
  const a = new ClassicMember(await cluster.connectTo(), instanceIds[0]);
  const b = new ClassicMember(await cluster.connectTo(), instanceIds[1]);
  await a.join();
  await a.sync([[a, [0, 1, 2, 3]]]);
  const joining = b.join();
  await expect.poll(() => a.heartbeat()).toBe('REBALANCE_IN_PROGRESS');
  const joins = await Promise.all([a.join(), joining]);
  const assignments = await Promise.all([
    a.sync([
      [a, [0, 1]],
      [b, [2, 3]],
    ]),
    b.sync(),
  ]);
  return { a, b, joins, assignments };
}

/** Lets time pass while these members keep their sessions. */
async function idle(cluster: CoordinatedCluster, forMs: number, ...members: ClassicMember[]) {
  for (let leftMs = forMs; leftMs > 0; leftMs -= 2000) {
    for (const member of members) await member.heartbeat();
    await cluster.skip(Math.min(leftMs, 2000));
  }
}

test('only the leader hears of the members, and each gets the part that it assigns', async () => {
  const cluster = await coordinatedCluster();
  const { a, b, joins, assignments } = await pair(cluster);
  expect(joins.map(({ generationId, leader, members }) => [generationId, leader, members.length])).toEqual([
    [2, a.id, 2],
    [2, a.id, 0],
  ]);
  expect(assignments).toEqual([
    [0, 1],
    [2, 3],
  ]);
  const owners = cluster.control.groupPartitions({ group: GROUP, start: 0, limit: 9 });
  expect(owners.map(({ owner }) => owner?.memberId)).toEqual([a.id, a.id, b.id, b.id]);
  expect(await b.leave()).toBe('NONE');
  expect(await a.heartbeat()).toBe('REBALANCE_IN_PROGRESS');
  expect(cluster.story().at(-1)).toMatch(/^Group "g" is rebalancing because member ".*" left\.$/);
});

test('a follower that repeats its join disturbs nobody, unless its subscription has changed', async () => {
  const cluster = await coordinatedCluster();
  const { a, b } = await pair(cluster);
  expect((await b.join()).generationId).toBe(2);
  expect(await a.heartbeat()).toBe('NONE');
  const joining = b.join({ owned: [2], reason: 'revoked' });
  await expect.poll(() => a.heartbeat()).toBe('REBALANCE_IN_PROGRESS');
  expect((await Promise.all([a.join(), joining])).map(({ generationId }) => generationId)).toEqual([3, 3]);
  expect(cluster.story().at(-1)).toContain('changed its subscription or its partitions (it said "revoked")');
});

test('commits count while joins are collected, but not while syncs are, nor from an old generation', async () => {
  const cluster = await coordinatedCluster();
  const { a, b } = await pair(cluster);
  await b.leave();
  expect(await a.commit(5n)).toBe('NONE');
  await a.join();
  expect(await a.commit(6n)).toBe('REBALANCE_IN_PROGRESS');
  await a.sync([[a, [0]]]);
  expect(await commit(a.client, 7n, { memberId: a.id, generation: 2 })).toBe('ILLEGAL_GENERATION');
  expect(await b.commit(8n)).toBe('UNKNOWN_MEMBER_ID');
  expect(await commit(a.client, 9n)).toBe('UNKNOWN_MEMBER_ID');
  expect(await committed(a.client)).toBe(5n);
});

test('a silent member is dropped at its session timeout, and not before', async () => {
  const cluster = await coordinatedCluster();
  const { a, b } = await pair(cluster);
  await idle(cluster, SESSION_MS / 2, a);
  expect(stateOf(cluster)).toMatchObject({ state: 'Stable', memberCount: 2 });
  await idle(cluster, SESSION_MS / 2 + 1, a);
  expect(stateOf(cluster)).toMatchObject({ state: 'PreparingRebalance', memberCount: 1 });
  expect(await b.heartbeat()).toBe('UNKNOWN_MEMBER_ID');
  expect(cluster.story().at(-1)).toContain('sent no heartbeat for its session timeout of 10000 ms');
});

test('a member that beats but never rejoins is dropped at the rebalance timeout, while one that waits is kept', async () => {
  const cluster = await coordinatedCluster();
  const { a, b } = await pair(cluster);
  const joining = a.join();
  await expect.poll(() => b.heartbeat()).toBe('REBALANCE_IN_PROGRESS');
  const members = cluster.control.groupMembers({ group: GROUP, start: 0, limit: 9 });
  expect(members.map(({ isAwaited }) => isAwaited)).toEqual([false, true]);
  await idle(cluster, REBALANCE_MS + 1, b);
  expect(await joining).toMatchObject({ generationId: 3, members: [{ memberId: a.id }] });
  expect(cluster.story().at(-1)).toContain('did not join the rebalance within 30000 ms');
});

test('a leader that never assigns is dropped, and its followers are sent to join again', async () => {
  const cluster = await coordinatedCluster();
  const { a, b } = await pair(cluster);
  const joining = a.join();
  await expect.poll(() => b.heartbeat()).toBe('REBALANCE_IN_PROGRESS');
  await Promise.all([joining, b.join()]);
  const syncing = b.sync();
  await expect
    .poll(() => cluster.control.groupMembers({ group: GROUP, start: 1, limit: 1 })[0]?.isAwaited)
    .toBe(false);
  await idle(cluster, REBALANCE_MS + 1, a);
  expect(await syncing).toBe('REBALANCE_IN_PROGRESS');
  expect(await b.join()).toMatchObject({ generationId: 4, leader: b.id });
});

test.each([
  [9, true],
  [8, false],
])(
  'a static leader that restarts with version %i keeps its partitions, and fences its old self',
  async (version, skips) => {
    const cluster = await coordinatedCluster();
    const { a, b } = await pair(cluster, ['a', 'b']);
    const again = new ClassicMember(await cluster.connectTo(), 'a');
    expect(await again.join({}, version)).toMatchObject({
      generationId: 2,
      skipAssignment: skips,
      leader: skips ? again.id : a.id,
    });
    expect(await again.sync()).toEqual([0, 1]);
    expect([await b.heartbeat(), await a.heartbeat()]).toEqual(['NONE', 'FENCED_INSTANCE_ID']);
  },
);

test('the protocol is opaque, but all members must share its type and an assignor', async () => {
  const cluster = await coordinatedCluster();
  const offer = (...names: string[]) => ({
    protocolType: 'connect',
    protocols: names.map((name) => ({ name, metadata: Buffer.of(0xff) })),
  });
  const [a, b] = [new ClassicMember(await cluster.connectTo()), new ClassicMember(await cluster.connectTo())];
  expect(await a.join(offer('sessioned', 'default'))).toMatchObject({
    protocolName: 'sessioned',
    members: [{ metadata: Buffer.of(0xff) }],
  });
  expect(codeOf(await b.join())).toBe('INCONSISTENT_GROUP_PROTOCOL');
  expect(codeOf(await b.join(offer('other')))).toBe('INCONSISTENT_GROUP_PROTOCOL');
  expect(
    cluster.control
      .refusals()
      .map(({ reason }) => reason)
      .join(),
  ).toContain('it offers the assignors "other", and the members share "sessioned", "default"');
  const joining = b.join(offer('default'));
  await expect.poll(() => a.heartbeat()).toBe('REBALANCE_IN_PROGRESS');
  await a.join(offer('sessioned', 'default'));
  expect((await joining).protocolName).toBe('default');
});

test('with an initial delay, members that start together share the first generation', async () => {
  const cluster = await coordinatedCluster({
    'group.initial.rebalance.delay.ms': '20000',
    'group.max.size': '2',
  });
  const members = [
    new ClassicMember(await cluster.connectTo()),
    new ClassicMember(await cluster.connectTo()),
  ];
  const joins = Promise.all(members.map((member) => member.join()));
  await expect.poll(() => stateOf(cluster).memberCount).toBe(2);
  expect(codeOf(await new ClassicMember(await cluster.connectTo()).join())).toBe('GROUP_MAX_SIZE_REACHED');
  await cluster.skip(REBALANCE_MS);
  expect((await joins).map(({ generationId }) => generationId)).toEqual([1, 1]);
});

test('members, generation and offsets move with the coordinator, and cause no rebalance', async () => {
  const cluster = await coordinatedCluster();
  const { a, b } = await pair(cluster);
  await a.commit(41n);
  const old = await cluster.coordinatorOf();
  await cluster.control.applyFault(old, 'crash');
  expect(await cluster.coordinatorOf()).not.toBe(old);
  a.client = b.client = await cluster.connectTo();
  expect([await a.heartbeat(), await b.sync(), await committed(a.client)]).toEqual(['NONE', [2, 3], 41n]);

  await cluster.control.applyFault(old, 'start');
  expect(await committed(await cluster.connect(old))).toBe('NOT_COORDINATOR');
});

test('a join that is being held is sent on when its coordinator hands over', async () => {
  const cluster = await coordinatedCluster();
  const { a, b } = await pair(cluster);
  const joining = a.join();
  await expect.poll(() => b.heartbeat()).toBe('REBALANCE_IN_PROGRESS');
  const { coordinator, offsetsPartition: partition } = stateOf(cluster);
  await cluster.control.move([{ topic: '__consumer_offsets', partition, to: [(coordinator + 1) % 3] }]);
  expect(codeOf(await joining)).toBe('NOT_COORDINATOR');
});
