/** The two halves of every scenario: faults, and then their end. */
import type { NewTopic } from '../../src/main/controller/topic-plans.ts';
import { mendDisk } from './disk-failures.ts';
import {
  applyFault,
  brokerIds,
  createMissingTopics,
  type Mishap,
  type MISHAPS,
  revive,
  setLatency,
} from './faults.ts';
import type { World } from './world.ts';

export async function suffer(
  world: World,
  topics: readonly NewTopic[],
  mishaps: typeof MISHAPS,
  count: number,
) {
  const { random, time } = world;
  // A run without some kinds of fault goes deeper into the others.
  const urn = mishaps
    .filter(() => random.chance(0.8))
    .flatMap(([weight, mishap]) => Array<Mishap>(weight).fill(mishap));
  for (let done = 0; done < count; done++) {
    await time.pass(random.delayMs(900));
    await revive(world);
    world.audit();
    await random.pick(urn)?.(world, topics);
  }
}

export async function heal(world: World, topics: readonly NewTopic[]) {
  // The last fault may yet set off a kill.
  await world.time.pass(1);
  world.diskFailure = null;
  await revive(world);
  world.journal.note('faults stop');
  world.process!.disk.isFatal = () => false;
  world.network.lossRate = 0;
  await mendDisk(world);
  await world.finishActions();
  for (const id of brokerIds(world)) {
    applyFault(world, 'start', id);
    applyFault(world, 'rejoin', id);
    setLatency(world, id, 0);
  }
  await world.finishActions();
  createMissingTopics(world, topics);
  for (const { name, topic, index, hasLostLastCopy } of world.metadata.partitions) {
    if (!hasLostLastCopy) continue;
    world.act(`force an election for ${name}`, (control) =>
      control.forceElection({ topic: topic.name, partition: index }),
    );
  }
  await world.finishActions();
}
