/** One seed's story: a cluster under traffic is put through faults, left to heal, and then has its clock disturbed. */
import { findLeftovers } from './audit.ts';
import type { Client } from './client.ts';
import { Consumer } from './consumer.ts';
import { failDisk } from './disk-failures.ts';
import { brokerIds, createMissingTopics, disturbClock, MISHAPS, revive, setLatency } from './faults.ts';
import { heal, suffer } from './ordeal.ts';
import { platformOf } from './platforms.ts';
import { BULK_BYTES, BulkProducer, HastyProducer, IdempotentProducer } from './producer.ts';
import { Random } from './random.ts';
import { asText, type Setup, World } from './world.ts';

const MISHAPS_PER_RUN = 40;

export function runReplication(seed: number, diskFails = false) {
  const random = new Random(seed);
  const world = new World(random, { ...chooseSetup(random), platform: platformOf(seed), diskFails });
  const topics = ['orders', 'payments'].slice(0, random.pick([1, 1, 2])).map((name, place) => ({
    name,
    partitions: place === 0 ? random.between(1, 2) : 1,
    replicationFactor: random.pick([1, 2, 2, 3, 3, 3, 4]),
  }));
  world.journal.note(`seed ${seed}: ${JSON.stringify({ ...world.setup, topics })}`);

  return world.run(async () => {
    await revive(world);
    createMissingTopics(world, topics);
    // Over links that take no time, followers are hardly ever behind.
    if (random.chance(0.5)) for (const id of brokerIds(world)) setLatency(world, id, random.between(0, 40));
    const clients = topics.flatMap(({ name, partitions }) =>
      Array.from({ length: partitions }, (_, index) =>
        [IdempotentProducer, HastyProducer, Consumer].map((Kind) => new Kind(world, name, index)),
      ).flat(),
    );
    clients.push(new IdempotentProducer(world, 'orders', 0));
    const fitsBulk = Number(world.setup.settings['log.segment.bytes']) > BULK_BYTES;
    if (fitsBulk && random.chance(0.05)) clients.push(new BulkProducer(world, 'orders', 0));

    world.network.lossRate = random.pick([0, 0.03, 0.1]);
    await withTraffic(world, clients, async () => {
      const mishaps: typeof MISHAPS = [...MISHAPS, [1, createAwkwardTopic]];
      if (diskFails) mishaps.push([12, failDisk], [12, failDisk]);
      await suffer(world, topics, mishaps, MISHAPS_PER_RUN);
      await heal(world, topics);
    });
    await world.converge();
    await expectService(world, clients);
    await expectClockToChangeNothing(world, clients);
    await world.converge();
    const ids = brokerIds(world);
    await world.close();
    world.audit();
    for (const path of findLeftovers(world.files, ids, world.metadata.partitions)) {
      world.journal.fail(`${path} was left behind.`);
    }
  });
}

/** Linux must keep these apart from the others, and a disk that cannot must never be given them. */
function createAwkwardTopic(world: World) {
  // Between its deletion and its return, a twin could rightly take its place for good.
  if (!world.metadata.find('orders', 0)) return;
  createMissingTopics(world, [{ name: world.random.pick(['Orders', 'aux.orders']), replicationFactor: 2 }]);
}

function chooseSetup(random: Random): Setup {
  const settings = {
    'min.insync.replicas': random.pick([1, 1, 2, 2, 3]),
    'replica.lag.time.max.ms': random.pick([200, 500, 2000, 30_000]),
    'unclean.leader.election.enable': random.chance(0.15),
    'leader.imbalance.check.interval.seconds': random.pick([2, 300]),
    'log.segment.bytes': random.pick([1024, 1024, 4096, 1 << 20]),
    'log.index.interval.bytes': random.pick([100, 4096]),
    ...(random.chance(0.1) && { 'log.flush.interval.messages': random.between(1, 10) }),
    // The audit of this scenario compares whole logs.
    'log.retention.ms': -1,
    // As in Kafka, a producer that a leap of the clock has expired may be stored twice.
    'producer.id.expiration.ms': 2 ** 31 - 1,
  };
  return {
    brokers: random.pick([1, 2, 3, 3, 3, 4, 5]),
    settings: asText(settings),
    maxDeviceDelayMs: random.pick([2, 20, 200]),
  };
}

async function withTraffic(world: World, clients: Client[], meanwhile: () => Promise<void>) {
  const { time, random } = world;
  let isOver = false;
  let running = clients.length;
  const keepWorking = async (client: Client) => {
    while (!isOver) await time.pass((await client.work()) ? random.between(0, 500) : random.between(30, 400));
    running--;
  };
  for (const client of clients) keepWorking(client).catch((error) => world.journal.fail(String(error)));
  await meanwhile();
  isOver = true;
  await world.waitFor(() => (running > 0 ? 'A request was never answered' : null));
}

async function expectService(world: World, clients: Client[]) {
  const serve = async (client: Client) => {
    for (let attempts = 1; !(await client.work()); attempts++) {
      if (attempts === 50) return world.journal.fail('The healed cluster does not serve a client.');
    }
  };
  await Promise.all(clients.map(serve));
}

async function expectClockToChangeNothing(world: World, clients: Client[]) {
  const { metadata, random, time, setup } = world;
  // Slow links keep followers a little behind, which is when a leap could be taken for lag.
  const latencyMs = Math.min(40, Math.floor(Number(setup.settings['replica.lag.time.max.ms']) / 16));
  for (const id of brokerIds(world)) setLatency(world, id, latencyMs);
  // Followers that flush wait for the device too, and one as slow as the limit makes them late in earnest.
  if (setup.settings['log.flush.interval.messages']) {
    setup.maxDeviceDelayMs = Math.min(setup.maxDeviceDelayMs, latencyMs);
  }
  world.act('elect preferred leaders', (control) => control.electPreferred());
  await world.finishActions();
  const changesBefore = metadata.partitionChanges;
  await withTraffic(world, clients, async () => {
    for (let count = 0; count < 4; count++) {
      await time.pass(random.between(0, 200));
      disturbClock(world);
    }
  });
  if (metadata.partitionChanges > changesBefore) {
    world.journal.fail('A jump of the clock or a sleep changed a leader or an ISR.');
  }
}
