import fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type Disk, errorCodeOf, type OpenFile } from './disk.ts';
import { type WindowsCalls, windowsDisk } from './windows-disk.ts';

/** Each sync holds a descriptor, and thousands of partitions flush together at a stop. */
const MAX_CONCURRENT_SYNCS = 16;
let runningSyncs = 0;
const waitingSyncs: (() => void)[] = [];

const plainDisk: Disk = {
  reservesDeviceNames: false,
  open: (path, mode) => new RealFile(mode === 'read' ? openToRead(path) : fs.openSync(path, 'r+')),
  readFile(path) {
    try {
      const descriptor = openToRead(path);
      try {
        return fs.readFileSync(descriptor);
      } finally {
        fs.closeSync(descriptor);
      }
    } catch (error) {
      if (errorCodeOf(error) === 'ENOENT') return null;
      throw error;
    }
  },
  writeFile: (path, content) => fs.writeFileSync(path, content),
  size: (path) => fs.statSync(path, { throwIfNoEntry: false })?.size ?? null,
  list: (directory) =>
    fs.readdirSync(directory, { withFileTypes: true }).map((entry) => ({
      name: entry.name,
      isDirectory: entry.isSymbolicLink()
        ? fs.statSync(join(directory, entry.name), { throwIfNoEntry: false })?.isDirectory() === true
        : entry.isDirectory(),
    })),
  makeDirectory: (path) => void fs.mkdirSync(path, { recursive: true }),
  rename: (from, to) => fs.renameSync(from, to),
  clone: (from, to) => succeeds(() => fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE_FORCE)),
  link: (from, to) => succeeds(() => fs.linkSync(from, to)),
  isLinked: (path) => fs.statSync(path).nlink > 1,
  unlinkByCopy(path) {
    const copy = `${path}.tmp`;
    fs.copyFileSync(path, copy, fs.constants.COPYFILE_FICLONE);
    // The original may be on the device already, and a power cut must not leave less.
    realDisk.syncNow(copy);
    realDisk.rename(copy, path);
  },
  remove: (path) => fs.rmSync(path, { force: true }),
  removeDirectory: (path) => fs.promises.rm(path, { recursive: true, force: true, maxRetries: 6 }),
  async sync(path) {
    const handle = await fs.promises.open(path, 'r');
    try {
      await handle.sync();
    } finally {
      await handle.close();
    }
  },
  syncNow(path) {
    const descriptor = fs.openSync(path, 'r');
    try {
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  },
  checkWritable: (directory) => fs.accessSync(directory, fs.constants.W_OK),
};

export const realWindowsCalls: WindowsCalls = {
  openToSync(path, mode) {
    const descriptor = fs.openSync(path, mode === 'read' ? 'r' : 'r+');
    return {
      sync: () => promisify(fs.fsync)(descriptor),
      syncNow: () => fs.fsyncSync(descriptor),
      close: () => fs.closeSync(descriptor),
    };
  },
  isDirectory: (path) => fs.statSync(path).isDirectory(),
  pause: (delayMs) => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delayMs),
};

const platformDisk = process.platform === 'win32' ? windowsDisk(plainDisk, realWindowsCalls) : plainDisk;

export const realDisk: Disk = {
  ...platformDisk,
  async sync(path) {
    if (runningSyncs < MAX_CONCURRENT_SYNCS) runningSyncs++;
    else await new Promise<void>((resolve) => waitingSyncs.push(resolve));
    try {
      await platformDisk.sync(path);
    } finally {
      const next = waitingSyncs.shift();
      if (next) next();
      else runningSyncs--;
    }
  },
};

/** File systems say "cannot" with many codes. Whatever else was wrong, the copy that follows meets it too. */
function succeeds(action: () => void): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

/**
 * Leaves the access time alone where that can be asked for: on Linux, by the file's owner or root. Does not wait
 * for a writer if the name turns out to be a pipe's.
 */
function openToRead(path: string): number {
  // A flag that the system lacks is undefined, and adds no bit.
  const { O_RDONLY, O_NONBLOCK, O_NOATIME } = fs.constants;
  try {
    return fs.openSync(path, O_RDONLY | O_NONBLOCK | O_NOATIME);
  } catch (error) {
    if (errorCodeOf(error) !== 'EPERM') throw error;
    return fs.openSync(path, O_RDONLY | O_NONBLOCK);
  }
}

class RealFile implements OpenFile {
  constructor(private readonly descriptor: number) {}

  read(target: Buffer, position: number): number {
    let total = 0;
    while (total < target.length) {
      const count = fs.readSync(this.descriptor, target, total, target.length - total, position + total);
      if (count === 0) break;
      total += count;
    }
    return total;
  }

  write(source: Buffer, position: number): void {
    for (let total = 0; total < source.length;) {
      total += fs.writeSync(this.descriptor, source, total, source.length - total, position + total);
    }
  }

  truncate(size: number): void {
    fs.ftruncateSync(this.descriptor, size);
  }

  close(): void {
    fs.closeSync(this.descriptor);
  }
}
