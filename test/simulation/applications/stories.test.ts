/** Corners of groups, transactions and cleaning that the simulation found, told without chance. */
import { expect, test } from 'vitest';
import { OFFSETS_TOPIC } from '../../../src/shared/topic-name.ts';
import { applyFault, move } from '../faults.ts';
import { Random } from '../random.ts';
import { asText, World } from '../world.ts';
import type { MemberKind } from './cast.ts';
import { CooperativeMember, EagerMember } from './classic-member.ts';
import { ConsumerMember } from './consumer-member.ts';
import { GroupHistory } from './group-history.ts';
import { Program } from './program.ts';
import { deleteRecords } from './programs.ts';
import { BRISK_SETTINGS } from './scenario.ts';
import { Stage } from './stage.ts';
import { TransactionalProducer } from './transactional-producer.ts';

/** Three brokers hold the four partitions of `orders`. */
async function tell(story: (props: ReturnType<typeof propsOf>) => Promise<void>) {
  const world = new World(new Random(1), {
    brokers: 3,
    settings: asText(BRISK_SETTINGS),
    maxDeviceDelayMs: 2,
  });
  const props = propsOf(new Stage(world));
  const { failure } = await world.run(async () => {
    await world.start();
    world.act('create orders', (control) => control.createTopic({ name: 'orders', partitions: 4 }));
    await story(props);
    world.audit();
  });
  expect(failure).toBeNull();
}

function propsOf(stage: Stage) {
  const { world } = stage;
  const group = new GroupHistory(stage, 'billing');
  return {
    world,
    stage,
    stored: () => stage.states.group(group.id),
    settle: () => world.waitFor(() => group.findUnrest()),
    join: (Kind: MemberKind) => {
      const member = new Kind(new Program(stage, stage.unique('member-')), group, ['orders'], null);
      member.program.run(() => member.run(() => Promise.resolve()));
      return member;
    },
    /** Resolves before any further step is taken. */
    asSoonAs: (isDue: () => unknown) =>
      new Promise<void>((resolve) => {
        world.observers.add(function watch() {
          if (!isDue()) return;
          world.observers.delete(watch);
          resolve();
        });
      }),
  };
}

test('a group that went back to the classic protocol rebalances, even if its coordinator then crashes', () =>
  tell(async ({ world, stored, settle, join, asSoonAs }) => {
    const [classic, modern] = [join(EagerMember), join(ConsumerMember)];
    await settle();
    modern.program.isStopping = true;
    await asSoonAs(() => stored().classic);
    applyFault(world, 'crash', world.metadata.find(OFFSETS_TOPIC, 0)!.state.leader);
    await settle();
    expect(classic.owned.size).toBe(4);
  }));

test('a move to KIP-848 frees no partition that a cooperative member has yet to hear is taken from it', () =>
  tell(async ({ stored, settle, join, asSoonAs }) => {
    // The first to join leads, and so the second can stall between its join and its sync.
    join(CooperativeMember);
    await settle();
    const slow = join(CooperativeMember);
    await settle();
    const { epoch, owned } = slow;
    slow.topics = [];
    slow.program.stall = { ms: 1500, before: 'SyncGroup' };
    await asSoonAs(() => stored().classic!.generation > epoch);
    const others = [join(ConsumerMember), join(ConsumerMember), join(ConsumerMember)];
    await asSoonAs(() => slow.owned !== owned);
    expect(others.flatMap((member) => [...member.owned]).filter((partition) => owned.has(partition))).toEqual(
      [],
    );
    await settle();
  }));

test("a leader that has copied only a producer's marker takes its next sequence", () =>
  tell(async ({ world, stage }) => {
    move(world, 'orders', 0, [0]);
    await world.finishActions();
    const program = new Program(stage, 'producer');
    const producer = new TransactionalProducer(program, 'checkout');
    const partition = stage.ledgers.named('orders-0');
    const writes = [{ partition, records: [{ key: 'order', value: 'paid' }] }];
    await producer.transact({ writes, outcome: 'commit' });
    await deleteRecords(program, partition, 1);
    move(world, 'orders', 0, [1]);
    await world.finishActions();
    await world.converge();
    expect([partition.logStart, partition.end]).toEqual([1, 2]);
    expect(await producer.transact({ writes, outcome: 'commit' })).toBe('commit');
  }));
