import type { VirtualTime } from './virtual-time.ts';

/** What a run must be able to reach, or its checks prove little. */
export const REPLICATION_MILESTONES = [
  'acknowledged batches',
  'consumed batches',
  'duplicate retries',
  'lost replies',
  'elections',
  'unclean elections',
  'offline partitions',
  'ISR shrinks',
  'truncations',
  'finished moves',
  'replaced moves',
  'cancelled moves',
  'added brokers',
  'removed brokers',
  'deleted topics',
  'lost folders',
  'lost in-sync folders',
  'lost last copies',
  'clean restarts',
  'kills',
  'kills in a file operation',
  'torn tails',
  'scanned files',
  'Finder files',
] as const;

export const APPLICATION_MILESTONES = [
  'classic assignments',
  'KIP-848 assignments',
  'upgrades',
  'downgrades',
  'static restarts',
  'fenced members',
  'acknowledged commits',
  'fetched commits',
  'unstable offsets',
  'deleted groups',
  'committed transactions',
  'aborted transactions',
  'timed-out transactions',
  'fenced producers',
  'transformed records',
  'filtered batches',
  'log starts moved by time',
  'log starts moved by size',
  'acknowledged deletions',
  'readers below the log start',
  'superseded records seen gone',
  'aborted records seen gone',
  'tombstones seen gone',
  'markers seen gone',
  'states rebuilt from compacted logs',
  'metadata compactions',
] as const;

export const DISK_MILESTONES = [
  'failed writes',
  'failed syncs',
  'troubles told',
  'brokers recovered',
] as const;

export const POWER_MILESTONES = [
  'power cuts',
  'cuts in a file operation',
  'cuts that cost bytes',
  'cuts that cost names',
  'promised records',
  'unpromised records lost',
  'clean restarts',
  'saved snapshots',
  'restores',
  'truncations',
  'compactions',
] as const;

/** Too rare to be asked of a few seeds. */
type Rarity = 'forced elections';

export type Milestone =
  | Rarity
  | (
      | typeof REPLICATION_MILESTONES
      | typeof APPLICATION_MILESTONES
      | typeof DISK_MILESTONES
      | typeof POWER_MILESTONES
    )[number];

/** What happened in one run, and the first thing that went wrong. */
export class Journal {
  readonly trace: string[] = [];
  readonly counts = new Map<Milestone, number>();
  failure: string | null = null;

  constructor(private readonly time: VirtualTime) {}

  note(line: string) {
    if (this.failure === null) this.trace.push(`${String(this.time.elapsedMs).padStart(9)} ms  ${line}`);
  }

  count(milestone: Milestone) {
    this.counts.set(milestone, (this.counts.get(milestone) ?? 0) + 1);
  }

  /** Does not throw, since the code under test might catch it. The run ends after the current step. */
  fail(problem: string) {
    this.note(`FAILED: ${problem}`);
    this.failure ??= problem;
  }
}

export function addCounts(totals: Map<Milestone, number>, { counts }: Journal) {
  for (const [milestone, count] of counts) totals.set(milestone, (totals.get(milestone) ?? 0) + count);
}
