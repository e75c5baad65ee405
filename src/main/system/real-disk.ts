import fs from 'node:fs';
import { join } from 'node:path';
import { type Disk, errorCodeOf, type OpenFile } from './disk.ts';

/** Each sync holds a descriptor, and thousands of partitions flush together at a stop. */
const MAX_CONCURRENT_SYNCS = 16;
let runningSyncs = 0;
const waitingSyncs: (() => void)[] = [];

export const realDisk: Disk = {
  open: (path, mode) => new RealFile(fs.openSync(path, mode === 'read' ? 'r' : 'r+')),
  readFile(path) {
    try {
      return fs.readFileSync(path);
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
  remove: (path) => fs.rmSync(path, { force: true }),
  removeDirectory: (path) => fs.promises.rm(path, { recursive: true, force: true, maxRetries: 3 }),
  async sync(path) {
    if (runningSyncs < MAX_CONCURRENT_SYNCS) runningSyncs++;
    else await new Promise<void>((resolve) => waitingSyncs.push(resolve));
    try {
      await syncPath(path);
    } finally {
      const next = waitingSyncs.shift();
      if (next) next();
      else runningSyncs--;
    }
  },
};

async function syncPath(path: string): Promise<void> {
  // Windows cannot sync a directory, and syncs a file only through a writable handle.
  const windows = process.platform === 'win32';
  if (windows && (await fs.promises.stat(path)).isDirectory()) return;
  const handle = await fs.promises.open(path, windows ? 'r+' : 'r');
  try {
    await handle.sync();
  } finally {
    await handle.close();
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
