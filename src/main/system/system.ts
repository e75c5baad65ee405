import { type Clock, realClock } from './clock.ts';
import type { Disk } from './disk.ts';
import { FileCache } from './file-cache.ts';
import type { Logger } from './logger.ts';
import { realDisk } from './real-disk.ts';

/** Everything outside the process that the core touches, so that a test can replace it. */
export interface System {
  clock: Clock;
  disk: Disk;
  files: FileCache;
  /** In [0, 1). Not for secrets. */
  random: () => number;
  log: Logger;
}

export function realSystem(log: Logger): System {
  return {
    clock: realClock,
    disk: realDisk,
    files: new FileCache(realDisk, 'write'),
    random: Math.random,
    log,
  };
}
