/** How the disk fails: at one operation, or for a while; everywhere, or in some files. */
import type { Mishap } from './faults.ts';
import type { World } from './world.ts';

/** The operations that each error can come from. */
const KINDS: [code: string, operations: RegExp][] = [
  ['ENOSPC', /^(write|create|mkdir|link) /],
  ['ENOSPC', /^(write|create|mkdir|link|rename|sync) /],
  ['EIO', /^(?!access)/],
  ['EIO', /^sync /],
  ['EIO', /^(truncate|remove|rename|rmdir) /],
  ['EROFS', /^(?!sync)/],
  ['EACCES', /^(access|create|mkdir|link|rename|remove|rmdir) /],
];
const PLACES = [
  /./,
  /./,
  /./,
  /controller/,
  /broker-0/,
  /broker-1/,
  /checkpoint/,
  /index/,
  /__consumer_offsets|__transaction_state/,
  /\.(cleaned|swap|deleted|snapshot|cut)/,
];

export const failDisk: Mishap = (world) => {
  const { random, time, journal } = world;
  const [code, operations] = random.pick(KINDS)!;
  const place = random.pick(PLACES)!;
  const isOnce = random.chance(0.4);
  const rate = isOnce ? 0.3 : random.pick([1, 1, 0.3]);
  const lengthMs = isOnce ? 5000 : random.between(100, 3000);
  const untilMs = time.elapsedMs + lengthMs;
  journal.note(`> ${code} ${isOnce ? 'once' : `for ${lengthMs} ms`} at ${operations} in ${place}`);
  world.diskFailure = (operation) => {
    if (time.elapsedMs >= untilMs || !operations.test(operation) || !place.test(operation)) return null;
    if (!random.chance(rate)) return null;
    if (isOnce) world.diskFailure = null;
    journal.note(`${code} at ${operation}`);
    journal.count(operation.startsWith('sync') ? 'failed syncs' : 'failed writes');
    return code;
  };
};

/** Nobody helps: the cluster has to notice by itself. */
export async function mendDisk(world: World) {
  world.diskFailure = null;
  const { cluster } = world;
  if (!cluster || !world.setup.diskFails) return;
  await world.waitFor(() => {
    if (!world.cluster) return null;
    const { storage, controller, nodes } = cluster;
    const logs = nodes.flatMap(({ broker }) => Array.from(broker?.store.all() ?? [], ({ log }) => log));
    const failed = [controller.metadata.log, ...logs].find(({ failure }) => failure);
    if (failed) return `${failed.directory} still refuses writes`;
    if (storage.isChecking) return 'The recovery never ended';
    // Only the user can give up a folder that is lost, and does so by starting its broker.
    if (storage.trouble?.canStartAfresh && world.lostFolders.has(storage.trouble.folder)) return null;
    return storage.trouble && `The user is still told: ${storage.trouble.problem}`;
  });
}
