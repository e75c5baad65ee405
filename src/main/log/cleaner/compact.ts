/**
 * Compacts one log. A pass notes the newest offset of each key in the dirty range, and then rewrites the
 * segments from the log's first, a group at a time. Oldest first is what makes any prefix of the work safe:
 * a value goes before its tombstone does, and a transaction's batches before its marker.
 */
import type { RemovedRecords } from '../../../shared/api/cleanup.ts';
import { highest, lowest } from '../../../shared/offsets.ts';
import type { System } from '../../system/system.ts';
import { Interrupted } from '../chores.ts';
import type { PartitionLog } from '../partition-log.ts';
import type { Segment } from '../segment.ts';
import { BatchFilter } from './batch-filter.ts';
import { CleanedSegment } from './cleaned-segment.ts';
import { KeyMap } from './key-map.ts';
import { findNewestOffsets } from './newest-offsets.ts';
import { Pacer } from './pacer.ts';
import { SegmentGroup } from './segment-group.ts';

/** The key map holds offsets in six bytes. */
const MAX_SPAN = 2n ** 47n;

export interface CompactionOptions {
  /** Exclusive. At most the last stable offset and, unless this is a preview, the active segment's base. */
  until: bigint;
  keyMapBytes: number;
  /** False while some replica may not have seen every tombstone and marker. */
  mayExpire: () => boolean;
  /** Only counts, and stops after one pass. */
  isPreview?: boolean;
}

export interface CompactionResult {
  removed: RemovedRecords;
  freedBytes: number;
  passes: number;
  /** How far it got. */
  until: bigint;
}

/** Rejects with `Interrupted` if the log is truncated, trimmed or closed meanwhile. Run one at a time on a log. */
export function compactLog(
  system: System,
  log: PartitionLog,
  options: CompactionOptions,
): Promise<CompactionResult> {
  return log.chores.run((check) => new Compaction(system, log, options, check).run());
}

class Compaction {
  private readonly result: CompactionResult;
  private readonly pacer: Pacer;
  private mayExpire = false;

  constructor(
    private readonly system: System,
    private readonly log: PartitionLog,
    private readonly options: CompactionOptions,
    check: () => void,
  ) {
    this.result = {
      removed: { superseded: 0, tombstones: 0, aborted: 0, markers: 0, keyless: 0 },
      freedBytes: 0,
      passes: 0,
      until: log.firstDirtyOffset,
    };
    this.pacer = new Pacer(system.clock, () => {
      check();
      if (this.mayExpire && !options.mayExpire()) throw new Interrupted();
    });
  }

  async run(): Promise<CompactionResult> {
    const { log, options, result } = this;
    try {
      // An old value may go only once the one that replaces it would survive a power cut.
      if (!options.isPreview) await this.pacer.pause(log.flush());
      do await this.pass();
      while (result.until < options.until && !options.isPreview);
      return result;
    } finally {
      log.chores.draft?.discard();
    }
  }

  private async pass(): Promise<void> {
    const { system, log, options, pacer, result } = this;
    const until = lowest(options.until, result.until + MAX_SPAN);
    const from = lowest(result.until, until);
    const keys = new KeyMap(
      { maxBytes: options.keyMapBytes, maxKeys: Number(until - from) },
      Math.floor(system.random() * 2 ** 32) | 0,
    );
    const newest = await findNewestOffsets(log.segments, { keys, from, until }, pacer);
    this.mayExpire = options.mayExpire();
    const filter = new BatchFilter(log, {
      newest,
      nowMs: BigInt(system.clock.nowMs()),
      mayExpire: this.mayExpire,
      pacer,
      removed: result.removed,
    });
    const waiting = log.segments.filter(({ baseOffset }) => baseOffset < newest.until).reverse();
    for (let first = waiting.pop(); first; first = waiting.pop()) {
      await this.rewriteGroup(first, waiting, filter);
    }
    result.passes++;
    result.until = highest(result.until, newest.until);
    if (options.isPreview) return;
    log.cleanedBelow = result.until;
    log.nextDeleteHorizon = filter.nextHorizon;
  }

  /** Takes further segments from the end of `waiting`, which has the oldest last. */
  private async rewriteGroup(first: Segment, waiting: Segment[], filter: BatchFilter): Promise<void> {
    const { log, pacer, result } = this;
    const group = new SegmentGroup(first.baseOffset, log.config);
    const cleaned = this.options.isPreview ? null : new CleanedSegment(this.system, log, first.baseOffset);
    let hasChanged = false;
    for (let segment: Segment | undefined = first; segment;) {
      group.segments.push(segment);
      const { sizeBytes } = segment;
      const scanner = segment.scan();
      let next: Segment | undefined;
      for (let located = scanner.next(); located; located = scanner.next()) {
        const original = scanner.readChecked(located);
        const remains = filter.remainsOf(original);
        const endsSegment = located.position + original.bytes.length === sizeBytes;
        if (endsSegment && group.hasRoomFor(waiting.at(-1), remains)) next = waiting.pop();
        const { batch, aborted } = filter.settle(original, remains, endsSegment && !next);
        if (batch) cleaned?.add(batch, aborted);
        hasChanged ||= batch !== original;
        group.keptBytes += batch?.bytes.length ?? 0;
        result.freedBytes += original.bytes.length - (batch?.bytes.length ?? 0);
        pacer.countBatch(original.bytes.length);
        if (!pacer.isDue) continue;
        cleaned?.write();
        await pacer.pause();
      }
      segment = next;
    }
    if (hasChanged || group.segments.length > 1) await cleaned?.swapFor(group.segments, pacer);
    else cleaned?.discard();
    await pacer.pause();
  }
}
