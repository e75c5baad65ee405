import { join } from 'node:path';
import { expect, test } from 'vitest';
import { realDisk, realWindowsCalls } from '../../src/main/system/real-disk.ts';
import { windowsDisk } from '../../src/main/system/windows-disk.ts';
import { diskOn } from '../simulation/disk-on.ts';
import { scratchFolder } from '../support/scratch.ts';
import { systemError } from '../support/system-error.ts';

test('syncs a file, and passes over a folder', async () => {
  const { disk, at } = diskOn('windows');
  await Promise.all([disk.adapted.sync(at('folder')), disk.adapted.sync(at('folder', 'file'))]);
  await expect(disk.adapted.sync(at('missing'))).rejects.toMatchObject({ code: 'ENOENT' });
  expect(disk.openPaths.size).toBe(0);
});

test.each([
  ['other', 'folder/file'],
  ['folder', 'moved'],
])('finishes a sync that is in the way of renaming %s to %s', async (from, to) => {
  const { disk, at } = diskOn('windows');
  const syncing = disk.adapted.sync(at('folder', 'file'));
  expect(() => disk.rename(at(from), at(to))).toThrow('EPERM');
  disk.adapted.rename(at(from), at(to));
  await syncing;
  expect([disk.size(at(from)), disk.openPaths.size]).toEqual([null, 0]);
});

test.each(['sync', 'syncNow'] as const)(
  'a failure of %s reaches whoever asked for the sync',
  async (call) => {
    const { disk, at } = diskOn('windows');
    const handle = disk.openToSync(at('other'), 'write');
    const failure = systemError('EIO', 'fsync');
    if (call === 'sync') {
      handle.sync = () => Promise.reject(failure);
    } else {
      handle.syncNow = () => {
        throw failure;
      };
    }
    disk.openToSync = () => handle;
    const syncing = disk.adapted.sync(at('other'));
    if (call === 'syncNow') disk.adapted.remove(at('other'));
    await expect(syncing).rejects.toBe(failure);
    expect(disk.openPaths.size).toBe(0);
  },
);

test('waits two seconds for another program, and only once for one that stays', () => {
  const { disk, at } = diskOn('windows');
  const file = at('folder', 'file');
  disk.heldByOthers.set(file, 2000);
  disk.adapted.rename(at('other'), file);

  disk.heldByOthers.set(file, 10_000);
  const rename = () => disk.adapted.rename(at('folder'), at('moved'));
  for (let attempt = 0; attempt < 3; attempt++) {
    expect(disk.adapted.size(at('folder'))).not.toBeNull();
    expect(rename).toThrow('another program may have it open');
  }
  expect(disk.heldByOthers.get(file)).toBe(8000);
  disk.heldByOthers.clear();
  rename();
  expect(disk.readFile(at('moved', 'file'))?.toString()).toBe('other');
});

test('works on real descriptors, also when a rename overtakes a sync', async () => {
  const disk = windowsDisk(realDisk, realWindowsCalls);
  const root = scratchFolder();
  const [first, second] = [join(root, 'first'), join(root, 'second')];
  disk.writeFile(first, 'text');
  const overtaken = disk.sync(first);
  disk.rename(first, second);
  await Promise.all([overtaken, disk.sync(second), disk.sync(root)]);
  expect(disk.readFile(second)?.toString()).toBe('text');
});
