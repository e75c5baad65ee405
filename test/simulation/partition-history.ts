import type { PartitionState } from '../../src/main/controller/metadata-image.ts';
import type { Journal } from './journal.ts';
import type { LogEnd } from './log-files.ts';

/** A stretch of a partition's life in which nothing may be lost. Only a loss that Kafka permits begins another. */
export class Era {
  /** By base offset: the batches that a producer or a consumer was told are there for good. */
  readonly promises = new Map<number, { checksum: number; how: 'acknowledged' | 'consumed' }>();
  /** The longest run of bytes that any replica has had below its high watermark. */
  committed: Buffer = Buffer.alloc(0);
}

export interface Guarantees {
  allowsUnclean: boolean;
  minInSyncReplicas: number;
}

/** What one partition has promised, and who must be keeping it. */
export class PartitionHistory {
  readonly name: string;
  era = new Era();
  /** In the ISR, though their folders are gone: the cluster cannot know until they start. */
  readonly wiped = new Set<number>();
  /** May hold an earlier era's records, until they are in sync again. */
  readonly outdated = new Set<number>();
  /** Every in-sync copy is gone, so the partition may stay offline until an admin forces an election. */
  hasLostLastCopy = false;
  /** What each replica had left by then. Nothing is written until the next election. */
  private remains = new Map<number, LogEnd>();
  /** The same for as long as too few replicas are in sync; null while there are enough. */
  shortage: symbol | null = null;
  /** A broker that is down keeps its folder even when the replica has moved away, and it may move back. */
  private readonly everHeldBy = new Set<number>();

  constructor(
    private readonly journal: Journal,
    readonly topic: { id: string; name: string },
    readonly index: number,
    public state: PartitionState,
  ) {
    this.name = `${topic.name}-${index}`;
    for (const id of state.replicas) this.everHeldBy.add(id);
  }

  promise(baseOffset: number, checksum: number, how: 'acknowledged' | 'consumed') {
    const earlier = this.era.promises.get(baseOffset);
    if (!earlier) this.era.promises.set(baseOffset, { checksum, how });
    else if (earlier.checksum !== checksum) {
      this.journal.fail(
        `${this.name}: offset ${baseOffset} was ${earlier.how}, then ${how} as another batch.`,
      );
    }
  }

  loseFolder(brokerId: number, logEndOn: (brokerId: number) => LogEnd) {
    this.journal.count('lost folders');
    if (this.state.isr.includes(brokerId)) this.loseInSyncFolder(brokerId);
    if (this.hasLostLastCopy) this.remains = new Map(this.state.replicas.map((id) => [id, logEndOn(id)]));
  }

  private loseInSyncFolder(brokerId: number) {
    this.journal.count('lost in-sync folders');
    this.wiped.add(brokerId);
    if (this.state.isr.every((id) => this.wiped.has(id))) this.loseLastCopy();
  }

  private loseLastCopy() {
    this.journal.count('lost last copies');
    this.hasLostLastCopy = true;
    this.beginEra();
  }

  change(after: PartitionState, { allowsUnclean, minInSyncReplicas }: Guarantees) {
    const { journal, name, state: before } = this;
    this.state = after;
    for (const id of after.replicas) this.everHeldBy.add(id);
    const isElection = after.leader >= 0 && after.leaderEpoch !== before.leaderEpoch;
    if (after.leaderEpoch < before.leaderEpoch) {
      journal.fail(`${name}: the leader epoch fell from ${before.leaderEpoch} to ${after.leaderEpoch}.`);
    }
    if (after.leader >= 0 && after.leader !== before.leader && !isElection) {
      journal.fail(`${name}: broker ${after.leader} took over without a new epoch.`);
    }
    if (after.leader >= 0 && !after.isr.includes(after.leader)) {
      journal.fail(`${name}: leader ${after.leader} is not in the ISR.`);
    }
    if (!after.isr.every((id) => after.replicas.includes(id))) {
      journal.fail(`${name}: the ISR has a broker that holds no replica.`);
    }

    const { from, to } = after.move ?? { from: after.replicas, to: after.replicas };
    const isShort = after.isr.length < Math.min(minInSyncReplicas, from.length, to.length);
    this.shortage = isShort ? (this.shortage ?? Symbol()) : null;

    if (isElection) {
      journal.count('elections');
      if (!allowsUnclean) this.expectBestRemains(after.leader);
      this.hasLostLastCopy = false;
      this.remains.clear();
      if (allowsUnclean && !before.isr.includes(after.leader)) {
        journal.count('unclean elections');
        this.beginEra();
      }
    }
    // A cancelled move gives up the copies that it had made, and nobody knows yet that the old ones are gone.
    const isCancelled = before.move && !after.move && after.isr.length < before.isr.length;
    if (isCancelled && after.leader < 0 && after.isr.every((id) => this.wiped.has(id))) this.loseLastCopy();
    for (const id of this.remains.keys()) if (!after.replicas.includes(id)) this.remains.delete(id);
    for (const id of this.wiped) if (!after.isr.includes(id)) this.wiped.delete(id);
    if (after.leader >= 0) for (const id of after.isr) this.outdated.delete(id);

    this.countMilestones(before, after);
  }

  /** Records are lost with the last in-sync copy, but an emptied folder must not wipe the rest. */
  private expectBestRemains(leader: number) {
    const own = this.remains.get(leader);
    if (!own) return;
    for (const [id, other] of this.remains) {
      if ((other.leaderEpoch - own.leaderEpoch || other.endOffset - own.endOffset) > 0) {
        this.journal.fail(
          `${this.name}: broker ${leader} leads after a lost folder, and will wipe what broker ${id} has left.`,
        );
      }
    }
  }

  private countMilestones(before: PartitionState, after: PartitionState) {
    const { journal } = this;
    if (after.leader < 0 && before.leader >= 0) journal.count('offline partitions');
    if (before.isr.some((id) => after.replicas.includes(id) && !after.isr.includes(id))) {
      journal.count('ISR shrinks');
    }
    if (!before.move) return;
    const target = before.move.to.join();
    if (!after.move) journal.count(after.replicas.join() === target ? 'finished moves' : 'cancelled moves');
    else if (after.move.to.join() !== target) journal.count('replaced moves');
  }

  private beginEra() {
    this.era = new Era();
    for (const id of this.everHeldBy) this.outdated.add(id);
  }
}
