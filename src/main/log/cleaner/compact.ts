/**
 * Compacts one log. A pass notes the newest offset of each key in the dirty range, and then rewrites the
 * segments from the log's first, a group at a time. Oldest first is what makes any prefix of the work safe:
 * a value goes before its tombstone does, and a transaction's batches before its marker.
 */
import type { RemovedRecords } from '../../../shared/api/cleanup.ts';
import { highest, lowest } from '../../../shared/offsets.ts';
import { MAX_RELATIVE_OFFSET } from '../../format/index-entry.ts';
import type { System } from '../../system/system.ts';
import { Interrupted } from '../chores.ts';
import type { PartitionLog } from '../partition-log.ts';
import type { Segment } from '../segment.ts';
import { BatchFilter } from './batch-filter.ts';
import { CleanedSegment } from './cleaned-segment.ts';
import { KeyMap } from './key-map.ts';
import { findNewestOffsets } from './newest-offsets.ts';
import { Pacer } from './pacer.ts';

/** A swap renames and removes its group's files in one go. */
const MAX_GROUP_SEGMENTS = 64;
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
    for (const group of groupSegments(log, newest.until)) await this.rewrite(group, filter);
    result.passes++;
    result.until = highest(result.until, newest.until);
    if (options.isPreview) return;
    log.cleanedBelow = result.until;
    log.nextDeleteHorizon = filter.nextHorizon;
  }

  private async rewrite({ baseOffset, segments }: Group, filter: BatchFilter): Promise<void> {
    const { log, pacer, result } = this;
    const cleaned = this.options.isPreview ? null : new CleanedSegment(this.system, log, baseOffset);
    let hasChanged = segments.length > 1;
    for (const segment of segments) {
      const { sizeBytes } = segment;
      const scanner = segment.scan();
      for (let located = scanner.next(); located; located = scanner.next()) {
        const original = scanner.readChecked(located);
        const isLast = segment === segments.at(-1) && located.position + original.bytes.length === sizeBytes;
        const { batch, aborted } = filter.filter(original, isLast);
        if (batch) cleaned?.add(batch, aborted);
        hasChanged ||= batch !== original;
        result.freedBytes += original.bytes.length - (batch?.bytes.length ?? 0);
        pacer.countBatch(original.bytes.length);
        if (!pacer.isDue) continue;
        cleaned?.write();
        await pacer.pause();
      }
    }
    if (hasChanged) await cleaned?.swapFor(segments, pacer);
    else cleaned?.discard();
    await pacer.pause();
  }
}

interface Group {
  baseOffset: bigint;
  segments: Segment[];
}

/** Neighbours merge while they would fit one segment uncleaned. Not across lost offsets, which must stay plain to see. */
function* groupSegments(log: PartitionLog, until: bigint): Generator<Group> {
  const { config } = log;
  const segments = log.segments.slice();
  let group: Group | undefined;
  let room = { bytes: 0, indexBytes: 0 };
  for (const [place, segment] of segments.entries()) {
    const { baseOffset, sizeBytes, offsetIndex, timeIndex } = segment;
    if (baseOffset >= until) break;
    // Each offset entry may bring a time entry, which is the larger.
    const indexBytes = (offsetIndex.entryCount + 1) * timeIndex.entryBytes;
    const fits = sizeBytes > 0 && sizeBytes <= room.bytes && indexBytes <= room.indexBytes;
    if (group && fits && mayJoin(group, baseOffset, segments[place + 1]?.baseOffset ?? until))
      group.segments.push(segment);
    else {
      if (group) yield group;
      group = { baseOffset, segments: [segment] };
      room = { bytes: config.segmentBytes, indexBytes: config.segmentIndexBytes };
    }
    room.bytes -= sizeBytes;
    room.indexBytes -= indexBytes;
  }
  if (group) yield group;
}

function mayJoin({ baseOffset, segments }: Group, from: bigint, until: bigint): boolean {
  return (
    segments.length < MAX_GROUP_SEGMENTS &&
    until - baseOffset <= MAX_RELATIVE_OFFSET &&
    segments.at(-1)?.tail().endOffset === from
  );
}
