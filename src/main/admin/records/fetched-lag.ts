/** A remote cluster's lag is counted where that takes little fetching. Elsewhere only the offset difference is known. */
import { inspect } from 'node:util';
import { CordwoodError } from '../../../shared/errors.ts';
import { BACKLOG_READ_BYTES, type FetchedBacklog } from '../../browse/counts/fetched-backlogs.ts';
import type { Backlog, BacklogAnswer } from '../../browse/counts/lag.ts';
import type { Clock } from '../../system/clock.ts';
import { standardErrorLogger } from '../../system/logger.ts';

/** Of one partition. A longer backlog is never fetched. */
const MAX_BACKLOG_OFFSETS = 1000n;
/** Of one question; the shortest go first. */
const MAX_FETCHED_BACKLOGS = 256;
/** Whatever the number of groups and windows, a connection fetches this much for lag on average. */
const BYTES_PER_MS = 256;
const MAX_SAVED_BYTES = 8 * 1024 * 1024;
/** What a fetch is taken to cost until it has come. */
const GUESSED_BYTES_PER_OFFSET = 1024;
/** Compaction and retention may change a count, and the end of a transaction one that is held back. */
const KEPT_MS = 5 * 60_000;
const PASSING_KEPT_MS = 2000;
const MAX_KEPT = 20_000;

export class FetchedLag {
  private readonly kept = new Map<string, { answer: Promise<BacklogAnswer>; untilMs: number }>();
  private allowance: { bytes: number; atMs: number };

  constructor(
    private readonly fetch: (backlogs: Backlog[]) => Promise<FetchedBacklog[]>,
    private readonly clock: Pick<Clock, 'nowMs'>,
  ) {
    this.allowance = { bytes: MAX_SAVED_BYTES, atMs: clock.nowMs() };
  }

  count(backlogs: readonly Backlog[]): Promise<BacklogAnswer[]> {
    const nowMs = this.clock.nowMs();
    for (const [name, { untilMs }] of this.kept) {
      if (untilMs <= nowMs || this.kept.size > MAX_KEPT) this.kept.delete(name);
    }
    this.start(this.afford(backlogs, nowMs), nowMs);
    return Promise.all(backlogs.map(async (backlog) => this.kept.get(nameOf(backlog))?.answer ?? 'unknown'));
  }

  private afford(backlogs: readonly Backlog[], nowMs: number): Backlog[] {
    const earned = (nowMs - this.allowance.atMs) * BYTES_PER_MS;
    this.allowance = { bytes: Math.min(MAX_SAVED_BYTES, this.allowance.bytes + earned), atMs: nowMs };
    const wanted = backlogs.filter(
      (each) => lengthOf(each) <= MAX_BACKLOG_OFFSETS && !this.kept.has(nameOf(each)),
    );
    const chosen = new Map<string, Backlog>();
    for (const backlog of wanted.toSorted((a, b) => Number(lengthOf(a) - lengthOf(b)))) {
      if (chosen.size === MAX_FETCHED_BACKLOGS || this.allowance.bytes < guessedBytes(backlog)) break;
      if (!chosen.has(nameOf(backlog))) this.allowance.bytes -= guessedBytes(backlog);
      chosen.set(nameOf(backlog), backlog);
    }
    return [...chosen.values()];
  }

  private start(backlogs: Backlog[], nowMs: number): void {
    if (backlogs.length === 0) return;
    // The estimate stands in for a count that failed.
    const fetching = this.fetch(backlogs).catch((error: unknown): FetchedBacklog[] => {
      if (!(error instanceof CordwoodError)) {
        standardErrorLogger('error', `Lag was not counted: ${inspect(error)}`);
      }
      return [];
    });
    backlogs.forEach((backlog, index) => {
      const entry = {
        untilMs: nowMs + KEPT_MS,
        answer: fetching.then((all): BacklogAnswer => {
          const { answer, sizeBytes } = all[index] ?? { answer: 'unknown', sizeBytes: 0 };
          this.allowance.bytes -= Math.max(0, sizeBytes - guessedBytes(backlog));
          const mayPass = answer === 'unknown' ? sizeBytes === 0 : answer.heldBackFrom !== null;
          if (mayPass) entry.untilMs = this.clock.nowMs() + PASSING_KEPT_MS;
          return answer;
        }),
      };
      this.kept.set(nameOf(backlog), entry);
    });
  }
}

function lengthOf({ from, until }: Backlog): bigint {
  return until - from;
}

function guessedBytes(backlog: Backlog): number {
  return Math.min(BACKLOG_READ_BYTES, Number(lengthOf(backlog)) * GUESSED_BYTES_PER_OFFSET);
}

function nameOf({ topic, partition, from, until }: Backlog): string {
  return `${topic}-${partition} ${from} ${until}`;
}
