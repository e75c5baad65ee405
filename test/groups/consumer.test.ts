import { expect, test } from 'vitest';
import { committed, type CoordinatedCluster, coordinatedCluster, GROUP } from '../support/group-calls.ts';
import { ClassicMember, ConsumerMember, REBALANCE_MS, subscription } from './members.ts';

const SESSION_MS = 45_000;
const stateOf = ({ control }: CoordinatedCluster) => control.describeGroup(GROUP);

/** `a` has all four partitions, and `b` has just joined. */
async function joined(cluster: CoordinatedCluster, fields = {}) {
  const client = await cluster.connectTo();
  const [a, b] = [new ConsumerMember(client, 'a', fields), new ConsumerMember(client, 'b')];
  expect(await a.beat()).toEqual([0, 1, 2, 3]);
  expect(await b.beat()).toEqual([]);
  return { a, b, client };
}

async function settled(cluster: CoordinatedCluster, fields = {}) {
  const members = await joined(cluster, fields);
  for (const member of [members.a, members.a, members.b]) await member.beat();
  return members;
}

test('a partition goes to its new owner only once the old one says that it has let go', async () => {
  const cluster = await coordinatedCluster();
  const { a, b } = await joined(cluster);
  const { epoch, topicPartitions: all } = a;
  expect([await a.beat(), a.epoch]).toEqual([[0, 1], epoch]);
  await a.beat({ topicPartitions: all });
  await a.beat({ topicPartitions: null });
  expect([await b.beat(), a.epoch, stateOf(cluster).state]).toEqual([[], epoch, 'Reconciling']);
  expect(await a.commit(7n, 3)).toBe('NONE');

  await a.beat();
  expect([await b.beat(), a.epoch, b.epoch]).toEqual([[2, 3], epoch + 1, epoch + 1]);
  expect(cluster.story().at(-1)).toBe(`Group "g" is stable at epoch ${epoch + 1} with 2 members.`);
});

test('a late commit counts only for a partition that the member has had all along', async () => {
  const { a } = await settled(await coordinatedCluster());
  expect(await a.commit(1n, 0, a.epoch - 1)).toBe('NONE');
  expect(await a.commit(1n, 3, a.epoch - 1)).toBe('STALE_MEMBER_EPOCH');
  expect(await a.commit(1n, 0, a.epoch + 1)).toBe('STALE_MEMBER_EPOCH');
});

test('a member that missed a reply is told again, and one that claims too much is fenced', async () => {
  const { a } = await settled(await coordinatedCluster());
  const {
    epoch,
    topicPartitions: [held],
  } = a;
  const stale = { memberEpoch: epoch - 1 };
  expect(await a.beat({ ...stale, topicPartitions: [{ ...held, partitions: [0, 1, 2] }] })).toBe(
    'FENCED_MEMBER_EPOCH',
  );
  a.topicPartitions = [];
  expect([await a.beat(stale), a.epoch]).toEqual([[0, 1], epoch]);
  expect(await a.beat({ memberEpoch: epoch + 1 })).toBe('FENCED_MEMBER_EPOCH');
});

test('a member that keeps what it should give up is dropped at its rebalance timeout', async () => {
  const cluster = await coordinatedCluster();
  const { a, b } = await joined(cluster);
  await a.beat();
  await cluster.skip(REBALANCE_MS + 1);
  expect([await a.beat(), await b.beat()]).toEqual(['UNKNOWN_MEMBER_ID', [0, 1, 2, 3]]);
  expect(cluster.story().join()).toContain('did not give up its partitions within 30000 ms');
});

