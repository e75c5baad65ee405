import { expect } from 'vitest';
import { describeWith } from '../support/programs.ts';
import { serve } from '../support/serve.ts';
import { clientTest, nameOf, valuesLabelled, valuesRead } from './client-test.ts';
import { describeGroup, findCoordinator } from './coordinator.ts';
import type { Driver } from './drivers/driver.ts';
import { JAVA } from './drivers/libraries.ts';
import { applyFault } from './faults.ts';
import { SCENARIO_LIMIT_MS, sharedTarget, until, type Target } from './target.ts';
import { PARTITIONS, WatchedGroup } from './watched-group.ts';

const PROTOCOLS = ['classic', 'consumer'] as const;
const COOPERATIVE = {
  'partition.assignment.strategy': 'org.apache.kafka.clients.consumer.CooperativeStickyAssignor',
};

/** Two drivers, and a topic for a group of the same name. */
async function setUp(
  drive: (library: typeof JAVA, target: Target) => Promise<Driver>,
  target: Target,
  name: string,
) {
  const [first, second] = await Promise.all([drive(JAVA, target), drive(JAVA, target)]);
  await first.create(name, PARTITIONS.length);
  return { name, first, second, group: new WatchedGroup(target, name, first) };
}

/** The first member gave up only what the second took. */
function expectIncremental(first: Driver, second: Driver) {
  expect(second.rebalances).toEqual([
    { change: 'assigned', partitions: [expect.any(Number), expect.any(Number)] },
  ]);
  expect(first.rebalances).toEqual([
    { change: 'assigned', partitions: PARTITIONS },
    { change: 'revoked', partitions: second.rebalances[0]!.partitions },
  ]);
}

function defineTests() {
  const target = sharedTarget();

  clientTest('a cooperative rebalance revokes only the partitions that move', async ({ drive }) => {
    const { name, first, second, group } = await setUp(drive, target, 'cooperative');
    await first.join(name, name, COOPERATIVE);
    await group.untilShared(1, 'classic');
    await second.join(name, name, COOPERATIVE);
    await group.expectFlowing('classic', first, second);
    expectIncremental(first, second);
  });

  clientTest.for(PROTOCOLS)(
    'a static member of a %s group restarts without a rebalance',
    async (protocol, { drive }) => {
      const { name, first, second, group } = await setUp(drive, target, nameOf('static', protocol));
      const join = (member: Driver, id: string) =>
        member.join(name, name, { 'group.protocol': protocol, 'group.instance.id': id });
      await Promise.all([join(first, 'stays'), join(second, 'restarts')]);
      await group.expectFlowing(protocol, first, second);
      const rebalancesBefore = [...first.rebalances];

      await second.leave();
      await join(second, 'restarts');
      await group.expectFlowing(protocol, first, second);
      expect(first.rebalances).toEqual(rebalancesBefore);

      // A classic group fences the holder of an id that is claimed again, and a consumer group the claimant.
      const twin = await drive(JAVA, target);
      await join(twin, 'restarts');
      const [loser, exception] =
        protocol === 'classic' ? [second, 'FencedInstanceId'] : [twin, 'UnreleasedInstanceId'];
      await until(() => expect(loser.failures).toEqual([expect.stringContaining(exception)]));
    },
  );

  clientTest('a pattern that the broker evaluates takes in new topics, and no others', async ({ drive }) => {
    const driver = await drive(JAVA, target);
    const fill = async (topic: string) => {
      await driver.create(topic, 2);
      await driver.produce(topic, valuesLabelled(topic));
    };
    const expectRead = (...topics: string[]) =>
      until(() => expect(valuesRead(driver)).toEqual(topics.flatMap(valuesLabelled).sort()));
    await fill('logs-web');
    await fill('old-logs-web');
    await driver.join('pattern', '/logs-[a-z]+/', { 'group.protocol': 'consumer' });
    await expectRead('logs-web');
    await fill('logs-2');
    await fill('logs-db');
    await expectRead('logs-web', 'logs-db');
    expect((await describeGroup(target, 'pattern')).members).toMatchObject([{ partitions: [0, 0, 1, 1] }]);
  });

  clientTest(
    'a live group moves from the classic protocol to the consumer protocol and back',
    async ({ drive }) => {
      const { name, first, second, group } = await setUp(drive, target, 'migration');
      await first.join(name, name, COOPERATIVE);
      await group.expectFlowing('classic', first);

      await second.join(name, name, { 'group.protocol': 'consumer' });
      await group.expectFlowing('consumer', first, second);
      expectIncremental(first, second);

      await second.leave();
      await group.expectFlowing('classic', first);
    },
  );

  clientTest.for(PROTOCOLS)(
    "a %s group outlives its coordinator's broker",
    async (protocol, { drive, onTestFinished }) => {
      const cluster = await serve();
      onTestFinished(async () => expect(await cluster.stop()).toBe(0));
      const { name, first, second, group } = await setUp(drive, cluster, 'survivors');
      await Promise.all(
        [first, second].map((member) => member.join(name, name, { 'group.protocol': protocol })),
      );
      await group.expectFlowing(protocol, first, second);
      const { members } = await describeGroup(cluster, name);
      const rebalancesBefore = [...first.rebalances, ...second.rebalances];

      const { nodeId } = await findCoordinator(cluster, name);
      await applyFault(cluster, 'crash', nodeId);
      await group.expectFlowing(protocol, first, second);
      expect((await findCoordinator(cluster, name)).nodeId).not.toBe(nodeId);
      expect(new Set((await describeGroup(cluster, name)).members)).toEqual(new Set(members));
      expect([...first.rebalances, ...second.rebalances]).toEqual(rebalancesBefore);

      await second.leave();
      await group.expectFlowing(protocol, first);
    },
  );
}

describeWith(JAVA.programs, 'Java', defineTests, { concurrent: true, timeout: SCENARIO_LIMIT_MS });
