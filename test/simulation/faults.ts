/** Everything that the simulation may do to a cluster. Most of it does not wait, so that faults overlap. */
import type { Fault } from '../../src/shared/api/cluster.ts';
import type { NewTopic } from '../../src/main/controller/topic-plans.ts';
import type { World } from './world.ts';

const MAX_BROKERS = 6;
const HOUR_MS = 3_600_000;

export type Mishap = (world: World, topics: readonly NewTopic[]) => Promise<void> | void;

export function brokerIds({ cluster }: World) {
  return cluster?.nodes.map(({ id }) => id) ?? [];
}

function downBrokerIds({ cluster }: World) {
  return cluster?.nodes.filter(({ state }) => state !== 'up').map(({ id }) => id) ?? [];
}

/** Leaders as often as not, since their faults matter most. */
function victim(world: World) {
  const { random, metadata } = world;
  const leader = random.pick(metadata.partitions)?.state.leader ?? -1;
  return leader >= 0 && random.chance(0.5) ? leader : random.pick(brokerIds(world));
}

export function applyFault(world: World, fault: Fault, id: number | undefined) {
  if (id !== undefined) world.act(`${fault} broker ${id}`, (control) => control.applyFault(id, fault));
}

export function setLatency(world: World, id: number | undefined, latencyMs: number) {
  if (id === undefined) return;
  world.act(`slow broker ${id} by ${latencyMs} ms`, (control) => control.setLatency(id, latencyMs));
}

export function move(world: World, topic: string, partition: number, to: number[] | null) {
  const what = to ? `move ${topic}-${partition} to ${to.join()}` : `cancel the move of ${topic}-${partition}`;
  world.act(what, (control) => control.move([{ topic, partition, to }]));
}

export function createMissingTopics(world: World, topics: readonly NewTopic[]) {
  for (const topic of topics.filter(({ name }) => !world.metadata.find(name, 0))) {
    const replicationFactor = Math.min(topic.replicationFactor ?? 1, brokerIds(world).length);
    world.act(`create ${topic.name}`, (control) => control.createTopic({ ...topic, replicationFactor }));
  }
}

export function disturbClock({ time, random, journal }: World) {
  const lengthMs = random.pick([random.between(1, 60_000), random.between(1, 6 * HOUR_MS)]);
  if (random.chance(0.5)) {
    journal.note(`> the machine sleeps for ${lengthMs} ms`);
    return time.suspend(lengthMs);
  }
  const byMs = random.pick([lengthMs, -lengthMs]);
  journal.note(`> the clock jumps by ${byMs} ms`);
  time.jump(byMs);
}

/** Starts the process again, perhaps with a folder less, and perhaps to be killed while it recovers. */
export async function revive(world: World) {
  const { random, metadata } = world;
  while (!world.cluster) {
    // The old process unwinds first, so that its errors are not taken for the new one's.
    await world.time.pass(1);
    world.audit();
    if (random.chance(0.25)) {
      loseFolder(world, random.pick(random.pick(metadata.partitions)?.state.replicas ?? []));
    }
    await world.start(random.chance(0.2) ? countdown(random.between(1, 80)) : undefined);
  }
}

function loseFolder(world: World, id: number | undefined) {
  if (id === undefined) return;
  const held = world.metadata.partitions.filter(({ state }) => state.replicas.includes(id));
  world.loseFolder(id, world.random.chance(0.3) ? '' : world.random.pick(held)?.name);
}

export function countdown(operations: number, counts = /./) {
  return (operation: string) => counts.test(operation) && --operations === 0;
}

export const recreateTopic: Mishap = async (world, topics) => {
  const { name } = world.random.pick(topics)!;
  world.act(`delete ${name}`, (control) => control.deleteTopic(name));
  await world.time.pass(world.random.delayMs(500));
  createMissingTopics(world, topics);
};

