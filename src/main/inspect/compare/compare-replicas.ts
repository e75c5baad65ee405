import type { ComparedPartition, DivergentBatch } from '../../../shared/api/health.ts';
import { countOf } from '../../../shared/text.ts';
import type { Findings } from '../verify/findings.ts';
import type { Kept } from '../walk/log-walk.ts';
import type { Meter } from '../walk/meter.ts';
import { areIdentical, differenceOf, isKeyless } from './batch-difference.ts';
import { type Replica, ReplicaCursor } from './replica-cursor.ts';

interface Head {
  cursor: ReplicaCursor;
  batch: Kept;
}

/** Like differences of one replica, and where the first is. */
interface Tally {
  count: number;
  offset: bigint;
  file: string;
  position: number;
}

/** Reads all replicas of a partition side by side, once. */
export async function compareReplicas(
  name: string,
  replicas: Replica[],
  meter: Meter,
  findings: Findings,
): Promise<ComparedPartition> {
  const cursors = replicas.map((replica) => new ReplicaCursor(replica, meter, findings));
  const comparison = new Comparison(cursors, findings);
  try {
    await comparison.run(meter);
  } finally {
    for (const cursor of cursors) cursor.close();
  }
  const { identicalBatches, divergence } = comparison;
  const summaries = cursors.map(({ replica, offsets, batches }) => ({
    folder: findings.nameOf(replica.path),
    offsets,
    batches,
  }));
  return { name, replicas: summaries, identicalBatches, divergence };
}

class Comparison {
  identicalBatches = 0;
  divergence: ComparedPartition['divergence'] = null;
  private readonly compacted = new Map<ReplicaCursor, Tally>();
  private readonly missing = new Map<ReplicaCursor, Tally>();

  constructor(
    private readonly cursors: ReplicaCursor[],
    private readonly findings: Findings,
  ) {}

  async run(meter: Meter): Promise<void> {
    const { cursors } = this;
    for (const cursor of cursors) cursor.advance();
    // What each replica had reached before its current batch.
    const ends = new Map<ReplicaCursor, bigint>();
    for (;;) {
      if (meter.needsRest) await meter.rest();
      const heads = cursors.flatMap((cursor) => (cursor.batch ? [{ cursor, batch: cursor.batch }] : []));
      if (heads.length === 0) break;
      const lead = heads.reduce((a, b) => (b.batch.header.lastOffset < a.batch.header.lastOffset ? b : a));
      const { lastOffset } = lead.batch.header;
      if (!this.divergence) {
        this.compare(heads.filter(({ batch }) => batch.firstOffset <= lastOffset));
        for (const head of heads) {
          const end = ends.get(head.cursor);
          const lacksIt =
            head.batch.firstOffset > lastOffset && end !== undefined && end < lead.batch.firstOffset;
          if (!lacksIt || head.cursor.followsDamage) continue;
          tally(isKeyless(lead.batch) ? this.missing : this.compacted, head, lead.batch.firstOffset);
        }
      }
      for (const { cursor, batch } of heads) {
        if (batch.header.lastOffset !== lastOffset) continue;
        ends.set(cursor, lastOffset);
        cursor.advance();
      }
    }
    this.reportExplained();
  }

  private compare(heads: Head[]): void {
    const [first] = heads;
    if (!first || heads.length === 1) return;
    if (heads.every(({ batch }) => areIdentical(batch, first.batch))) {
      this.identicalBatches++;
      return;
    }
    const differences = heads.flatMap((a, at) =>
      heads.slice(at + 1).flatMap((b) => {
        const difference = differenceOf(a.batch, b.batch);
        return difference ? [{ a, b, ...difference }] : [];
      }),
    );
    const [earliest] = differences.sort((a, b) => Number(a.offset - b.offset));
    if (!earliest) {
      const thinnest = heads.reduce((a, b) => (b.batch.recordCount < a.batch.recordCount ? b : a));
      return tally(this.compacted, thinnest, thinnest.batch.firstOffset);
    }
    const { a, b, offset, reason } = earliest;
    const { findings } = this;
    // The finding points at the replica that stands alone, if one does.
    const allies = (head: Head): number =>
      heads.filter(({ batch }) => areIdentical(batch, head.batch)).length;
    const odd = allies(a) < allies(b) ? a : b;
    const [left, right] = [a, b].map(({ cursor }) => findings.nameOf(cursor.replica.path));
    const message = `${left} and ${right} first differ at offset ${offset}, where their ${reason}.`;
    findings.add('divergence', odd.cursor.file, odd.batch.position, message);
    this.divergence = { offset, reason: message, batches: heads.map((head) => this.describe(head)) };
  }

  private describe({ cursor, batch: { position, firstOffset, header } }: Head): DivergentBatch {
    const { lastOffset, partitionLeaderEpoch: leaderEpoch, crc: checksum } = header;
    return {
      file: this.findings.nameOf(cursor.file),
      position,
      firstOffset,
      lastOffset,
      leaderEpoch,
      checksum,
    };
  }

  private reportExplained(): void {
    const { cursors, findings } = this;
    for (const { count, offset, file, position } of this.missing.values()) {
      findings.add(
        'missing-records',
        file,
        position,
        `It lacks ${countOf(count, 'batch', 'batches')} that another replica has, the first at offset ${offset}.`,
      );
    }
    for (const { count, offset, file, position } of this.compacted.values()) {
      const message = `Compaction can explain ${countOf(count, 'batch', 'batches')} that it lacks or has in another form, the first at offset ${offset}.`;
      findings.add('compacted', file, position, message);
    }
    const ranges = cursors.flatMap(({ offsets }) => offsets ?? []);
    const [start] = ranges.map(({ first }) => first).sort((a, b) => Number(a - b));
    const [end] = ranges.map(({ last }) => last).sort((a, b) => Number(b - a));
    if (start === undefined || end === undefined) return;
    for (const { replica, offsets } of cursors) {
      if (!offsets) {
        findings.add(
          'ends-earlier',
          replica.path,
          null,
          `It has no batch, and another replica has offsets up to ${end}.`,
        );
      } else {
        if (offsets.first > start) {
          findings.add(
            'starts-later',
            replica.path,
            null,
            `It starts at offset ${offsets.first}, and another replica at ${start}.`,
          );
        }
        if (offsets.last < end) {
          findings.add(
            'ends-earlier',
            replica.path,
            null,
            `It ends with offset ${offsets.last}, and another replica with ${end}.`,
          );
        }
      }
    }
  }
}

function tally(tallies: Map<ReplicaCursor, Tally>, { cursor, batch }: Head, offset: bigint): void {
  const known = tallies.get(cursor);
  if (known) known.count++;
  else tallies.set(cursor, { count: 1, offset, file: cursor.file, position: batch.position });
}
