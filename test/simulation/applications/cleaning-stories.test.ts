/** A replica must not keep a value whose tombstone aged out before it could copy that. */
import { expect, test } from 'vitest';
import { applyFault, move, setLatency } from '../faults.ts';
import { Random } from '../random.ts';
import { asText, World } from '../world.ts';
import { entriesIn } from './entries.ts';
import { produceCall } from './produce.ts';
import { Program } from './program.ts';
import { BRISK_SETTINGS } from './scenario.ts';
import { Stage } from './stage.ts';

const SETTINGS = {
  ...BRISK_SETTINGS,
  'log.cleaner.backoff.ms': 100,
  'log.cleaner.min.cleanable.ratio': 0,
  'log.cleaner.delete.retention.ms': 200,
};

/** Brokers 0 and 1 hold `users-0`, and broker 0 leads. */
async function tell(story: (props: ReturnType<typeof propsOf>) => Promise<void>) {
  const world = new World(new Random(1), { brokers: 3, settings: asText(SETTINGS), maxDeviceDelayMs: 2 });
  const props = propsOf(new Stage(world));
  const { failure } = await world.run(async () => {
    await world.start();
    const configs = [{ name: 'cleanup.policy', value: 'compact' }];
    world.act('create users', (control) =>
      control.createTopic({ name: 'users', assignments: [[0, 1]], configs }),
    );
    await world.finishActions();
    await story(props);
    await world.finishActions();
    await world.converge();
    expect(world.metadata.find('users', 0)!.state.replicas.flatMap(props.keysOn)).not.toContain('ada');
  });
  expect(failure).toBeNull();
}

function propsOf(stage: Stage) {
  const { world, ledgers } = stage;
  const program = new Program(stage, 'producer');
  const keysOn = (brokerId: number) =>
    entriesIn(ledgers.read(ledgers.named('users-0'), brokerId)).map(({ key }) => String(key));
  return {
    world,
    keysOn,
    /** In a segment of its own. */
    write: async (key: string, value: string | null) => {
      await program.insist(produceCall(stage, ledgers.named('users-0'), [{ key, value }]));
      world.act('roll', (control) => control.cleanUp({ action: 'roll', topic: 'users' }));
      await world.finishActions();
    },
    awaitExpiryOn: (id: number) =>
      world.waitFor(() => (keysOn(id).includes('ada') ? 'The tombstone stayed' : null)),
  };
}

test('a replica that moves away and back while its broker is down brings back no deleted value', () =>
  tell(async ({ world, write, awaitExpiryOn }) => {
    await write('ada', 'here');
    applyFault(world, 'crash', 1);
    await world.finishActions();
    move(world, 'users', 0, [0]);
    await write('ada', null);
    await awaitExpiryOn(0);
    move(world, 'users', 0, [0, 1]);
    applyFault(world, 'start', 1);
  }));

test('nor does a new replica whose copy goes on from a leader that has compacted further', () =>
  tell(async ({ world, write, keysOn, awaitExpiryOn }) => {
    const broker = { type: 'broker', name: '0' } as const;
    world.act('idle a cleaner', (control) => control.setConfig(broker, 'log.cleaner.backoff.ms', '3600000'));
    await write('ada', 'here');
    await write('ada', null);
    await awaitExpiryOn(1);
    setLatency(world, 2, 500);
    move(world, 'users', 0, [0, 1, 2]);
    await world.waitFor(() => (keysOn(2).includes('ada') ? null : 'Broker 2 copied nothing'));
    applyFault(world, 'crash', 0);
    await world.finishActions();
    move(world, 'users', 0, [1, 2]);
  }));
