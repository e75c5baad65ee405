import type { RefusedRequest } from '../../shared/api/refusals.ts';
import { keepRecent } from '../../shared/keep-recent.ts';
import { MAX_REFUSALS } from '../../shared/limits.ts';
import type { Refused } from '../broker/refusals/refusal-reporter.ts';
import type { Clock } from '../system/clock.ts';

/** The latest refusals of all brokers. Clients retry many times a second, so repeats only raise a count. */
export class RefusalLog {
  /** The least recently repeated comes first. */
  private readonly entries = new Map<string, RefusedRequest>();
  private nextId = 1;

  constructor(
    private readonly clock: Clock,
    private readonly onChange: () => void,
  ) {}

  get size(): number {
    return this.entries.size;
  }

  /** Says whether it is the first of its kind. */
  note(broker: number, refused: Refused): boolean {
    const { clientId, api, error, subject, topic, reason } = refused;
    // Sizes, offsets and member ids differ from one try to the next.
    const gist = reason.replace(/[\w-]*\d[\w-]*/g, '#');
    const key = JSON.stringify([clientId, api, error, subject, topic, gist]);
    const lastMs = this.clock.nowMs();
    const known = this.entries.get(key);
    const { id = this.nextId++, firstMs = lastMs, count = 0, brokers = [] } = known ?? {};
    const entry = {
      ...refused,
      id,
      firstMs,
      lastMs,
      count: count + 1,
      brokers: brokers.includes(broker) ? brokers : [...brokers, broker].sort((a, b) => a - b),
    };
    keepRecent(this.entries, key, entry, MAX_REFUSALS);
    this.onChange();
    return !known;
  }

  /** Newest first, by when each began, so that rows hold still while their counts rise. */
  list(): RefusedRequest[] {
    return [...this.entries.values()].sort((a, b) => b.id - a.id);
  }

  clear(): void {
    this.entries.clear();
    this.onChange();
  }
}
