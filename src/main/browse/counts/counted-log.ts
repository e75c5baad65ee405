import { basename } from 'node:path';
import type { OffsetCounts } from '../../../shared/api/records/counts.ts';
import type { Isolation } from '../../../shared/api/records/records.ts';
import { highest, lowest } from '../../../shared/offsets.ts';
import type { PartitionReader } from '../../inspect/partition-reader.ts';
import { NO_GENERATION } from '../../log/generation.ts';
import type { PartitionView } from '../../log/partition-view.ts';
import { outcomesIn } from '../files/outcomes.ts';
import { coarsen } from './coarsening.ts';
import { type NextRecord, SegmentTally } from './segment-tally.ts';
import { SegmentWalk } from './segment-walk.ts';
import { addSums, noSums, type Sums } from './sums.ts';
import type { LogTallies } from './tally-cache.ts';
import type { TimeSlots } from './time-slots.ts';

/** Up to this size, a log's batches are opened for their records' times. */
const SMALL_LOG_BYTES = 1024 * 1024;

/** The time that one question may spend on passes, and how far those have got. */
export interface Effort {
  leftMs: number;
  passedBytes: number;
  totalBytes: number;
}

interface Part {
  walk: SegmentWalk;
  tally: SegmentTally;
}

/** A partition's tallies, set against its files for one question. */
export class CountedLog {
  readonly view: PartitionView;
  readonly lastStableOffset: bigint;
  private readonly parts: Part[];

  constructor(reader: PartitionReader, tallies: LogTallies) {
    const { view, segments } = reader;
    const outcomes = outcomesIn(reader);
    // Nobody announces a change to a copy's files.
    const isCopy = view.generation === NO_GENERATION;
    const mayHaveLostMarkers = isCopy || view.generation !== tallies.generation;
    this.view = view;
    this.lastStableOffset = outcomes.lastStableOffset;
    this.parts = segments.flatMap((segment, place) => {
      const from = highest(segment.baseOffset, view.logStartOffset);
      const until = segments[place + 1]?.baseOffset ?? view.logEndOffset;
      if (until <= from) return [];
      const walk = new SegmentWalk(segment, outcomes, from, until);
      const known = tallies.bySegment.get(segment.baseOffset);
      return { walk, tally: known?.revise(walk, mayHaveLostMarkers) ? known : new SegmentTally(walk) };
    });
    const shape = `${view.logStartOffset} ${this.parts.slice(0, -1).filter(({ walk, tally }) => tally.isUpToDate(walk)).length}`;
    if (shape !== tallies.coarsenedAt) {
      const tooCoarse = new Set(coarsen(this.parts.map(({ tally }) => tally)));
      for (const part of this.parts) if (tooCoarse.has(part.tally)) part.tally = new SegmentTally(part.walk);
    }
    tallies.coarsenedAt = shape;
    tallies.generation = view.generation;
    tallies.bySegment = new Map(this.parts.map(({ walk, tally }) => [walk.segment.baseOffset, tally]));
  }

  /** The base offsets of the segments that have been read. */
  get restsOn(): bigint[] {
    return this.parts.filter(({ walk }) => walk.wasRead).map(({ walk }) => walk.segment.baseOffset);
  }

  /** Only if this returns true may anything be asked, and only about offsets from `from` on. */
  catchUp(effort: Effort, from = 0n): boolean {
    const isSmall = this.view.segments.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0) <= SMALL_LOG_BYTES;
    let isDone = true;
    for (const { walk, tally } of this.parts.filter((part) => part.walk.until > from)) {
      const startMs = performance.now();
      const hasEnded =
        tally.isUpToDate(walk) ||
        (effort.leftMs > 0 && tally.advance(walk, startMs + effort.leftMs, isSmall));
      if (walk.wasRead) effort.leftMs -= performance.now() - startMs;
      effort.passedBytes += hasEnded ? walk.segment.sizeBytes : tally.totals.end.position;
      effort.totalBytes += walk.segment.sizeBytes;
      isDone &&= hasEnded;
    }
    return isDone;
  }

  counts(): OffsetCounts {
    const { logStartOffset, highWatermark, logEndOffset } = this.view;
    const all = this.between(logStartOffset, logEndOffset);
    const replicated = this.between(logStartOffset, highWatermark);
    const readable = this.between(logStartOffset, this.lastStableOffset).committed;
    const records = ({ committed, aborted, open }: Sums): number => committed + aborted + open;
    const damaged = this.damage().reduce((sum, { offsetCount }) => sum + offsetCount, 0n);
    return {
      readable: BigInt(readable),
      heldBack: BigInt(replicated.committed - readable),
      aborted: BigInt(replicated.aborted),
      open: BigInt(replicated.open),
      unreplicated: BigInt(records(all) - records(replicated)),
      markers: BigInt(all.markers),
      removed: logEndOffset - logStartOffset - BigInt(records(all) + all.markers) - damaged,
      damaged,
    };
  }

  /** For each damaged file, where the damage begins and how many offsets it may have held. */
  damage(): { file: string; position: number; offsetCount: bigint }[] {
    return this.parts.flatMap(({ walk, tally: { damage, totals } }) => {
      const { position, offset } = totals.end;
      const atEnd = position < walk.segment.sizeBytes ? walk.until - highest(offset, walk.from) : 0n;
      if (!damage && atEnd === 0n) return [];
      const offsetCount = (damage?.offsetCount ?? 0n) + atEnd;
      return {
        file: basename(walk.segment.log.path),
        position: damage?.firstPosition ?? position,
        offsetCount,
      };
    });
  }

  /** Of offsets `[from, until)`. */
  readableBetween(from: bigint, until: bigint): bigint {
    return BigInt(this.between(from, lowest(until, this.lastStableOffset)).committed);
  }

  nextReadable(from: bigint): NextRecord | null {
    const holder = this.parts.find(
      ({ walk }) => walk.until > from && this.readableBetween(highest(from, walk.from), walk.until) > 0n,
    );
    return holder?.tally.nextRecord(holder.walk, highest(from, holder.walk.from)) ?? null;
  }

  /** Of each segment. */
  times(isolation: Isolation): TimeSlots[] {
    return this.parts.map(({ tally }) => tally.times.slots[isolation]);
  }

  private between(from: bigint, until: bigint): Sums {
    const sums = noSums();
    for (const { walk, tally } of from < until ? this.parts : []) {
      if (walk.until <= from || walk.from >= until) continue;
      addSums(sums, tally.before(walk, until));
      addSums(sums, tally.before(walk, from), -1);
    }
    return sums;
  }
}