test('a member that gives up one partition after another has its whole timeout for each', async () => {
  const cluster = await coordinatedCluster();
  await cluster.control.addPartitions('t', 12);
  const client = await cluster.connectTo();
  const members = [new ConsumerMember(client, 'a')];
  const [a] = members as [ConsumerMember];
  await a.beat();
  for (const [id, share] of Object.entries({ b: 6, c: 4, d: 3 })) {
    members.unshift(new ConsumerMember(client, id));
    for (const member of members) await member.beat();
    expect(a.topicPartitions[0]?.partitions).toHaveLength(share);
    await cluster.skip(REBALANCE_MS * 0.6);
  }
  expect(await a.beat()).toHaveLength(3);
});

test('a static member that goes away finds its partitions waiting, until its session ends', async () => {
  const cluster = await coordinatedCluster();
  const { a, b, client } = await settled(cluster, { instanceId: 'one' });
  const again = new ConsumerMember(client, 'a2', { instanceId: 'one' });
  expect(await again.beat()).toBe('UNRELEASED_INSTANCE_ID');
  await a.beat({ memberEpoch: -2 });
  expect([await b.beat(), await again.beat(), again.epoch]).toEqual([[2, 3], [0, 1], b.epoch]);
  expect(await a.beat({ memberEpoch: b.epoch })).toBe('FENCED_INSTANCE_ID');

  await again.beat({ memberEpoch: -2 });
  await cluster.skip(SESSION_MS / 2);
  expect(await b.beat()).toEqual([2, 3]);
  await cluster.skip(SESSION_MS / 2 + 1);
  expect(await b.beat()).toEqual([0, 1, 2, 3]);
});

test('a pattern follows topics as they come, grow and go', async () => {
  const cluster = await coordinatedCluster();
  const { control } = cluster;
  const a = new ConsumerMember(await cluster.connectTo(), 'a', { subscribedTopicNames: [] });
  expect(await a.beat({ subscribedTopicRegex: 'log-(' })).toBe('INVALID_REGULAR_EXPRESSION');
  expect(await a.beat({ subscribedTopicRegex: '(a{999})'.repeat(99) })).toBe('INVALID_REGULAR_EXPRESSION');
  expect(await a.beat({ subscribedTopicRegex: 'log-\\d' })).toEqual([]);
  await control.createTopic({ name: 'log-10' });
  await control.createTopic({ name: 'log-1' });
  expect(await a.beat()).toEqual([0]);
  await control.addPartitions('log-1', 2);
  expect(await a.beat()).toEqual([0, 1]);
  await control.deleteTopic('log-1');
  expect(await a.beat()).toEqual([]);
});

test('a topic counts for as long as any member subscribes to it', async () => {
  const cluster = await coordinatedCluster();
  const { control } = cluster;
  await control.createTopic({ name: 'u' });
  const client = await cluster.connectTo();
  const both = { subscribedTopicNames: ['t', 'u'] };
  const [a, b, c] = [
    new ConsumerMember(client, 'a'),
    new ConsumerMember(client, 'b'),
    new ConsumerMember(client, 'c'),
  ];
  await a.beat();
  for (const member of [b, c]) await member.beat(both);
  const epochsAfterGrowing = async (partitions: number) => {
    const { generation } = stateOf(cluster);
    await control.addPartitions('u', partitions);
    await a.beat();
    return stateOf(cluster).generation - generation;
  };
  await b.beat({ memberEpoch: -1 });
  expect(await epochsAfterGrowing(2)).toBe(1);
  await c.beat({ subscribedTopicNames: ['t'] });
  expect(await epochsAfterGrowing(3)).toBe(0);
});

test('a crowd that joins at once shares its targets, and still ends with one partition each', async () => {
  const cluster = await coordinatedCluster({}, { brokers: 1 });
  await cluster.control.addPartitions('t', 200);
  const client = await cluster.connectTo();
  const members = Array.from({ length: 200 }, (_, at) => new ConsumerMember(client, `m${at}`));
  await Promise.all(members.map((member) => member.beat()));
  expect(new Set(members.slice(100).map(({ epoch }) => epoch)).size).toBeLessThan(50);

  await cluster.skip(1000);
  const round = () => Promise.all(members.map((member) => member.beat()));
  await expect.poll(() => round().then(() => stateOf(cluster).state), { timeout: 30_000 }).toBe('Stable');
  const held = await round();
  expect([new Set(held.flat()).size, held.every(({ length }) => length === 1)]).toEqual([200, true]);
});

