import { offsetRecord } from '../../../src/main/groups/records.ts';
import { OFFSETS_TOPIC, TRANSACTIONS_TOPIC } from '../../../src/shared/topic-name.ts';
import type { Journal } from '../journal.ts';
import type { Outcome } from './entries.ts';
import { isVisible, type Ledger, type LedgerEntry } from './ledger.ts';
import type { Ledgers } from './ledgers.ts';

/** A transaction as its producer knows it. Its label begins each of its keys, values or commits' metadata. */
export interface Attempt {
  label: string;
  /** What it must leave behind if it commits: as `placeOf` gives them, each once. */
  writes: string[];
  /** Set once a producer that was not yet fenced has asked for that. */
  mayCommit: boolean;
  told: Outcome | null;
  replicated: { place: string; entry: LedgerEntry }[];
}

export function placeOf({ name }: Pick<Ledger, 'name'>, text: string) {
  return `"${text}" in ${name}`;
}

/** Holds what each producer was told against what the partitions say. */
export class TransactionHistory {
  /** By producer id, the highest that InitProducerId has given out. */
  readonly epochs = new Map<bigint, number>();
  private readonly attempts = new Map<string, Attempt>();

  constructor(
    private readonly journal: Journal,
    private readonly ledgers: Ledgers,
  ) {
    ledgers.listeners.push((entry, ledger) => {
      if (!entry.isTransactional || entry.marker || !entry.value || ledger.topic === TRANSACTIONS_TOPIC) {
        return;
      }
      const commit = ledger.topic === OFFSETS_TOPIC ? offsetRecord.decode(entry) : undefined;
      const text = commit?.value?.metadata ?? String(entry.value);
      const name = commit ? `the offsets of ${commit.key.topic}-${commit.key.partition}` : ledger.name;
      this.attempts.get(text.split(' ')[0]!)!.replicated.push({ place: placeOf({ name }, text), entry });
    });
  }

  begin(label: string) {
    const attempt: Attempt = { label, writes: [], mayCommit: false, told: null, replicated: [] };
    this.attempts.set(label, attempt);
    return attempt;
  }

  /** Holds at any moment, though markers may still be on their way. */
  check() {
    for (const attempt of this.attempts.values()) {
      const flaw = findFlaw(attempt);
      if (flaw) this.journal.fail(`Transaction ${attempt.label} ${flaw}.`);
    }
  }

  /** The first partition whose `read_committed` consumers are held back. */
  findOpen() {
    return this.ledgers.all().find(({ stableEnd, end }) => stableEnd < end);
  }
}

export function outcomesOf({ replicated }: Attempt) {
  return new Set(replicated.flatMap(({ entry }) => entry.span?.outcome ?? []));
}

function findFlaw(attempt: Attempt) {
  const { writes, mayCommit, told, replicated } = attempt;
  const outcomes = outcomesOf(attempt);
  if (outcomes.size > 1) {
    const split = replicated.map(({ place, entry }) => `${place}: ${entry.span?.outcome}`);
    return `is partly committed and partly aborted (${split.join(', ')})`;
  }
  const [outcome = told] = outcomes;
  if (told && outcome !== told) return `ended in ${outcome}, though its producer was told of its ${told}`;
  if (outcome !== 'commit') return null;
  if (!mayCommit) return 'committed, though no producer that held its id asked for that';
  for (const write of writes) {
    const count = replicated.filter(({ place }) => place === write).length;
    if (count !== 1) return `committed with ${write} there ${count} times`;
  }
  return null;
}

/** How each committed record of `sources` differs from having exactly one committed copy in `sinks`. */
export function findMiscopy(sources: Ledger[], sinks: Ledger[]) {
  const copies = new Map<string, number>();
  for (const { value } of sinks.flatMap(({ entries }) => entries.filter(isVisible))) {
    const original = /copy of (\S+)/.exec(String(value))?.[1];
    if (original) copies.set(original, (copies.get(original) ?? 0) + 1);
  }
  for (const { name, entries } of sources) {
    for (const entry of entries) {
      const count = copies.get(`${name}@${entry.offset}`) ?? 0;
      if (count !== Number(isVisible(entry))) {
        return `Offset ${entry.offset} of ${name} was copied ${count} times.`;
      }
    }
  }
  return null;
}
