/**
 * Makes a disk on Windows behave as the core expects of any.
 *
 * Node opens files with every share mode, so one that we hold can be renamed or deleted. But it cannot be renamed
 * over, its folder cannot be renamed, and its name may stay taken until it is closed. Virus scanners and indexers
 * allow less still, and open each new file for a moment.
 */
import { type Disk, errorCodeOf, isSystemError } from './disk.ts';
import { isWithin } from './paths.ts';

/** Two seconds in all. The thread stands still meanwhile, so a change stays one step. */
const PAUSES_MS = [1, 2, 4, 8, 15, 30, 60, 130, 250, 500, 500, 500];
const MAX_REMEMBERED = 1000;

export interface SyncHandle {
  sync(): Promise<void>;
  syncNow(): void;
  close(): void;
}

/** What it takes from the system besides the disk's own operations. */
export interface WindowsCalls {
  openToSync(path: string, mode: 'read' | 'write'): SyncHandle;
  isDirectory(path: string): boolean;
  /** Blocks the thread. */
  pause(delayMs: number): void;
}

export function windowsDisk(disk: Disk, calls: WindowsCalls): Disk {
  const patiently = patience(calls);
  const syncs = new Set<{ path: string; finishNow(): void }>();

  /** A sync holds its file open until this thread hears of its end, so no pause would help. It is done at once instead. */
  function changing<Value>(path: string, otherPath: string, change: () => Value): Value {
    for (const sync of syncs) {
      if (isWithin(path, sync.path) || isWithin(otherPath, sync.path)) sync.finishNow();
    }
    return patiently(`change ${path}`, change);
  }

  return {
    reservesDeviceNames: true,
    open: (path, mode) =>
      mode === 'read' ? disk.open(path, mode) : patiently(path, () => disk.open(path, mode)),
    readFile: (path) => disk.readFile(path),
    writeFile: (path, content) => patiently(path, () => disk.writeFile(path, content)),
    size: (path) => patiently(`size ${path}`, () => disk.size(path)),
    list: (directory) => disk.list(directory),
    makeDirectory: (path) => patiently(path, () => disk.makeDirectory(path)),
    rename: (from, to) => changing(from, to, () => disk.rename(from, to)),
    clone: (from, to) => disk.clone(from, to),
    link: (from, to) => disk.link(from, to),
    isLinked: (path) => disk.isLinked(path),
    unlinkByCopy: (path) => disk.unlinkByCopy(path),
    remove: (path) => changing(path, path, () => disk.remove(path)),
    removeDirectory: (path) => changing(path, path, () => disk.removeDirectory(path)),
    checkWritable: (directory) => disk.checkWritable(directory),
    syncNow(path) {
      if (patiently(path, () => calls.isDirectory(path))) return;
      const handle = patiently(path, () => calls.openToSync(path, 'write'));
      try {
        handle.syncNow();
      } finally {
        handle.close();
      }
    },
    async sync(path) {
      // A folder cannot be synced, and a file only through a handle that may write.
      if (patiently(path, () => calls.isDirectory(path))) return;
      const handle = patiently(path, () => calls.openToSync(path, 'write'));
      await new Promise<void>((resolve, reject) => {
        const finish = (outcome: () => void): void => {
          // Once the handle is closed, what becomes of the sync that was under way means nothing.
          if (!syncs.delete(sync)) return;
          try {
            try {
              outcome();
            } finally {
              handle.close();
            }
            resolve();
          } catch (error) {
            reject(error);
          }
        };
        const sync = { path, finishNow: () => finish(() => handle.syncNow()) };
        syncs.add(sync);
        handle.sync().then(
          () => finish(() => {}),
          (error: unknown) =>
            finish(() => {
              throw error;
            }),
        );
      });
    },
  };
}

/** Waits for others to let go. What was waited for in vain gets no second wait under that key, until it has worked. */
function patience(calls: WindowsCalls): <Value>(key: string, action: () => Value) => Value {
  const held = new Set<string>();
  return (key, action) => {
    for (let attempt = 0; ; attempt++) {
      try {
        const value = action();
        held.delete(key);
        return value;
      } catch (error) {
        if (!isSystemError(error) || !['EPERM', 'EBUSY'].includes(errorCodeOf(error) ?? '')) throw error;
        const delayMs = held.has(key) ? undefined : PAUSES_MS[attempt];
        if (delayMs === undefined) {
          if (held.size === MAX_REMEMBERED) held.clear();
          held.add(key);
          error.message += ' (another program may have it open)';
          throw error;
        }
        calls.pause(delayMs);
      }
    }
  };
}
