/** One seed's story: groups and transactions run on topics that are being cleaned, through faults and after them. */
import type { NewTopic } from '../../../src/main/controller/topic-plans.ts';
import { failDisk } from '../disk-failures.ts';
import { brokerIds, createMissingTopics, MISHAPS, recreateTopic, revive, setLatency } from '../faults.ts';
import { heal, suffer } from '../ordeal.ts';
import { platformOf } from '../platforms.ts';
import { Random } from '../random.ts';
import { asText, type Setup, World } from '../world.ts';
import { Cast } from './cast.ts';
import { SESSION_TIMEOUT_MS } from './member.ts';
import { applicationMishaps } from './mishaps.ts';
import { EVENTS, INPUT, TABLE } from './programs.ts';
import { Stage } from './stage.ts';
import { findMiscopy } from './transaction-history.ts';

const MISHAPS_PER_RUN = 60;
const CLUSTER_MISHAPS = MISHAPS.filter(([, mishap]) => mishap !== recreateTopic);

export function runApplications(seed: number, diskFails = false) {
  const random = new Random(seed);
  const world = new World(random, { ...chooseSetup(random), platform: platformOf(seed), diskFails });
  const topics = chooseTopics(random);
  world.journal.note(`seed ${seed}: ${JSON.stringify({ ...world.setup, topics })}`);
  const stage = new Stage(world);
  const cast = new Cast(stage);

  return world.run(async () => {
    await world.start();
    createMissingTopics(world, topics);
    await world.finishActions();
    // Over links that take no time, hardly anything is written and not yet replicated.
    if (random.chance(0.8)) for (const id of brokerIds(world)) setLatency(world, id, random.between(1, 25));
    world.network.lossRate = random.pick([0, 0.02, 0.05]);
    stage.isStormy = true;
    cast.start();
    const mishaps = [...CLUSTER_MISHAPS, ...applicationMishaps(cast)];
    if (diskFails) mishaps.push([30, failDisk], [30, failDisk]);
    for (let round = 0; round < 4; round++) {
      await suffer(world, topics, mishaps, MISHAPS_PER_RUN / 4);
      stage.states.checkRunning();
      stage.transactions.check();
      // Left to chance, brokers would be down for so long that few transactions got through.
      if (random.chance(0.6)) await relent(world, topics);
    }
    stage.isStormy = false;
    await heal(world, topics);
    await settle(cast);
    await world.converge();
    stage.states.checkRunning();

    // What has been compacted must also do for a new start.
    await world.close();
    await revive(world);
    await heal(world, topics);
    await world.converge();
    stage.states.checkRunning();
    await world.close();
  });
}

async function relent(world: World, topics: NewTopic[]) {
  const { network, random, time } = world;
  const { lossRate } = network;
  await heal(world, topics);
  network.lossRate = lossRate;
  for (const id of brokerIds(world)) setLatency(world, id, random.between(0, 25));
  await time.pass(random.between(200, 1500));
}

async function settle(cast: Cast) {
  const { world, ledgers, transactions, states } = cast.stage;
  // As in Kafka, a transaction's timeout goes by the clock, so one that was set back delays it.
  world.time.jump(world.time.latestWallMs - world.time.wallMs);
  cast.stopWriters();
  await world.waitFor(() => (cast.isWriting ? 'A producer never finished its transaction' : null));
  await world.waitFor(() => {
    for (const group of cast.groups) if (group.running.length === 0) cast.addMember(group);
    const open = transactions.findOpen();
    if (open) return `A transaction hangs in ${open.name} at offset ${open.stableEnd}`;
    const [unfinished] = states.openTransactions();
    if (unfinished) return `The transaction of ${unfinished.id} is still ${unfinished.state}`;
    return cast.watchers.findUnrest() ?? cast.copiers.findUnrest();
  });
  transactions.check();
  const miscopy = findMiscopy(ledgers.of(INPUT), ledgers.of(EVENTS, TABLE));
  if (miscopy) world.journal.fail(miscopy);
  for (const program of cast.running) program.kill();
}

/** Small segments and short intervals, so that everything is cleaned many times in one run. */
export const BRISK_SETTINGS = {
  'log.segment.bytes': 1024,
  'log.retention.ms': -1,
  'log.message.timestamp.after.max.ms': Number.MAX_SAFE_INTEGER,
  'offsets.topic.num.partitions': 1,
  'transaction.state.log.num.partitions': 1,
  'transaction.abort.timed.out.transaction.cleanup.interval.ms': 500,
  'group.min.session.timeout.ms': SESSION_TIMEOUT_MS,
  'group.consumer.min.session.timeout.ms': SESSION_TIMEOUT_MS,
  'group.consumer.session.timeout.ms': SESSION_TIMEOUT_MS,
  'group.consumer.min.heartbeat.interval.ms': 500,
  'group.consumer.heartbeat.interval.ms': 500,
  'producer.id.expiration.ms': 2 ** 31 - 1,
};

function chooseSetup(random: Random): Setup {
  const brokers = random.pick([1, 2, 3, 3, 3, 3, 4]);
  const replicationFactor = () => Math.min(brokers, random.pick([2, 3, 3]));
  const settings = {
    ...BRISK_SETTINGS,
    'min.insync.replicas': random.pick([1, 1, 2]),
    'replica.lag.time.max.ms': random.pick([500, 500, 2000]),
    'leader.imbalance.check.interval.seconds': random.pick([2, 300]),
    'log.index.interval.bytes': random.pick([100, 4096]),
    'log.retention.check.interval.ms': random.pick([500, 2000]),
    'log.cleaner.backoff.ms': random.pick([500, 1500]),
    'log.cleaner.min.cleanable.ratio': random.pick([0.01, 0.5]),
    'log.cleaner.delete.retention.ms': random.pick([0, 0, 1000, 5000, 86_400_000]),
    'log.cleaner.dedupe.buffer.size': random.pick([1024, 1 << 20]),
    'offsets.commit.timeout.ms': random.pick([300, 5000]),
    'offsets.retention.check.interval.ms': random.pick([1000, 600_000]),
    'offsets.topic.num.partitions': random.between(1, 2),
    'offsets.topic.replication.factor': replicationFactor(),
    'offsets.topic.segment.bytes': 4096,
    'transaction.state.log.num.partitions': random.between(1, 2),
    'transaction.state.log.replication.factor': replicationFactor(),
    'transaction.state.log.segment.bytes': random.pick([1024, 4096]),
    'transaction.remove.expired.transaction.cleanup.interval.ms': 1000,
    'transactional.id.expiration.ms': random.pick([4000, 604_800_000]),
    'group.initial.rebalance.delay.ms': random.pick([0, 0, 300]),
  };
  return {
    brokers,
    settings: asText(settings),
    maxDeviceDelayMs: random.pick([2, 20, 50]),
    sparesLastCopies: true,
  };
}

function chooseTopics(random: Random): NewTopic[] {
  const retention = () => ({
    'retention.ms': random.pick([-1, 2000, 8000]),
    'retention.bytes': random.pick([-1, 1500, 4000]),
  });
  const topic = (name: string, partitions: number, configs: Record<string, string | number> = {}) => ({
    name,
    partitions,
    replicationFactor: random.pick([1, 2, 2, 3, 3, 3]),
    configs: Object.entries(asText(configs)).map(([name, value]) => ({ name, value })),
  });
  return [
    topic(EVENTS, 2, retention()),
    topic(TABLE, 1, {
      'cleanup.policy': random.pick(['compact', 'compact', 'compact,delete']),
      ...retention(),
    }),
    topic(INPUT, 2),
  ];
}
