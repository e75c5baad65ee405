/** What goes wrong in the applications, and what their admins do. */
import { OFFSETS_TOPIC, TRANSACTIONS_TOPIC } from '../../../src/shared/topic-name.ts';
import { applyFault, type MISHAPS } from '../faults.ts';
import { liveReplica } from '../audit.ts';
import type { Cast } from './cast.ts';
import type { Stage } from './stage.ts';
import { SESSION_TIMEOUT_MS } from './member.ts';
import { deleteSomeRecords, EVENTS, INPUT, TABLE } from './programs.ts';

const MAX_PARTITIONS = 4;
/** By role, the requests before which a stall does most harm. */
const STALLS: Record<string, string[]> = {
  watchers: ['SyncGroup', 'OffsetCommit'],
  copiers: ['SyncGroup', 'Produce', 'TxnOffsetCommit', 'EndTxn'],
  writer: ['Produce', 'EndTxn'],
};
/** A setting that has no effect and may be long. Forty such changes fill a segment of the metadata log. */
const BULKY_SETTING = 'leader.replication.throttled.replicas';
const BULK = `${'0'.repeat(30_000)}:`;

export function applicationMishaps(cast: Cast): typeof MISHAPS {
  const { stage, groups, watchers } = cast;
  const { random, journal } = stage.world;
  const anyMember = () => random.pick(random.pick(groups).running)?.program;
  const anyWorker = () => random.pick(cast.running.filter(({ name }) => !/^(producer|reader)/.test(name)));
  return [
    [30, () => cast.addMember(random.pick(groups))],
    [25, () => cast.migrate(random.pick(groups))],
    [8, () => cast.addWriter()],
    [15, () => ambushCoordinator(stage)],
    [
      5,
      async function keepBrokerDownWhileOthersClean(world) {
        const id = random.pick(world.metadata.find(TABLE, 0)!.state.replicas);
        applyFault(world, 'crash', id);
        await world.time.pass(random.between(2000, 4000));
        stage.auditAll();
        applyFault(world, 'start', id);
      },
    ],
    [
      12,
      function stopMember() {
        const program = anyMember();
        program?.note('is asked to stop');
        if (program) program.isStopping = true;
      },
    ],
    [
      12,
      function killProgram() {
        const program = anyWorker();
        program?.note('is killed');
        program?.kill();
        if (program?.name.startsWith('writer') && random.chance(0.7)) cast.addWriter();
      },
    ],
    [
      30,
      function stallProgram() {
        const program = anyWorker();
        const before = random.pick([undefined, ...(STALLS[program?.name.split('-')[0] ?? ''] ?? [])]);
        if (program) program.stall = { ms: random.between(500, 6000), before };
      },
    ],
    [
      4,
      function changeSubscription() {
        const member = random.pick(watchers.running);
        if (member) member.topics = cast.chooseTopics(watchers, member.instanceId);
      },
    ],
    [
      3,
      function growTopic(world) {
        const topic = random.pick([EVENTS, INPUT]);
        const total = stage.ledgers.of(topic).length + 1;
        if (total <= MAX_PARTITIONS) {
          world.act(`grow ${topic} to ${total}`, (control) => control.addPartitions(topic, total));
        }
      },
    ],
    [
      10,
      async function emptyAndDeleteGroup(world) {
        for (const { program } of watchers.running) program.isStopping = true;
        // Static members keep their places until their sessions end.
        const isStatic = watchers.running.some(({ instanceId }) => instanceId !== null);
        await world.time.pass(random.between(600, 1200) + (isStatic ? SESSION_TIMEOUT_MS : 0));
        stage.commits.deletable.add(watchers.id);
        world.act(`delete ${watchers.id}`, async (control) => {
          await control.deleteGroup(watchers.id);
          journal.count('deleted groups');
        });
        cast.addMember(watchers);
      },
    ],
    [
      3,
      function abortTransaction(world) {
        const id = random.pick(stage.states.openTransactions())?.producerId;
        if (id !== undefined) {
          world.act(`abort the transaction of producer ${id}`, (control) => control.abortTransaction(id));
        }
      },
    ],
    [6, () => void cast.launch('admin').run(deleteSomeRecords)],
    [
      8,
      function cleanUpNow(world) {
        const topic = random.pick([EVENTS, TABLE, TABLE, OFFSETS_TOPIC, TRANSACTIONS_TOPIC]);
        const action = random.chance(0.2) ? 'roll' : topic === EVENTS ? 'retention' : 'compact';
        const request = { action, topic, rollFirst: random.chance(0.5) } as const;
        world.act(`${action} ${topic}`, (control) => control.cleanUp(request));
      },
    ],
    [
      4,
      function fillMetadataLog(world) {
        const resource = { type: 'topic', name: INPUT } as const;
        const values = [...Array.from({ length: 40 }, (_, count) => `${BULK}${count}`), null];
        world.act('fill the metadata log', (control) =>
          Promise.all(values.map((value) => control.setConfig(resource, BULKY_SETTING, value))),
        );
      },
    ],
  ];
}

/** Crashes a coordinator just as it has a record that nobody else has, or just as a tombstone has become safe. */
function ambushCoordinator(stage: Stage) {
  const { world, ledgers } = stage;
  const ledger = world.random.pick(ledgers.of(OFFSETS_TOPIC, TRANSACTIONS_TOPIC));
  if (!ledger) return;
  const partition = world.metadata.find(ledger.topic, ledger.index)!;
  const awaitsTombstone = ledger.topic === OFFSETS_TOPIC && world.random.chance(0.5);
  let judgedBelow = ledger.end;
  world.observers.add(function watch() {
    const { leader } = partition.state;
    const isDue = awaitsTombstone
      ? ledger.entries.slice(judgedBelow).some(({ value }) => !value)
      : Number(liveReplica(world.cluster, leader, partition)?.log.logEndOffset) > ledger.end;
    judgedBelow = ledger.end;
    if (isDue || !stage.isStormy) world.observers.delete(watch);
    if (!isDue || !stage.isStormy || leader < 0) return;
    applyFault(world, 'crash', leader);
    applyFault(world, 'start', leader);
  });
}
