import type { Entry, Outcome } from './entries.ts';

/** The records that one marker ends. */
export interface Span {
  firstOffset: number;
  outcome: Outcome | null;
}

export interface LedgerEntry extends Entry {
  /** Null outside a transaction, and for a marker that ended nothing. */
  span: Span | null;
  /** Empty for a marker or a keyless record. */
  name: string;
  /** The time since the story began, plus every jump of the clock. */
  seenAtMs: number;
}

export interface Policy {
  compacts: boolean;
  deleteRetentionMs: number;
  /** Infinite where there is none. */
  retentionMs: number;
  retentionBytes: number;
}

/** Every record that was ever below a partition's high watermark: the log as if nothing cleaned it. */
export class Ledger {
  readonly name: string;
  /** By offset. */
  readonly entries: LedgerEntry[] = [];
  /** The highest log start that any replica has had. */
  logStart = 0;
  /** The end when every replica was last in sync. */
  copiedBelow = 0;
  /** How far DeleteRecords was asked to go, and how far it said that it had. */
  readonly deletion = { asked: 0, acknowledged: 0 };
  private readonly open = new Map<number, Span>();
  private readonly byName = new Map<string, LedgerEntry[]>();

  constructor(
    readonly topic: string,
    readonly index: number,
    readonly policy: Policy,
  ) {
    this.name = `${topic}-${index}`;
  }

  get end() {
    return this.entries.length;
  }

  get stableEnd() {
    return Math.min(this.end, ...[...this.open.values()].map(({ firstOffset }) => firstOffset));
  }

  /** A replica that began at `start` knows of a transaction only through its records from there on. */
  stableEndFrom(start: number) {
    return (
      this.entries.slice(Math.max(start, this.stableEnd)).find(({ span }) => span?.outcome === null)
        ?.offset ?? this.end
    );
  }

  add(entry: Entry, seenAtMs: number) {
    const { producerId, offset, marker, isTransactional, key } = entry;
    if (isTransactional && !marker && !this.open.has(producerId)) {
      this.open.set(producerId, { firstOffset: offset, outcome: null });
    }
    const span = isTransactional ? (this.open.get(producerId) ?? null) : null;
    if (marker && span) span.outcome = marker;
    if (marker) this.open.delete(producerId);
    const added = { ...entry, span, seenAtMs, name: marker ? '' : (key?.toString('latin1') ?? '') };
    this.entries.push(added);
    if (added.name) this.byName.set(added.name, [...this.versionsOf(added.name), added]);
    return added;
  }

  /** As written, before any compaction. */
  bytesBetween(from: number, until: number) {
    return this.entries.slice(from, until).reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
  }

  /** Oldest first. */
  versionsOf(name: string) {
    return this.byName.get(name) ?? [];
  }

  /** Why compaction may take a record, or null if it may not. What goes by age is judged by the caller. */
  removability(entry: LedgerEntry, stableEnd = this.stableEnd) {
    if (!this.policy.compacts || entry.offset >= stableEnd) return null;
    if (entry.marker) return 'markers';
    if (entry.span?.outcome === 'abort') return 'aborted records';
    const isSuperseded = this.versionsOf(entry.name).some(
      (later) => later.offset > entry.offset && later.offset < stableEnd && isVisible(later),
    );
    if (isSuperseded) return 'superseded records';
    return entry.value ? null : 'tombstones';
  }
}

/** Whether `read_committed` shows it, once the last stable offset has passed it. */
export function isVisible({ marker, span }: LedgerEntry) {
  return !marker && (!span || span.outcome === 'commit');
}
