/** A kill, and a failing disk, at each change that a save, a restore, a reset or a load makes. */
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Cluster } from '../../src/main/cluster/cluster.ts';
import { controlCluster } from '../../src/main/cluster/control.ts';
import { readManifest } from '../../src/main/cluster/snapshots/manifest.ts';
import { BrokerSettings } from '../../src/main/controller/config/broker-settings.ts';
import { FileCache } from '../../src/main/system/file-cache.ts';
import { MemoryDisk } from '../simulation/memory-disk.ts';
import { MemoryFile, MemoryFiles } from '../simulation/memory-files.ts';
import type { Platform } from '../simulation/platforms.ts';
import { Random } from '../simulation/random.ts';
import { systemError } from '../support/system-error.ts';
import { contentsOf, filler, SMALL_SEGMENTS, write } from './contents.ts';

const DATA = join('/', 'data');
const SNAPSHOTS = join(DATA, 'snapshots');
const SETTINGS = new BrokerSettings({ 'offsets.topic.num.partitions': '1' });

type Run = Awaited<ReturnType<typeof start>>;

/** A new process, on a clock that stands still. */
async function start(files: MemoryFiles, canLink = true) {
  const random = new Random(1);
  let onKilled = () => {};
  const killed = new Promise<void>((resolve) => (onKilled = resolve));
  const wait = () => (disk.isDead ? new Promise<void>(() => {}) : Promise.resolve());
  const complaints: string[] = [];
  const onForbidden = ({ message }: Error) => void complaints.push(message);
  const disk: MemoryDisk = new MemoryDisk(files, { random, deviceDelay: wait, onKilled, onForbidden });
  disk.canLink = canLink;
  const nowMs = Date.now();
  const system = {
    clock: { nowMs: () => nowMs, after: () => () => {}, yield: wait },
    disk: disk.adapted,
    files: new FileCache(disk.adapted, 'write'),
    random: Math.random,
    log(_: string, message: string) {
      if (/aside|lost/.test(message)) complaints.push(message);
    },
  };
  const bind = (port: number) => Promise.resolve({ port, accept() {}, close: () => Promise.resolve() });
  const cluster = await Cluster.start(
    { dataFolder: DATA, port: 9092, brokers: 2 },
    { system, settings: SETTINGS, bind, onChange() {} },
  );
  await setImmediate();
  return { cluster, control: controlCluster(cluster), disk, killed, complaints };
}

/** With its links. */
function copyOf(files: MemoryFiles) {
  const copy = new MemoryFiles(files.platform);
  const copied = new Map<MemoryFile, MemoryFile>();
  for (const [path, file] of filesIn(files, DATA)) {
    copy.makeDirectory(join(path, '..'));
    const twin = copied.get(file) ?? Object.assign(new MemoryFile(), { links: file.links });
    if (!copied.has(file)) twin.write(file.bytes, 0);
    copied.set(file, twin);
    copy.add(path, twin, 'link');
  }
  return copy;
}

function filesIn(files: MemoryFiles, path: string): [string, MemoryFile][] {
  const entry = files.find(path);
  if (entry instanceof MemoryFile) return [[path, entry]];
  return [...(entry?.keys() ?? [])].sort().flatMap((name) => filesIn(files, join(path, name)));
}

function bytesIn(files: MemoryFiles, path: string) {
  return filesIn(files, path)
    .map(([name, { bytes }]) => `${name} ${bytes.toString('base64')}`)
    .join('\n');
}

/** The snapshot `old` has "Kept" and "t". Since then, "t" has grown, and "kept" has taken the other's place. */
async function prepare(platform: Platform, canLink: boolean) {
  const files = new MemoryFiles(platform);
  const run = await start(files, canLink);
  const { control } = run;
  const commit = (offset: bigint) =>
    control.setOffsets({ group: 'g', offsets: [{ topic: 't', partition: 0, offset }] });
  await control.createTopic({ name: 't', configs: SMALL_SEGMENTS });
  await control.createTopic({ name: 'Kept', replicationFactor: 1 });
  await write(control, 't', filler(4));
  await write(control, 'Kept', ['a=1']);
  await commit(2n);
  await control.saveSnapshot('old');
  await control.deleteTopic('Kept');
  await control.createTopic({ name: 'kept', replicationFactor: 1 });
  await write(control, 'kept', ['b=2']);
  await write(control, 't', ['late=1']);
  await commit(5n);
  await setImmediate();
  const before = contentsOf(run);
  await run.cluster.close();
  return { files, before };
}

