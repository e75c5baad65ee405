/** One seed's story: the power goes again and again, and each time the cluster must start with all that it flushed. */
import { loadFinish, loadShelf } from '../../../src/main/cluster/replacement/interrupted.ts';
import { loadActions } from '../../../src/main/cluster/snapshots/control.ts';
import { failDisk, mendDisk } from '../disk-failures.ts';
import { applyFault, brokerIds, countdown, move, setLatency } from '../faults.ts';
import { platformOf } from '../platforms.ts';
import { Random } from '../random.ts';
import { asText, World } from '../world.ts';
import { ANY, leaderOfTopic, noteFlushedBatches, TopicPromises } from './promises.ts';
import { SETTING, SNAPSHOT, User } from './user.ts';

const ROUNDS = 6;
const STEPS_PER_ROUND = 50;
/** Appends far outnumber the rest, so most cuts are aimed at something rarer. */
const AIMS = [
  /./,
  /./,
  /metadata-0/,
  /^(truncate|remove)/,
  /^(rename|mkdir)/,
  /swap|deleted/,
  /staging|snapshots/,
];

export async function runPowerCuts(seed: number) {
  // The cluster loads these on first use, which takes real time, and so no fixed number of steps.
  await Promise.all([loadActions(), loadFinish(), loadShelf()]);
  const random = new Random(seed);
  const brokers = random.pick([1, 2, 3, 3]);
  const world = new World(random, {
    brokers,
    settings: asText({
      'log.segment.bytes': 1024,
      'log.index.interval.bytes': 200,
      'log.retention.ms': -1,
      'replica.lag.time.max.ms': 400,
    }),
    maxDeviceDelayMs: random.pick([2, 20, 200]),
    platform: platformOf(seed),
    losesPower: true,
    diskFails: random.chance(0.4),
  });
  const flushing = { 'flush.messages': '1' };
  const user = new User(world, [
    new TopicPromises('flushed', flushing, random.between(1, brokers)),
    new TopicPromises('table', { ...flushing, 'cleanup.policy': 'compact' }, random.between(1, brokers)),
    new TopicPromises('single', {}, 1),
    new TopicPromises('copied', {}, brokers),
  ]);
  world.journal.note(`seed ${seed}: ${JSON.stringify(world.setup)}`);

  return world.run(async () => {
    for (let round = 0; round < ROUNDS; round++) {
      await startAfterCut(world);
      await expectPromisesKept(world, user);
      for (const topic of user.topics) user.create(topic);
      await world.finishActions();
      await work(world, user);
    }
    await startAfterCut(world);
    await expectPromisesKept(world, user);
    if (user.hasSnapshot) user.restore();
    await world.finishActions();
    await world.close();
  });
}

async function startAfterCut(world: World) {
  const { random } = world;
  world.diskFailure = null;
  while (!world.cluster) {
    await world.start(random.chance(0.25) ? countdown(random.between(1, 60)) : undefined);
    if (!world.cluster) await cutPower(world);
  }
  world.process!.disk.isFatal = () => false;
}

/** Ends with the power gone, or now and then with only the process, which leaves the next cut more to lose. */
async function work(world: World, user: User) {
  const { random, time, journal } = world;
  const { cluster, process } = world;
  const fatalStep = random.between(0, STEPS_PER_ROUND);
  for (let step = 0; step < STEPS_PER_ROUND && world.cluster; step++) {
    if (step === fatalStep) process!.disk.isFatal = countdown(1 + random.delayMs(60), random.pick(AIMS));
    await takeStep(world, user);
    await time.pass(random.delayMs(150));
  }
  if (process!.isDead) journal.count('cuts in a file operation');
  // With no other replica, nothing may take back what lies below the recovery point.
  const single = user.topics.find(({ name }) => name === 'single')!;
  const replica = leaderOfTopic(cluster!, single.name)?.replica;
  single.promiseBelow(Number(replica?.log.recoveryPoint ?? 0));
  // A broker that has crashed takes no part in a clean stop.
  const areAllUp = !world.isBusy && cluster!.nodes.every(({ state }) => state === 'up');
  const isClosed = random.chance(0.6) && (await world.close());
  if (isClosed) journal.count('clean restarts');
  if (isClosed && areAllUp) for (const topic of user.topics) topic.promiseBelow(Infinity);
  const findLoss = noteFlushedBatches(cluster!, world.files);
  if (!process!.isDead) process!.kill();
  if (random.chance(0.15)) {
    // The next process cannot know which syncs have failed.
    world.files.device!.evict();
    return time.pass(1);
  }
  await cutPower(world);
  const loss = findLoss();
  if (loss) journal.fail(loss);
}

