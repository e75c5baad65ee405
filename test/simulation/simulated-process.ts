import type { Cancel } from '../../src/main/system/clock.ts';
import { FileCache } from '../../src/main/system/file-cache.ts';
import type { System } from '../../src/main/system/system.ts';
import { MemoryDisk } from './memory-disk.ts';
import type { MemoryFiles } from './memory-files.ts';
import type { Network } from './network.ts';
import type { Setup } from './world.ts';

/** Few, so that files are reopened often. */
const OPEN_FILES = 12;
const MEDDLING_CHANCE = 0.03;
const DISK_TROUBLE =
  /cannot (copy|compact|delete|load|recover)|could not(?! be stored)|closed the connection|went down|resume by/i;

/** What one run of the program is given by its machine. A kill takes all of it away. */
export class SimulatedProcess {
  readonly system: System;
  readonly disk: MemoryDisk;
  /** A story that expects warnings takes them here, in place of the journal. */
  onWarning: ((message: string) => void) | null = null;
  private readonly timers = new Set<Cancel>();

  constructor(
    files: MemoryFiles,
    private readonly network: Network,
    setup: Setup,
  ) {
    const { time, random, journal } = network;
    const wait = (delayMs: number) => new Promise<void>((resolve) => this.after(delayMs, resolve));
    this.disk = new MemoryDisk(files, {
      random,
      deviceDelay: () => wait(random.delayMs(setup.maxDeviceDelayMs)),
      onKilled: (operation) => {
        journal.count('kills in a file operation');
        this.kill(`at ${operation}`);
      },
      onForbidden: ({ message }) => journal.fail(`Windows forbids this: ${message}`),
      isMeddledWith: () => {
        if (!random.chance(MEDDLING_CHANCE)) return false;
        journal.count(files.platform === 'windows' ? 'scanned files' : 'Finder files');
        return true;
      },
    });
    this.system = {
      clock: {
        nowMs: () => time.wallMs,
        after: (delayMs, callback) => this.after(delayMs, callback),
        yield: () => wait(random.delayMs(3)),
      },
      disk: this.disk.adapted,
      files: new FileCache(this.disk.adapted, 'write', OPEN_FILES),
      random: random.next,
      log: (level, message) => {
        if (this.isDead) return;
        journal.note(`${level}: ${message}`);
        if (level === 'warning' && this.onWarning) return this.onWarning(message);
        if (message.includes(' truncated ')) journal.count('truncations');
        if (message.includes('longer than its transaction.timeout.ms')) {
          journal.count('timed-out transactions');
        }
        if (message.startsWith('Cut ')) journal.count('torn tails');
        if (message.includes('resume by themselves')) journal.count('troubles told');
        if (message.includes('went down, to recover')) journal.count('brokers recovered');
        // These clients send nothing malformed.
        if (
          level === 'error' ||
          /malformed/i.test(message) ||
          (!setup.diskFails && DISK_TROUBLE.test(message))
        ) {
          journal.fail(`The cluster logged: ${message}`);
        }
      },
    };
  }

  get isDead() {
    return this.disk.isDead;
  }

  kill(when = 'between two steps') {
    this.network.journal.note(`the process is killed ${when}`);
    this.network.journal.count('kills');
    this.disk.isDead = true;
    for (const cancel of this.timers) cancel();
    this.network.reset();
  }

  /** What a closed cluster should have let go of. */
  leaks() {
    return [
      ...(this.timers.size > 0 ? [`${this.timers.size} timers`] : []),
      ...this.disk.openPaths.values(),
      ...[...this.network.ports.keys()].map((port) => `port ${port}`),
    ];
  }

  private after(delayMs: number, callback: () => void) {
    if (this.isDead) return () => {};
    const cancelTimer = this.network.time.after(delayMs, () => {
      this.timers.delete(cancel);
      callback();
    });
    const cancel = () => {
      this.timers.delete(cancel);
      cancelTimer();
    };
    this.timers.add(cancel);
    return cancel;
  }
}
