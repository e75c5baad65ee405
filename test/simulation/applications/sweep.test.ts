/** One transaction over two partitions and a group's offset, interrupted at each of its steps in turn. */
import { expect, test } from 'vitest';
import { OFFSETS_TOPIC, TRANSACTIONS_TOPIC } from '../../../src/shared/topic-name.ts';
import { applyFault, brokerIds, revive, setLatency } from '../faults.ts';
import { findCoordinator } from '../lookups.ts';
import { heal } from '../ordeal.ts';
import { Random } from '../random.ts';
import { asText, World } from '../world.ts';
import type { Outcome } from './entries.ts';
import { Program } from './program.ts';
import { BRISK_SETTINGS } from './scenario.ts';
import { Stage } from './stage.ts';
import { outcomesOf } from './transaction-history.ts';
import { TransactionalProducer } from './transactional-producer.ts';

const crashLeaderOf = (topic: string, index: number) => (world: World) =>
  applyFault(world, 'crash', world.metadata.find(topic, index)!.state.leader);

/** Broker 0 coordinates transactions and leads `orders-0`, broker 1 leads `orders-1`, and broker 2 has the group. */
const VICTIMS = {
  'the coordinator': crashLeaderOf(TRANSACTIONS_TOPIC, 0),
  "a partition's leader": crashLeaderOf('orders', 1),
  "the group's coordinator": crashLeaderOf(OFFSETS_TOPIC, 0),
  'the whole process': null,
};

interface Interruption {
  victim: keyof typeof VICTIMS;
  asked: Outcome;
  /** A producer that lives repeats its requests. One that dies leaves the transaction to its timeout. */
  producer: 'lives' | 'dies';
}

async function prepare(world: World) {
  await world.start();
  world.act('create orders', (control) => control.createTopic({ name: 'orders', partitions: 2 }));
  for (const kind of ['group', 'transaction'] as const) await findCoordinator(world, kind, 'any');
  world.act('move the group', (control) =>
    control.move([{ topic: OFFSETS_TOPIC, partition: 0, to: [2, 0, 1] }]),
  );
  world.act('elect preferred leaders', (control) => control.electPreferred());
  // Unequal links, so that a write is on one follower before it is on the other.
  for (const id of brokerIds(world)) setLatency(world, id, [1, 2, 30][id]!);
  await world.finishActions();
  const leaders = world.metadata.partitions.map(({ state }) => state.leader);
  expect(leaders).toEqual([0, 1, 2, 0]);
}

/** A step is a write to a file. A broker crashes right after it; the process dies in the middle of it. */
async function interrupt({ victim, asked, producer: fate }: Interruption, step: number) {
  const world = new World(new Random(1), {
    brokers: 3,
    settings: asText(BRISK_SETTINGS),
    maxDeviceDelayMs: 2,
  });
  const stage = new Stage(world);
  const program = new Program(stage, 'producer');
  const producer = new TransactionalProducer(program, 'checkout');
  const crash = VICTIMS[victim];
  let steps = 0;
  let isStruck = false;
  const strike = () => {
    if (isStruck || steps < step) return;
    isStruck = true;
    crash?.(world);
    if (fate === 'dies') program.kill();
  };
  const findUnfinished = () =>
    program.isRunning || stage.states.openTransactions().length > 0 || stage.transactions.findOpen()
      ? 'The transaction never ended'
      : null;

  const { failure } = await world.run(async () => {
    await prepare(world);
    await producer.prepare();
    world.process!.disk.isFatal = (operation) => operation.endsWith('.log') && ++steps === step && !crash;
    world.observers.add(strike);
    const partitions = stage.ledgers.of('orders');
    const writes = partitions.map((partition) => ({ partition, records: [{ key: 'order', value: 'paid' }] }));
    const offset = { partition: partitions[0]!, position: 7, group: 'billing' };
    program.run(() => producer.transact({ writes, offset, outcome: asked }));
    await world.waitFor(() => (isStruck ? null : findUnfinished()));
    world.observers.delete(strike);
    await revive(world);
    await world.time.pass(200);
    await heal(world, []);
    await world.converge();
    await world.waitFor(findUnfinished);
    await world.converge();
    stage.transactions.check();
    stage.states.checkRunning();
    const hasCommitted = outcomesOf(producer.attempt!).has('commit');
    expect(stage.commits.committedPosition('billing', partitions[0]!)).toBe(hasCommitted ? 7 : -1);
    await world.close();
  });
  expect(failure, `at step ${step}`).toBeNull();
  return isStruck ? (outcomesOf(producer.attempt!).has('commit') ? 'commit' : 'abort') : null;
}

const CASES = (Object.keys(VICTIMS) as Interruption['victim'][]).flatMap((victim): Interruption[] => [
  { victim, asked: 'commit', producer: 'lives' },
  { victim, asked: 'commit', producer: 'dies' },
  { victim, asked: 'abort', producer: 'lives' },
]);

test.each(CASES)(
  'a crash of $victim at any step leaves all or nothing of a transaction, if its producer asks to $asked and $producer',
  { timeout: 300_000 },
  async (interruption) => {
    const outcomes: Outcome[] = [];
    for (let outcome; (outcome = await interrupt(interruption, outcomes.length + 1));) {
      outcomes.push(outcome as Outcome);
    }
    // Five changes of state, three writes and three markers, each on three replicas.
    expect(outcomes.length).toBeGreaterThanOrEqual(33);
    const { asked, producer } = interruption;
    expect([...new Set(outcomes)]).toEqual(producer === 'lives' ? [asked] : ['abort', 'commit']);
  },
);
