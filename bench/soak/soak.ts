import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '../../test/simulation/random.ts';
import type { Product } from './product.ts';

/** How long anything may take before it counts as a stall. The machine may be busy with other work. */
export const PATIENCE_MS = 120_000;
const EXAMPLES_OF_A_KIND = 5;

/** One stream of work. It runs from its creation until the soak's time is up. */
export interface Workload {
  /** Resolves when it makes no more changes. */
  done: Promise<unknown>;
  /** Called on the healed cluster. Reports what is wrong, and says in a sentence what was done. */
  audit(): Promise<string>;
}

/** What the workloads share: the product, the time, the seed and the problems found. */
export class Soak {
  /** How often each kind was reported. */
  readonly problems = new Map<string, number>();
  private readonly startMs = performance.now();
  private readonly seeds: Random;

  constructor(
    readonly product: Product,
    readonly lengthMs: number,
    seed: number,
  ) {
    this.seeds = new Random(seed);
  }

  get elapsedMs(): number {
    return performance.now() - this.startMs;
  }

  get isRunning(): boolean {
    return this.elapsedMs < this.lengthMs;
  }

  /** Each loop takes its own at the start, so that its choices do not depend on the others' timing. */
  newRandom(): Random {
    return new Random(this.seeds.between(0, 2 ** 31));
  }

  /** Ends early when the time is up. */
  pause(ms: number): Promise<void> {
    return sleep(Math.max(0, Math.min(ms, this.lengthMs - this.elapsedMs + 1)));
  }

  report(kind: string, detail: string): void {
    const count = (this.problems.get(kind) ?? 0) + 1;
    this.problems.set(kind, count);
    if (count <= EXAMPLES_OF_A_KIND) console.error(`${new Date().toISOString()} ${kind}: ${detail}`);
  }

  /** Waits until `findObstacle` finds none, and reports the last one if that takes too long. */
  async settle(kind: string, findObstacle: () => Promise<string | undefined>): Promise<void> {
    const deadlineMs = this.elapsedMs + PATIENCE_MS;
    for (;;) {
      const obstacle = await findObstacle().catch(String);
      if (obstacle === undefined) return;
      if (this.elapsedMs > deadlineMs) return this.report(kind, obstacle);
      await sleep(500);
    }
  }
}
