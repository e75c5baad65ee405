import { onTestFinished } from 'vitest';
import type { Disk } from '../../src/main/system/disk.ts';
import { FileCache } from '../../src/main/system/file-cache.ts';
import { realDisk } from '../../src/main/system/real-disk.ts';
import { skippingClock } from './skipping-clock.ts';
import { systemError } from './system-error.ts';

/** The real disk and clock, with the log, reads and syncs recorded, and with faults to switch on. */
export function testSystem() {
  const probe = {
    lines: [] as string[],
    logBytesRead: 0,
    synced: [] as string[],
    /** Writes to files with this suffix store half their bytes and then fail. */
    fullDiskFor: null as string | null,
    /** Folders that say they cannot be written, as they would to any user but root. */
    readOnly: [] as string[],
    sync: (_path: string) => Promise.resolve(),
  };
  const disk: Disk = {
    ...realDisk,
    open(path, mode) {
      const file = realDisk.open(path, mode);
      return {
        read(target, position) {
          if (path.endsWith('.log') && !path.includes('metadata-0')) probe.logBytesRead += target.length;
          return file.read(target, position);
        },
        write(source, position) {
          if (probe.fullDiskFor === null || !path.endsWith(probe.fullDiskFor)) {
            return file.write(source, position);
          }
          file.write(source.subarray(0, source.length >> 1), position);
          throw systemError('ENOSPC', 'write');
        },
        truncate: (size) => file.truncate(size),
        close: () => file.close(),
      };
    },
    checkWritable(directory) {
      if (probe.readOnly.includes(directory)) throw systemError('EACCES', 'access');
      realDisk.checkWritable(directory);
    },
    syncNow: (path) => void probe.synced.push(path),
    async sync(path) {
      await probe.sync(path);
      probe.synced.push(path);
    },
  };
  // A small cache makes every test reopen its files.
  const files = new FileCache(disk, 'write', 8);
  onTestFinished(() => files.closeAll());
  const log = (level: string, message: string) => void probe.lines.push(`${level} ${message}`);
  return { system: { clock: skippingClock(), disk, files, random: Math.random, log }, probe };
}
