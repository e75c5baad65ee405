/** On real files. The simulation has the failures that a real disk cannot be asked for. */
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { DeleteRecordsApi } from '../../src/main/protocol/generated/delete-records.ts';
import { InitProducerIdApi } from '../../src/main/protocol/generated/init-producer-id.ts';
import { batchOf } from '../support/batches.ts';
import { consumeAll, createTopic, produce } from '../support/kafka-calls.ts';
import { FIRST_LOG } from '../support/mixed-log.ts';
import { systemError } from '../support/system-error.ts';
import { testCluster } from '../support/test-cluster.ts';

const { NONE, KAFKA_STORAGE_ERROR } = ErrorCode;
const PARTITION = join('broker-0', 't-0');

/** Broker 0 leads `t`, which has stored "before". */
async function running(settings: Record<string, string> = {}, brokers = 1) {
  const context = await testCluster({ brokers, settings, topics: [{ name: 't' }] });
  const { control, connect, skip } = context;
  const write = async (value: string) =>
    (await produce(await connect(), 't', batchOf([value]).bytes)).errorCode;
  const trouble = () => control.overview().storageTrouble;
  const until = (condition: () => unknown) =>
    expect
      .poll(async () => (await skip(1000), Boolean(condition())), { timeout: 20_000, interval: 1 })
      .toBe(true);
  expect(await write('before')).toBe(NONE);
  // The window in which a write does not look for its file.
  await skip(10);
  return { ...context, write, trouble, until, read: async () => consumeAll(await connect(), 't') };
}