async function cutPower({ time, files, journal }: World) {
  // The process unwinds first, so that its errors are not taken for the next one's.
  await time.pass(1);
  const lost = files.device!.cutPower();
  journal.note(`> the power is cut, at the cost of ${JSON.stringify(lost)}`);
  journal.count('power cuts');
  if (lost.files > 0) journal.count('cuts that cost bytes');
  if (lost.entries > 0) journal.count('cuts that cost names');
}

async function takeStep(world: World, user: User) {
  const { random, journal, setup } = world;
  const topic = random.pick(user.topics)!;
  const broker = random.pick(brokerIds(world));
  const alone = async (action: () => void) => {
    await world.finishActions();
    if (world.cluster) action();
    await world.finishActions();
  };
  const steps: [weight: number, step: () => unknown][] = [
    [50, () => Array.from({ length: random.between(1, 4) }, () => user.write(topic))],
    [4, () => user.configure(topic)],
    [2, () => user.deleteRecords(topic)],
    [2, () => alone(() => user.delete(topic)).then(() => alone(() => user.create(topic)))],
    [2, () => alone(() => user.save())],
    [1, () => user.hasSnapshot && alone(() => user.restore())],
    [4, () => applyFault(world, random.pick(['crash', 'crash', 'stop', 'isolate']), broker)],
    [8, () => (['start', 'rejoin'] as const).map((fault) => applyFault(world, fault, broker))],
    [3, () => setLatency(world, broker, random.pick([0, 20, 100]))],
    [
      2,
      () =>
        topic.name === 'single' ||
        move(world, topic.name, 0, random.sample(brokerIds(world), random.between(1, 3))),
    ],
    [
      4,
      () =>
        world.act('compact', async (control) => {
          await control.cleanUp({ action: 'compact', topic: 'table', rollFirst: random.chance(0.5) });
          journal.count('compactions');
        }),
    ],
    [setup.diskFails ? 3 : 0, () => failDisk(world, [])],
    [setup.diskFails ? 3 : 0, () => mendDisk(world)],
  ];
  await random.pick(steps.flatMap(([weight, step]) => Array<() => unknown>(weight).fill(step)))!();
}

async function expectPromisesKept(world: World, user: User) {
  const { journal } = world;
  const cluster = world.cluster!;
  const { image } = cluster.controller;
  const findUnrest = () => {
    const partitions = [...image.partitions()];
    const late = partitions.find(({ state }) => state.leader < 0 || state.isr.length < state.replicas.length);
    return late ? `${late.topic.name} did not come back by itself: ${JSON.stringify(late.state)}` : null;
  };
  // As after any loss of files, the user decides if the last in-sync replicas have less than another.
  for (const { topic, state } of image.partitions()) {
    if (!state.damaged || state.leader >= 0) continue;
    journal.count('forced elections');
    world.act(`force an election for ${topic.name}`, (control) =>
      control.forceElection({ topic: topic.name, partition: 0 }),
    );
  }
  await world.waitFor(findUnrest);
  for (const topic of user.topics) {
    const { name, exists, settings, records } = topic;
    const found = image.topicNamed(name);
    if (exists !== undefined && exists !== (found !== undefined)) {
      journal.fail(`${name} is ${exists ? 'gone' : 'back'}.`);
    }
    const setting = found?.configs[SETTING];
    if (found && !settings.includes(ANY) && !settings.includes(setting)) {
      journal.fail(`${name} has lost its setting: it is ${setting}.`);
    }
    const lost = new Set(found ? topic.findLost(cluster) : records);
    for (const record of records) {
      if (record.isPromised && found && lost.has(record)) {
        journal.fail(`${name} lost offset ${record.offset}.`);
      }
      if (record.isPromised) journal.count('promised records');
      else if (lost.has(record)) journal.count('unpromised records lost');
    }
    const end = Number(leaderOfTopic(cluster, name)?.replica.log.logEndOffset ?? 0);
    topic.records = records.filter((record) => !lost.has(record) && record.offset >= topic.deletedBelow);
    Object.assign(topic, {
      exists: found !== undefined,
      settings: [setting],
      deletedBelow: Math.min(topic.deletedBelow, end),
    });
  }
  if (!user.hasSnapshot) return;
  world.act('list the snapshots', async (control) => {
    if ((await control.snapshots()).snapshots[0]?.name !== SNAPSHOT) journal.fail('The snapshot is gone.');
  });
}
