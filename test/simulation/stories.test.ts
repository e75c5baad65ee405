/** Corners that the seeds found, or that their checks cannot judge, told without chance. */
import { expect, test } from 'vitest';
import { applyFault, move } from './faults.ts';
import { readReplica } from './log-files.ts';
import { IdempotentProducer } from './producer.ts';
import { Random } from './random.ts';
import { World } from './world.ts';

/** Brokers 0 and 1 hold `orders-0`, with some acknowledged records, and broker 0 leads. */
async function tell(
  settings: Record<string, string>,
  story: (stage: ReturnType<typeof stageOf>) => Promise<void>,
) {
  const world = new World(new Random(1), { brokers: 3, settings, maxDeviceDelayMs: 5 });
  const { failure } = await world.run(async () => {
    await world.start();
    world.act('create orders', (control) =>
      control.createTopic({ name: 'orders', partitions: 1, replicationFactor: 2 }),
    );
    expect(await new IdempotentProducer(world, 'orders', 0).work()).toBe(true);
    await story(stageOf(world));
    world.audit();
    await world.close();
  });
  expect(failure).toBeNull();
}

function stageOf(world: World) {
  return {
    world,
    state: () => world.metadata.find('orders', 0)!.state,
    bytesOn: (brokerId: number) => readReplica(world.files, brokerId, 'orders-0').bytes,
    events: () => world.cluster!.timeline.list({ limit: 100 }).map(({ message }) => message),
    apply: async (fault: 'crash' | 'start', ...brokerIds: number[]) => {
      for (const id of brokerIds) applyFault(world, fault, id);
      await world.finishActions();
    },
    forceElection: async () => {
      world.act('force an election', (control) => control.forceElection({ topic: 'orders', partition: 0 }));
      await world.finishActions();
    },
  };
}

test('a leader found without its folder is not left on record as leader', () =>
  tell({}, async ({ world, state, events }) => {
    world.process!.kill();
    world.loseFolder(0, 'orders-0');
    await world.start((operation) => operation.includes('broker-1'));
    expect(state()).toMatchObject({ leader: -1, isr: [1] });

    await world.start();
    await world.converge();
    expect(state().leader).toBe(1);
    expect(events().join()).not.toContain('offline');
  }));

test('an unclean election finishes a move that was waiting for it', () =>
  tell({ 'unclean.leader.election.enable': 'true' }, async ({ world, state, apply }) => {
    await apply('crash', 1, 0);
    move(world, 'orders', 0, [1]);
    await apply('start', 1);
    expect(state()).toEqual({ replicas: [1], isr: [1], leader: 1, leaderEpoch: 1 });
  }));

test('so does the election of a replica that has lost its folder', () =>
  tell({}, async ({ world, state, apply }) => {
    move(world, 'orders', 0, [0]);
    await apply('crash', 0);
    move(world, 'orders', 0, [2]);
    move(world, 'orders', 0, [0]);
    world.loseFolder(0, 'orders-0');
    await apply('start', 0);
    expect(state()).toEqual({ replicas: [0], isr: [0], leader: 0, leaderEpoch: 1 });
  }));

test('the last in-sync replica, emptied, does not wipe one that was out of sync', () =>
  tell({}, async ({ world, state, bytesOn, events, apply, forceElection }) => {
    const written = bytesOn(0);
    await apply('crash', 1, 0);
    world.loseFolder(0);
    await apply('start', 0, 1);
    expect(state().leader).toBe(-1);
    expect(events()).toContain(
      'orders-0 went offline: every in-sync replica has lost data. If another replica has more, only a forced election brings it back.',
    );

    await forceElection();
    await world.converge();
    expect([bytesOn(0), bytesOn(1)]).toEqual([written, written]);
  }));

test('replacing the move of an offline partition keeps the replicas that may hold its last records', () =>
  tell({}, async ({ world, state, bytesOn, apply, forceElection }) => {
    const written = bytesOn(0);
    await apply('crash', 1);
    move(world, 'orders', 0, [0]);
    move(world, 'orders', 0, [1, 2]);
    await world.waitFor(() => (state().isr.includes(2) ? null : 'Broker 2 never caught up'));
    await apply('crash', 2, 0);
    world.loseFolder(0);
    await apply('start', 0, 2);
    move(world, 'orders', 0, [0]);
    expect(state().replicas).toContain(2);

    await apply('start', 1);
    await forceElection();
    await world.converge();
    expect([state().replicas, bytesOn(0)]).toEqual([[0], written]);
  }));
