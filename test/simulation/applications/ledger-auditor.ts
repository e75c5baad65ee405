import type { Cluster } from '../../../src/main/cluster/cluster.ts';
import type { Replica } from '../../../src/main/replication/replica.ts';
import { type Auditor, liveReplica } from '../audit.ts';
import type { MemoryFiles } from '../memory-files.ts';
import type { PartitionHistory } from '../partition-history.ts';
import type { World } from '../world.ts';
import type { CoordinatorStates } from './coordinator-states.ts';
import { type Entry, entriesIn, isSameEntry } from './entries.ts';
import { isVisible, type Ledger, type LedgerEntry } from './ledger.ts';
import type { Ledgers } from './ledgers.ts';

/** Each replica cleans by itself, so each is held against the ledger: it may lack only what policy lets go. */
export class LedgerAuditor implements Auditor {
  private readonly seenGone = new Set<LedgerEntry>();

  constructor(
    private readonly world: World,
    private readonly ledgers: Ledgers,
    private readonly states: CoordinatorStates,
    private readonly isHurried: () => boolean,
  ) {}

  *findViolations(_files: MemoryFiles, cluster: Cluster | null, partition: PartitionHistory) {
    this.ledgers.catchUp({ withFollowers: true });
    const { name, state, wiped } = partition;
    for (const id of state.replicas) {
      // Files that a crash or a failing disk has left halfway are judged once they have been recovered.
      const replica = liveReplica(cluster, id, partition);
      if (!replica || replica.log.isHalfChanged) continue;
      wiped.delete(id);
      // Reading every file after every fault would take most of a run's time.
      if (this.isHurried() && !this.world.random.chance(0.15)) continue;
      for (const flaw of this.findFlaws(replica, this.ledgers.named(name), state.isr.includes(id))) {
        yield `${name} on broker ${id} ${flaw}.`;
      }
    }
  }

  differs(_files: MemoryFiles, brokerId: number, partition: PartitionHistory) {
    const startOn = (id: number) => liveReplica(this.world.cluster, id, partition)?.log.logStartOffset ?? 0n;
    return startOn(brokerId) < startOn(partition.state.leader);
  }

  private *findFlaws(replica: Replica, ledger: Ledger, isInSync: boolean) {
    const start = Number(replica.log.logStartOffset);
    // A log that is out of sync may end in records that the partition never committed.
    const end = isInSync ? ledger.end : Number(replica.highWatermark);
    if (isInSync && start < ledger.deletion.acknowledged) yield `starts at ${start}, below a deletion`;
    if (isInSync && replica.log.logEndOffset < end) yield `is in the ISR, but ends below offset ${end}`;

    const held = new Map<number, Entry>();
    let last = -1;
    for (const entry of entriesIn(this.ledgers.read(ledger, replica.brokerId))) {
      const { offset } = entry;
      if (offset <= last) yield `goes from offset ${last} to ${offset}`;
      last = offset;
      if (offset < start || offset >= end) continue;
      if (!isSameEntry(entry, ledger.entries[offset])) yield `has another record at offset ${offset}`;
      held.set(offset, entry);
    }
    const expected = ledger.entries.slice(start, end);
    const kept = expected.filter(({ offset }) => held.has(offset));
    for (const entry of expected) {
      // A full disk is trimmed without a checkpoint, so after a crash a log may start before its first record.
      const wasTrimmed = this.world.setup.diskFails && entry.offset < ledger.logStart;
      const flaw = !held.has(entry.offset) && !wasTrimmed && this.judgeAbsence(entry, ledger, kept);
      if (flaw) yield `lacks offset ${entry.offset}, ${flaw}`;
    }
    if (replica.highWatermark === BigInt(ledger.end)) {
      const stableEnd = ledger.stableEndFrom(start);
      const { lastStableOffset } = replica;
      if (lastStableOffset > stableEnd || (ledger.stableEnd === ledger.end && lastStableOffset < stableEnd)) {
        yield `has a last stable offset of ${lastStableOffset}, not ${stableEnd}`;
      }
    }
    if (end === ledger.end && kept.length < expected.length && !this.states.rebuildsFrom(ledger, kept)) {
      yield 'would give its coordinator another state than the uncompacted log';
    }
  }

  private judgeAbsence(entry: LedgerEntry, ledger: Ledger, kept: LedgerEntry[]) {
    const kind = ledger.removability(entry);
    if (!kind) return 'which nothing lets go';
    if (kind === 'markers' && entry.span && kept.some(({ span }) => span === entry.span)) {
      return 'the marker of records that it still has';
    }
    const isDeleted = (other: LedgerEntry) =>
      other.name === entry.name && other.offset < entry.offset && isVisible(other);
    if (kind === 'tombstones' && kept.some(isDeleted)) return 'the tombstone of a value that it still has';
    const isYoung = this.ledgers.nowMs - entry.seenAtMs < ledger.policy.deleteRetentionMs;
    const ages = kind === 'markers' || kind === 'tombstones';
    if (ages && isYoung) return 'before delete.retention.ms is up';
    if (ages && entry.offset >= ledger.copiedBelow) {
      return 'which a replica that is out of sync may never see';
    }
    if (!this.seenGone.has(entry)) this.world.journal.count(`${kind} seen gone`);
    this.seenGone.add(entry);
    return null;
  }
}