/** Loads the snapshot's copy of t-0 over the present one. */
function load({ control, disk }: Run) {
  const source = join(SNAPSHOTS, 'old');
  const manifest = readManifest(disk, source);
  if (typeof manifest === 'string') throw new Error(manifest);
  const [{ replicas: _, ...log }] = manifest.topics[0]!.partitions as [
    (typeof manifest.topics)[0]['partitions'][0],
  ];
  return control.adoptLogs({ topic: 't', partitionCount: 2, partitions: [0], replace: true }, source, [log]);
}

/** Each change in turn is the one at which the process dies, or the disk fails, until the action has no more. */
async function* interrupt(
  base: MemoryFiles,
  canLink: boolean,
  how: 'kill' | 'fail',
  act: (run: Run) => Promise<unknown>,
) {
  for (let step = 0; ; step++) {
    const files = copyOf(base);
    const run = await start(files, canLink);
    let [changes, at] = [0, ''];
    run.disk.isFatal = (operation) => {
      if (changes++ !== step) return false;
      at = operation;
      if (how === 'fail') throw systemError('EIO', 'write', operation);
      return true;
    };
    const isDone = await Promise.race([
      act(run).then(
        () => true,
        () => false,
      ),
      run.killed.then(() => false),
    ]);
    await setImmediate();
    run.disk.isFatal = () => false;
    if (at === '') return;
    if (how === 'fail') {
      for (const id of [0, 1]) await run.control.applyFault(id, 'start');
      await setImmediate();
    }
    expect(run.complaints, at).toEqual([]);
    yield { files, at, isDone, run: how === 'fail' ? run : await start(files, canLink) };
  }
}

/** What a killed process still had queued can only unwind. */
function ignoreKilled(error: unknown) {
  if (!(error instanceof Error && error.message === 'The process was killed.')) throw error;
}
beforeAll(() => void process.on('uncaughtException', ignoreKilled).on('unhandledRejection', ignoreKilled));
afterAll(() => void process.off('uncaughtException', ignoreKilled).off('unhandledRejection', ignoreKilled));

describe.each([
  { how: 'kill', platform: 'windows', canLink: true },
  { how: 'fail', platform: 'macos', canLink: false },
] as const)('$how at each step, on $platform', ({ how, platform, canLink }) => {
  test.each([
    ['restore', ({ control }: Run) => control.restoreSnapshot('old')],
    ['reset', ({ control }: Run) => control.reset(true)],
    ['load', load],
  ])('a %s happens wholly or not at all', async (_, act) => {
    const { files: base, before } = await prepare(platform, canLink);
    const whole = await start(copyOf(base), canLink);
    await act(whole);
    const after = contentsOf(whole);
    expect(after).not.toEqual(before);

    const saved = bytesIn(base, SNAPSHOTS);
    const outcomes = [];
    for await (const { files, at, isDone, run } of interrupt(base, canLink, how, act)) {
      const found = contentsOf(run);
      const hasHappened = isDone || found.partitions['t-0']?.replicas[0]?.end !== 5n;
      expect(found, at).toEqual(hasHappened ? after : before);
      expect(run.complaints, at).toEqual([]);
      expect(bytesIn(files, SNAPSHOTS), at).toBe(saved);
      if (how === 'kill') expect(files.find(join(DATA, 'staging')), at).toBeUndefined();
      outcomes.push(hasHappened);
    }
    // One step decides, and there are many on either side of it.
    const decisive = outcomes.indexOf(true);
    expect(outcomes.lastIndexOf(false)).toBe(decisive - 1);
    expect(Math.min(decisive, outcomes.length - decisive)).toBeGreaterThan(15);
  });

  test('a save over another leaves one of the two whole, and the cluster as it was', async () => {
    const { files: base, before } = await prepare(platform, canLink);
    const outcomes = new Set<string>();
    const save = ({ control }: Run) => control.saveSnapshot('old', true);
    for await (const { files, at, isDone, run } of interrupt(base, canLink, how, save)) {
      expect(contentsOf(run), at).toEqual(before);
      expect(
        (await run.control.snapshots()).snapshots.map(({ name }) => name),
        at,
      ).toEqual(['old']);
      const folder = join(SNAPSHOTS, 'old');
      const isOld = !isDone && bytesIn(files, folder) === bytesIn(base, folder);
      outcomes.add(isOld ? 'old' : 'new');
      if (isOld) continue;
      await run.control.reset(false);
      await run.control.restoreSnapshot('old');
      expect(contentsOf(run), at).toEqual(before);
    }
    expect([...outcomes]).toEqual(['old', 'new']);
  });
});