// Windows lets nobody move a folder with open files in it.
describe.runIf(process.platform !== 'win32')('a folder that goes while the cluster runs', () => {
  test.each(['', 'broker-0', PARTITION])('"%s" refuses writes until it is moved back', async (name) => {
    const { dataFolder, write, trouble, until, read, control, probe } = await running();
    const [folder, away] = [join(dataFolder, name), `${dataFolder}-away`];
    renameSync(folder, away);
    expect(await write('refused')).toBe(KAFKA_STORAGE_ERROR);
    await control.createTopic({ name: 'other' }).catch(() => {});
    await until(trouble);
    expect(trouble()).toMatchObject({ cause: 'missing', folder, canStartAfresh: true });
    expect(probe.lines).toContainEqual(expect.stringContaining(`${folder}, was removed or moved`));
    expect(existsSync(folder)).toBe(false);

    renameSync(away, folder);
    await until(() => !trouble());
    expect(await write('after')).toBe(NONE);
    expect(await read()).toEqual(['before', 'after']);
  });

  test.each(['', 'broker-0', PARTITION])(
    '"%s" is not recovered while it is only half copied back',
    async (name) => {
      const { dataFolder, write, trouble, until, read, cluster, skip } = await running();
      const [folder, away] = [join(dataFolder, name), `${dataFolder}-away`];
      const segment = join(dataFolder, PARTITION, FIRST_LOG);
      const whole = readFileSync(segment);
      renameSync(folder, away);
      expect(await write('refused')).toBe(KAFKA_STORAGE_ERROR);
      await until(trouble);
      await until(() => !cluster.storage.isChecking);

      cpSync(away, folder, { recursive: true, filter: (path) => !path.endsWith('.sock') });
      writeFileSync(segment, whole.subarray(0, 30));
      for (let check = 0; check < 15; check++) await until(() => !cluster.storage.isChecking);
      expect(trouble()).toMatchObject({ cause: 'missing', folder: join(dataFolder, PARTITION) });
      expect(readFileSync(segment)).toHaveLength(30);

      writeFileSync(segment, whole);
      await until(() => !trouble());
      await skip(10);
      expect(await read()).toEqual(['before']);
    },
  );

  test('a copy that begins unseen is neither written to nor recovered until it is whole', async () => {
    const { dataFolder, write, trouble, until, read, cluster } = await running();
    const segment = join(dataFolder, PARTITION, FIRST_LOG);
    const whole = readFileSync(segment);
    rmSync(segment);
    writeFileSync(segment, whole.subarray(0, 30));
    cluster.system.files.closeAll();

    expect(await write('refused')).toBe(KAFKA_STORAGE_ERROR);
    for (let check = 0; check < 15; check++) await until(() => !cluster.storage.isChecking);
    expect(trouble()).toMatchObject({ cause: 'missing', folder: join(dataFolder, PARTITION) });
    expect(readFileSync(segment)).toEqual(whole.subarray(0, 30));

    writeFileSync(segment, whole);
    await until(() => !trouble());
    expect(await read()).toEqual(['before']);
  });

  test('a read-only folder that is replaced by a copy is not recovered until that is whole', async () => {
    const { dataFolder, trouble, until, cluster, probe } = await running({}, 3);
    const segment = join(dataFolder, PARTITION, FIRST_LOG);
    probe.readOnly = [join(dataFolder, 'broker-0')];
    await until(() => cluster.requireNode(0).state === 'crashed');
    writeFileSync(segment, readFileSync(segment).subarray(0, 30));
    probe.readOnly = [];

    await until(() => trouble()?.cause === 'missing');
    expect([cluster.requireNode(0).state, readFileSync(segment).length]).toEqual(['crashed', 30]);
  });

  test('an older backup of the data folder can be started afresh', async () => {
    const { dataFolder, trouble, until, cluster, control } = await running();
    const backup = `${dataFolder}-backup`;
    cpSync(dataFolder, backup, { recursive: true, filter: (path) => !path.endsWith('.sock') });
    await control.createTopic({ name: 'later' });
    rmSync(dataFolder, { recursive: true });
    await until(trouble);
    renameSync(backup, dataFolder);

    for (let check = 0; check < 5; check++) await until(() => !cluster.storage.isChecking);
    expect(trouble()).toMatchObject({ folder: dataFolder, canStartAfresh: true });
  });

  test('a folder that is back is no longer called missing while the disk is full', async () => {
    const { dataFolder, trouble, until, probe, write } = await running();
    const [folder, away] = [join(dataFolder, 'broker-0'), `${dataFolder}-away`];
    probe.fullDiskFor = '';
    expect(await write('refused')).toBe(KAFKA_STORAGE_ERROR);
    renameSync(folder, away);
    await until(() => trouble()?.cause === 'missing');
    probe.sync = () => Promise.reject(systemError('ENOSPC', 'fsync'));
    renameSync(away, folder);

    await until(() => trouble()?.cause === 'full');
    expect(trouble()?.canStartAfresh).toBe(false);
  });

  test('starting afresh gives up the folder that was shown, and no other broker’s', async () => {
    const { dataFolder, trouble, until, control } = await running({}, 3);
    for (const name of ['broker-1', 'broker-2']) rmSync(join(dataFolder, name), { recursive: true });
    await until(trouble);

    await control.startAfresh(join(dataFolder, 'broker-1'));

    expect(['broker-1', 'broker-2'].map((name) => existsSync(join(dataFolder, name)))).toEqual([true, false]);
  });

  test('the metadata refuses changes until it is moved back', async () => {
    const { dataFolder, client, trouble, until } = await running();
    const [folder, away] = [join(dataFolder, 'controller'), `${dataFolder}-away`];
    renameSync(folder, away);
    expect((await createTopic(client, { name: 'other' })).errorCode).toBe(KAFKA_STORAGE_ERROR);
    await until(trouble);
    expect(trouble()).toMatchObject({ cause: 'missing', canStartAfresh: false });
    renameSync(away, folder);
    await until(() => !trouble());
    expect((await createTopic(client, { name: 'other' })).errorCode).toBe(NONE);
  });

  test('a copy in its place is not taken for the files that are open', async () => {
    const { dataFolder, write, until, read, cluster } = await running();
    const [folder, away] = [join(dataFolder, PARTITION), `${dataFolder}-away`];
    const { broker } = cluster.requireNode(0);
    renameSync(folder, away);
    cpSync(away, folder, { recursive: true });
    expect(await write('refused')).toBe(KAFKA_STORAGE_ERROR);
    await until(() => cluster.nodes.some((node) => node.state === 'up' && node.broker !== broker));
    expect(await write('after')).toBe(NONE);
    expect(await read()).toEqual(['before', 'after']);
  });

  test.each(['broker-0', PARTITION])(
    '"%s" is missed without any write, and can be given up',
    async (name) => {
      const { dataFolder, write, trouble, until, read, control } = await running();
      rmSync(join(dataFolder, name), { recursive: true });
      await until(trouble);
      await expect(control.startAfresh(join(dataFolder, 'broker-1'))).rejects.toThrow('Nothing was given up');
      expect(await control.startAfresh(join(dataFolder, name))).toBe(true);
      await until(() => !trouble());
      expect(await write('after')).toBe(NONE);
      expect(await read()).toEqual(['after']);
    },
  );
});