test('a hand-over goes on under the next coordinator, where it had got to', async () => {
  const cluster = await coordinatedCluster();
  const { a, b } = await joined(cluster);
  await a.beat();
  const { generation } = stateOf(cluster);
  await cluster.control.applyFault(await cluster.coordinatorOf(), 'crash');
  a.client = b.client = await cluster.connectTo();
  expect([await b.beat(), await a.beat(), await b.beat()]).toEqual([[], [0, 1], [2, 3]]);
  expect(stateOf(cluster)).toMatchObject({ state: 'Stable', generation });
});

test('a running classic group moves to KIP-848 and back, and keeps its offsets', async () => {
  const cluster = await coordinatedCluster();
  const old = new ClassicMember(await cluster.connectTo());
  await old.join();
  await old.sync([[old, [0, 1, 2, 3]]]);
  await old.commit(12n);

  const fresh = new ConsumerMember(await cluster.connectTo(), 'new');
  expect([await fresh.beat(), stateOf(cluster).protocol]).toEqual([[], 'consumer']);
  expect(await old.heartbeat()).toBe('REBALANCE_IN_PROGRESS');
  await old.join({ owned: [0, 1, 2, 3] });
  expect([await old.sync(), await fresh.beat()]).toEqual([[0, 1], []]);
  await old.join({ owned: [0, 1] });
  expect([await old.sync(), await fresh.beat(), await old.heartbeat()]).toEqual([[0, 1], [2, 3], 'NONE']);

  await fresh.beat({ memberEpoch: -1 });
  expect(stateOf(cluster)).toMatchObject({ protocol: 'classic', state: 'PreparingRebalance' });
  expect(await old.heartbeat()).toBe('REBALANCE_IN_PROGRESS');
  expect((await old.join({ owned: [0, 1] })).leader).toBe(old.id);
  expect(await committed(old.client)).toBe(12n);
});

test.each(['leaves', 'falls silent'])(
  'classic members too large for one record stay in the KIP-848 group when its last own member %s',
  async (end) => {
    const cluster = await coordinatedCluster();
    const fresh = new ConsumerMember(await cluster.connectTo(), 'new');
    await fresh.beat();
    const metadata = Buffer.concat([subscription(), Buffer.alloc(600_000)]);
    const large = {
      sessionTimeoutMs: 600_000,
      rebalanceTimeoutMs: 600_000,
      protocols: [{ name: 'range', metadata }],
    };
    const olds = [new ClassicMember(fresh.client), new ClassicMember(fresh.client)];
    for (const old of olds) await old.join(large);

    if (end === 'leaves') expect(await fresh.beat({ memberEpoch: -1 })).not.toBeTypeOf('string');
    else await cluster.skip(SESSION_MS + 1);
    for (const old of olds) await old.join(large);
    await cluster.skip(5000);
    for (const old of olds) expect(await old.sync()).toHaveLength(2);
    expect(stateOf(cluster)).toMatchObject({ protocol: 'consumer', state: 'Stable', memberCount: 2 });

    await cluster.control.addPartitions('t', 6);
    expect(await olds[0]!.heartbeat()).toBe('REBALANCE_IN_PROGRESS');
  },
);

test('a group that is not of consumers does not move', async () => {
  const cluster = await coordinatedCluster();
  await new ClassicMember(await cluster.connectTo()).join({ protocolType: 'connect' });
  expect(await new ConsumerMember(await cluster.connectTo(), 'a').beat()).toBe('GROUP_ID_NOT_FOUND');
  expect(stateOf(cluster)).toMatchObject({ protocol: 'classic', memberCount: 1 });
});
