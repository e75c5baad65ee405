import { messageOf } from '../../shared/errors.ts';
import type { System } from '../system/system.ts';

/** The log changed under a compaction, or was closed. The log is whole, and a later one starts over. */
export class Interrupted extends Error {
  override readonly name = 'Interrupted';
}

/** Files that a compaction has begun, and that are not yet part of the log. */
export interface Draft {
  close(): void;
  discard(): void;
}

/** The slow work under way on one log. It must give way to a change of the log, and end before the log does. */
export class Chores {
  draft: Draft | null = null;
  isStopped = false;
  private interruptions = 0;
  private readonly running = new Set<Promise<unknown>>();

  constructor(private readonly system: System) {}

  /** `work` calls `check` after each wait, which throws `Interrupted` if it may not go on. */
  run<Value>(work: (check: () => void) => Promise<Value>): Promise<Value> {
    const { interruptions } = this;
    const check = (): void => {
      if (this.isStopped || this.interruptions !== interruptions) throw new Interrupted();
    };
    return this.track(this.isStopped ? Promise.reject(new Interrupted()) : work(check));
  }

  remove(path: string): void {
    const { disk, log } = this.system;
    const warn = (error: unknown): void => log('warning', `Could not remove ${path}: ${messageOf(error)}`);
    void this.track(disk.removeDirectory(path).catch(warn));
  }

  /** Comes before any change to closed segments, since the next start would swap a finished draft in over it. */
  interrupt(): void {
    this.interruptions++;
    this.draft?.discard();
    this.draft = null;
  }

  /** Writes nothing more. A draft is left for the next start to judge. */
  async stop(): Promise<void> {
    this.isStopped = true;
    this.draft?.close();
    this.draft = null;
    await Promise.allSettled(this.running);
  }

  private track<Value>(work: Promise<Value>): Promise<Value> {
    const tracked = work.finally(() => this.running.delete(tracked));
    this.running.add(tracked);
    return tracked;
  }
}