test.each(['', 'broker-0', PARTITION])(
  '"%s" refuses writes, but not reads, while it is read-only',
  async (name) => {
    const { dataFolder, write, trouble, until, read, probe } = await running();
    const folder = join(dataFolder, name);
    probe.readOnly = [folder];
    await until(trouble);
    expect(trouble()).toMatchObject({ cause: 'read-only', problem: `${folder} is read-only.` });
    expect(await write('refused')).toBe(KAFKA_STORAGE_ERROR);
    expect(await read()).toEqual(['before']);
    probe.readOnly = [];
    await until(() => !trouble());
    expect(await write('after')).toBe(NONE);
    expect(await read()).toEqual(['before', 'after']);
  },
);

test('a full disk is told once, and closes no connection', async () => {
  const { dataFolder, write, trouble, until, probe, control, client } = await running();
  probe.fullDiskFor = '.log';
  for (const value of ['a', 'b']) expect(await write(value)).toBe(KAFKA_STORAGE_ERROR);
  expect(trouble()).toMatchObject({ cause: 'full', problem: `The disk that holds ${dataFolder} is full.` });
  probe.fullDiskFor = null;
  await until(() => !trouble());
  expect(await consumeAll(client, 't')).toEqual(['before']);
  expect(control.events({ limit: 2 }).map(({ message }) => message)).toEqual([
    'The data folder can be written again.',
    expect.stringContaining('is full. Free some space'),
  ]);
});

test.each([0, 1])(
  'a deletion of records is not acknowledged until broker %i has saved it',
  async (brokerId) => {
    const { cluster, client, until } = await running({}, 3);
    const { unwatched } = cluster.disk;
    const rename = unwatched.rename.bind(unwatched);
    const full = vi.spyOn(unwatched, 'rename').mockImplementation((from, to) => {
      if (to.endsWith(join(`broker-${brokerId}`, 'log-start-offset-checkpoint'))) {
        throw systemError('ENOSPC', 'rename');
      }
      rename(from, to);
    });
    const deleteFirst = async () => {
      const topics = [{ name: 't', partitions: [{ partitionIndex: 0, offset: 1n }] }];
      let outcome: object | undefined;
      void client
        .request(DeleteRecordsApi, 2, { topics, timeoutMs: 20_000 })
        .then((reply) => (outcome = reply.topics[0]!.partitions[0]));
      await until(() => outcome);
      return outcome;
    };

    expect(await deleteFirst()).toMatchObject({ errorCode: ErrorCode.REQUEST_TIMED_OUT, lowWatermark: 0n });
    full.mockRestore();
    expect(await deleteFirst()).toMatchObject({ errorCode: NONE, lowWatermark: 1n });
  },
);

test('emptying a topic says so when the disk has not saved it', async () => {
  const { cluster, control, until } = await running();
  const { unwatched } = cluster.disk;
  const rename = unwatched.rename.bind(unwatched);
  vi.spyOn(unwatched, 'rename').mockImplementation((from, to) => {
    if (to.endsWith('log-start-offset-checkpoint')) throw systemError('ENOSPC', 'rename');
    rename(from, to);
  });
  let note: string | null | undefined;

  void control.cleanUp({ action: 'empty', topic: 't' }).then((report) => (note = report.partitions[0]!.note));

  await until(() => note !== undefined);
  expect(note).toContain('has not yet saved this');
});

test('a snapshot that does not fit says so, and leaves nothing behind', async () => {
  const { dataFolder, probe, control, cluster } = await running();
  probe.fullDiskFor = '.log';
  vi.spyOn(cluster.disk, 'clone').mockReturnValue(false);
  await expect(control.saveSnapshot('s')).rejects.toThrow(
    `Snapshot "s" could not be saved. The disk that holds ${dataFolder} is full.`,
  );
  expect(readdirSync(join(dataFolder, 'snapshots'))).toEqual([]);
});

test('a snapshot is refused while a log that it would link to is in doubt', async () => {
  const { probe, control, write } = await running({ 'log.flush.interval.messages': '1' });
  probe.sync = async (path) => {
    if (path.includes(PARTITION)) throw systemError('EIO', 'fsync');
  };
  expect(await write('unsure')).toBe(KAFKA_STORAGE_ERROR);

  await expect(control.saveSnapshot('s')).rejects.toThrow('has failed (EIO)');
});