export const MISHAPS: [weight: number, mishap: Mishap][] = [
  [8, (world) => applyFault(world, 'crash', victim(world))],
  [3, (world) => applyFault(world, 'stop', victim(world))],
  [16, (world) => applyFault(world, 'start', world.random.pick(downBrokerIds(world)))],
  [5, (world) => applyFault(world, 'isolate', victim(world))],
  [
    8,
    function rejoin(world) {
      const isolated = brokerIds(world).filter((id) => world.cluster?.controller.leadership.isIsolated(id));
      applyFault(world, 'rejoin', world.random.pick(isolated));
    },
  ],
  [
    5,
    async function crashLeaderThatIsAhead(world) {
      const { random } = world;
      const leader = random.pick(world.metadata.partitions.filter(({ state }) => state.isr.length > 1))?.state
        .leader;
      applyFault(world, 'isolate', leader);
      await world.time.pass(random.between(50, 600));
      for (const fault of ['crash', 'rejoin'] as const) applyFault(world, fault, leader);
      if (random.chance(0.5)) applyFault(world, 'start', leader);
    },
  ],
  [6, (world) => setLatency(world, victim(world), world.random.pick([0, 0, 5, 40, 150, 700]))],
  [3, (world) => world.act('elect preferred leaders', (control) => control.electPreferred())],
  [3, disturbClock],
  [3, createMissingTopics],
  [
    8,
    function moveOrCancel(world) {
      const { random, metadata } = world;
      const moving = metadata.partitions.filter(({ state }) => state.move);
      const partition = random.pick(moving.length > 0 && random.chance(0.5) ? moving : metadata.partitions);
      if (!partition) return;
      const cancels = partition.state.move && random.chance(0.5);
      const to = cancels ? null : random.sample(brokerIds(world), random.pick([1, 2, 2, 3, 3, 4]));
      move(world, partition.topic.name, partition.index, to);
    },
  ],
  [
    2,
    function addBroker(world) {
      if (brokerIds(world).length >= MAX_BROKERS) return;
      world.act('add a broker', async (control) => {
        await control.addBroker();
        world.journal.count('added brokers');
      });
    },
  ],
  [
    2,
    async function drainAndRemoveBroker(world) {
      const id = world.random.pick(brokerIds(world))!;
      world.act(`drain broker ${id}`, (control) => control.move(control.planMoves(id)));
      await world.time.pass(world.random.delayMs(500));
      world.act(`remove broker ${id}`, async (control) => {
        await control.removeBroker(id);
        world.journal.count('removed brokers');
      });
    },
  ],
  [1, recreateTopic],
  [
    4,
    function loseFolderOfDownBroker(world) {
      // A broker that is still stopping, or about to start, is using its files.
      if (!world.isBusy) loseFolder(world, world.random.pick(downBrokerIds(world)));
    },
  ],
  [
    2,
    async function loseLeaderAfterItsFollowers(world) {
      const partition = world.random.pick(world.metadata.partitions);
      if (!partition || partition.state.leader < 0) return;
      const { isr, leader } = partition.state;
      for (const id of [...isr.filter((other) => other !== leader), leader]) applyFault(world, 'crash', id);
      await world.finishActions();
      if (world.cluster?.findNode(leader)?.state !== 'up') world.loseFolder(leader, partition.name);
      for (const id of world.random.sample(isr, isr.length)) applyFault(world, 'start', id);
    },
  ],
  [
    2,
    async function restart(world) {
      await world.close();
      if (!world.process?.isDead) world.journal.count('clean restarts');
    },
  ],
  [1, (world) => world.process?.kill()],
  [
    5,
    function killSoon({ process, random }) {
      // Appends far outnumber the rest, so most kills are aimed at something rarer.
      const aim = random.pick([/./, /./, /metadata-0/, /^(truncate|remove)/, /^(rename|mkdir)/, /^create/]);
      process!.disk.isFatal = countdown(1 + random.delayMs(20), aim);
    },
  ],
];
