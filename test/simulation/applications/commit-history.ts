import { offsetRecord } from '../../../src/main/groups/records.ts';
import { OFFSETS_TOPIC } from '../../../src/shared/topic-name.ts';
import type { Journal } from '../journal.ts';
import { isVisible, type Ledger, type LedgerEntry } from './ledger.ts';
import type { Ledgers } from './ledgers.ts';

interface Commit {
  /** The commit's metadata, which is unique to one request. Null for a tombstone. */
  label: string | null;
  position: number;
  entry: LedgerEntry;
}

/** One group's commits to one partition. */
class CommitTrail {
  readonly replicated: Commit[] = [];
  /** The last that a client was told is safe. */
  acknowledged: Commit | undefined;

  find(label: string) {
    return this.replicated.findLast((commit) => commit.label === label);
  }
}

/** Holds what OffsetCommit promises against what OffsetFetch answers. */
export class CommitHistory {
  /** The groups that an admin has tried to delete. */
  readonly deletable = new Set<string>();
  /** By label, a check to make where the commit's record lies in the log. */
  readonly onReplicated = new Map<string, () => void>();
  private readonly trails = new Map<string, CommitTrail>();

  constructor(
    private readonly journal: Journal,
    ledgers: Ledgers,
  ) {
    ledgers.listeners.push((entry, { topic }) => {
      const record = topic === OFFSETS_TOPIC && !entry.marker && offsetRecord.decode(entry);
      if (!record) return;
      const { key, value } = record;
      const name = `${key.topic}-${key.partition}`;
      this.trailOf(key.group, { name }).replicated.push({
        label: value && value.metadata,
        position: Number(value?.offset),
        entry,
      });
      if (value) this.onReplicated.get(value.metadata)?.();
      if (!value && !this.deletable.has(key.group)) journal.fail(`${key.group} lost its offset in ${name}.`);
    });
  }

  trailOf(group: string, { name }: Pick<Ledger, 'name'>) {
    const trail = this.trails.get(`${group} ${name}`) ?? new CommitTrail();
    this.trails.set(`${group} ${name}`, trail);
    return trail;
  }

  acknowledge(group: string, partition: Ledger, label: string) {
    const trail = this.trailOf(group, partition);
    const commit = trail.find(label);
    if (!commit) return this.journal.fail(`${label} of ${group} was acknowledged before it was replicated.`);
    this.journal.count('acknowledged commits');
    if (commit.entry.offset > (trail.acknowledged?.entry.offset ?? -1)) trail.acknowledged = commit;
  }

  /** Call it before asking for a stable offset. It returns the check of the answer. */
  expectFetch(group: string, partition: Ledger) {
    const trail = this.trailOf(group, partition);
    const floor = trail.acknowledged;
    const pending = trail.replicated.findLast(isPending);
    return (position: number, label: string | null) => {
      if (pending && isPending(pending)) {
        this.journal.fail(
          `${group} was given an offset of ${partition.name} while ${pending.label} was open.`,
        );
      }
      const isAnswer = (commit: Commit) =>
        commit.entry.offset >= (floor?.entry.offset ?? 0) &&
        isVisible(commit.entry) &&
        (position < 0 ? commit.label === null : commit.label === label && commit.position === position);
      if (position >= 0) this.journal.count('fetched commits');
      if ((position < 0 && !floor) || trail.replicated.some(isAnswer)) return;
      this.journal.fail(
        `${group} was told to resume ${partition.name} at ${position} (${label}), which is not a commit ` +
          `as recent as the last acknowledged one, ${floor?.label}.`,
      );
    };
  }

  /** -1 if there is none. */
  committedPosition(group: string, partition: Ledger) {
    const last = this.trailOf(group, partition).replicated.findLast(({ entry }) => isVisible(entry));
    return last?.label ? last.position : -1;
  }
}

function isPending({ entry }: Commit) {
  return entry.span?.outcome === null;
}