test('after failed syncs, the logs and the metadata serve again by themselves', async () => {
  const { write, trouble, until, probe, control, read } = await running({
    'log.flush.interval.messages': '1',
  });
  probe.sync = () => Promise.reject(systemError('EIO', 'fsync'));
  expect(await write('unsure')).toBe(KAFKA_STORAGE_ERROR);
  await expect(control.createTopic({ name: 'unsure' })).rejects.toThrow('EIO');
  expect(trouble()?.cause).toBe('failing');
  probe.sync = () => Promise.resolve();
  await until(() => !trouble());
  await control.createTopic({ name: 'other' });
  expect(await write('after')).toBe(NONE);
  expect(await read()).toEqual(['before', 'unsure', 'after']);
});

test("an error in a broker's timer restarts that broker, and spares the process", async () => {
  const { cluster, until, probe, read } = await running();
  const node = cluster.requireNode(0);
  const { broker } = node;
  broker!.services.clock.after(1, () => {
    throw new Error('A bug');
  });
  await until(() => node.state === 'up' && node.broker !== broker);
  expect(probe.lines).toContainEqual(expect.stringMatching(/^error Broker 0 failed in a timer.*A bug/));
  expect(await read()).toEqual(['before']);
});

test('a broker whose timer fails at every start is left down in the end', async () => {
  const { cluster, until, control } = await running();
  const node = cluster.requireNode(0);
  for (let run = 0; run < 4; run++) {
    const { broker } = node;
    broker!.services.clock.after(1, () => {
      throw new Error('A bug');
    });
    await until(() => node.broker !== broker && !cluster.storage.isChecking);
  }
  expect(node.state).toBe('crashed');
  expect(control.events({ limit: 9 }).map(({ message }) => message)).toContainEqual(
    expect.stringContaining('keeps failing, and stays down'),
  );
});

test('others lead in place of a broker whose folder is read-only, until it can be written again', async () => {
  const { dataFolder, cluster, until, probe, trouble } = await running({}, 3);
  const leader = () => cluster.controller.requireTopic('t').partitions[0]!.leader;
  probe.readOnly = [join(dataFolder, 'broker-0')];
  await until(() => leader() === 1);
  probe.readOnly = [];
  await until(() => !trouble());
  expect(cluster.requireNode(0).state).toBe('up');
});

test('a retry is not acknowledged under flush.messages=1 while its topic is not on the device', async () => {
  const { probe, control, client } = await running({ 'log.flush.interval.messages': '1' });
  const { producerId: id } = await client.request(InitProducerIdApi, 4, { transactionalId: null });
  probe.sync = async (path) => {
    if (path.includes('controller')) throw systemError('EIO', 'fsync');
  };
  await expect(control.createTopic({ name: 'unsure' })).rejects.toThrow('EIO');
  const send = () =>
    produce(client, 'unsure', batchOf(['once'], { producer: { id, epoch: 0, baseSequence: 0 } }).bytes);

  expect([(await send()).errorCode, (await send()).errorCode]).toEqual([
    KAFKA_STORAGE_ERROR,
    KAFKA_STORAGE_ERROR,
  ]);
});

test('an old segment that cannot be deleted costs neither reads nor writes', async () => {
  const { cluster, control, write, until, dataFolder } = await running({ 'log.segment.bytes': '1024' });
  for (const value of ['x'.repeat(900), 'kept']) expect(await write(value)).toBe(NONE);
  const leader = cluster
    .requireNode(0)
    .broker!.services.replicas.requireLeader(cluster.controller.requireTopic('t'), 0);
  const { unwatched } = cluster.disk;
  const rename = unwatched.rename.bind(unwatched);
  const held = vi.spyOn(unwatched, 'rename').mockImplementation((from, to) => {
    if (from.endsWith(FIRST_LOG)) throw systemError('EBUSY', 'rename');
    rename(from, to);
  });

  leader.deleteBelow(2n);
  await until(() => control.events({ limit: 1 })[0]?.message.includes('cannot delete old segments'));

  expect(await write('after')).toBe(NONE);
  expect(leader.isCurrent).toBe(true);
  held.mockRestore();
  await until(() => !existsSync(join(dataFolder, PARTITION, FIRST_LOG)));
});
