/** Opens a partition's files: on trust after a clean stop, and checked from the recovery point after a crash. */
import { basename, join } from 'node:path';
import { segmentFileName } from '../../shared/segment-file-name.ts';
import { MAX_RELATIVE_OFFSET } from '../format/index-entry.ts';
import type { BatchHeader } from '../format/record-batch.ts';
import { readBytes } from '../system/disk.ts';
import type { System } from '../system/system.ts';
import { type BatchScanner, LogDamage } from './batch-scanner.ts';
import { LeaderEpochs } from './leader-epochs.ts';
import type { LogConfig } from './log-config.ts';
import { ProducerSnapshots } from './producer-snapshots.ts';
import type { ProducerState } from './producer-state.ts';
import { readableBatches, restoreProducers } from './replay.ts';
import { Segment } from './segment.ts';
import { listOffsets, measureSegment } from './segment-reader.ts';
import { setAsideSegment, setAsideTail } from './set-aside.ts';

const SLICE_BYTES = 4 * 1024 * 1024;
const SECTOR_BYTES = 512;

export interface LogContents {
  segments: Segment[];
  producers: ProducerState;
  snapshots: ProducerSnapshots;
  epochs: LeaderEpochs;
  /** Files that were changed or could not be trusted, and so are not known to be on the device. */
  unsynced: string[];
}

export interface OpenOptions {
  config: LogConfig;
  /** The offset below which the files can be trusted; null after a clean stop, when all can. */
  recoveryPoint: bigint | null;
  /** As last saved. The transactions that ended below it are stable. */
  highWatermark?: bigint;
  /** As last saved. The segments below it are deleted. */
  deletedBelow?: bigint;
  /** As last saved. */
  cleanedBelow?: bigint;
  /** If set, throws `LogDamage` rather than remove anything but an unfinished write at or after this offset. */
  keepsBelow?: bigint;
}

/** `names` is the folder's listing. */
export function loadLog(
  system: System,
  directory: string,
  names: string[],
  options: OpenOptions,
): Promise<LogContents> {
  const recovery = new Recovery(system, directory, names, options);
  return recovery.run().catch((error: unknown) => {
    for (const segment of recovery.found) segment.close();
    throw error;
  });
}

class Recovery {
  found: readonly Segment[] = [];
  private readonly segments: Segment[] = [];
  private readonly unsynced: string[] = [];
  private readonly snapshots: ProducerSnapshots;
  private readonly epochs: LeaderEpochs;

  constructor(
    private readonly system: System,
    private readonly directory: string,
    private readonly names: string[],
    private readonly options: OpenOptions,
  ) {
    this.snapshots = new ProducerSnapshots(system, directory, this.names);
    this.epochs = new LeaderEpochs(system, directory);
  }

  async run(): Promise<LogContents> {
    const { system, directory, segments, epochs, unsynced } = this;
    const unindexed = this.findSegments();
    this.found = [...segments];
    const firstUntrusted = this.firstUntrusted(this.options.recoveryPoint, unindexed);
    const untrusted = segments.splice(firstUntrusted);
    /** As of the end of the segment just rebuilt. Compaction leaves no snapshots, and a replay for each is quadratic. */
    let carried: ProducerState | null = null;
    for (const segment of segments) {
      if (!unindexed.has(segment)) {
        carried = null;
        continue;
      }
      // A snapshot above the high watermark may be passed over for a replay.
      const { highWatermark } = this.options;
      const isReplicated = !highWatermark || segment.baseOffset <= highWatermark;
      if (!carried || (isReplicated && this.snapshots.has(segment.baseOffset))) {
        carried = this.producersAt(segment.baseOffset);
      }
      system.log('info', `Rebuilding the indexes of ${segment.log.path}.`);
      // Nothing else would tell the next start that this was cut short, as the segment is trusted.
      const unfinished = join(directory, unfinishedName(segment));
      system.disk.writeFile(unfinished, '');
      await this.rebuild(segment, carried, () => {});
      system.disk.remove(unfinished);
    }

    const trustedEnd = untrusted[0]?.baseOffset ?? segments.at(-1)?.tail().endOffset ?? 0n;
    const producers = this.producersAt(trustedEnd);
    const epochsWereSaved = epochs.load();
    epochs.truncate(trustedEnd);
    if (!epochsWereSaved) {
      for (const { header } of readableBatches(segments, 0n, trustedEnd)) this.observeEpoch(header);
    }
    await this.recoverAll(untrusted, producers, trustedEnd);
    if (epochs.latest >= 0 ? untrusted.length > 0 || !epochsWereSaved : epochsWereSaved) {
      epochs.save();
      unsynced.push(epochs.path);
    }

    const endOffset = segments.at(-1)?.tail().endOffset ?? 0n;
    const bases = new Set(segments.map(({ baseOffset }) => baseOffset));
    this.snapshots.removeWhere(
      (offset) => !bases.has(offset) && (offset !== endOffset || untrusted.length > 0),
    );
    if (unsynced.length > 0) unsynced.push(directory);
    return { segments, producers, snapshots: this.snapshots, epochs, unsynced };
  }

  /** Returns those whose indexes are missing or torn. */
  private findSegments(): Set<Segment> {
    const { system, directory, segments } = this;
    const unindexed = new Set<Segment>();
    const names = new Set(this.names);
    for (const baseOffset of listOffsets(this.names, 'log')) {
      const extent = measureSegment(system.disk, directory, baseOffset);
      const segment = new Segment(system, directory, extent);
      segments.push(segment);
      if (!extent.whole || names.has(unfinishedName(segment))) unindexed.add(segment);
    }
    if (segments.length === 0) segments.push(Segment.create(system, directory, 0n));
    return unindexed;
  }

  private firstUntrusted(recoveryPoint: bigint | null, unindexed: Set<Segment>): number {
    const { segments } = this;
    if (recoveryPoint !== null) {
      return Math.max(
        0,
        segments.findLastIndex(({ baseOffset }) => baseOffset <= recoveryPoint),
      );
    }
    const active = segments.at(-1);
    try {
      // A file may have been touched since the stop, and the next append goes at this one's end.
      if (active && !unindexed.has(active) && active.tail().endOffset >= active.baseOffset) {
        return segments.length;
      }
    } catch (error) {
      if (!(error instanceof LogDamage)) throw error;
    }
    return segments.length - 1;
  }

  /** Keeps the batches up to the first damage. What follows a hole cannot stay in the log. */
  private async recoverAll(
    untrusted: Segment[],
    producers: ProducerState,
    trustedEnd: bigint,
  ): Promise<void> {
    const { system } = this;
    let endOffset = trustedEnd;
    for (const segment of untrusted) {
      // This also catches a power cut that shortened the segment before by whole batches.
      if (segment.baseOffset !== endOffset) {
        if (endOffset < (this.options.keepsBelow ?? 0n)) {
          throw new LogDamage(segment.log.path, 0, `the log before it ends at offset ${endOffset}`);
        }
        const path = setAsideSegment(system.disk, segment);
        const kept = path ? `Its ${segment.sizeBytes} bytes are kept in ${basename(path)}.` : 'It was empty.';
        system.log(
          'warning',
          `Removed ${segment.log.path}, as the log before it ends at offset ${endOffset}. ${kept}`,
        );
        continue;
      }
      if (this.segments.length > 0) this.unsynced.push(this.snapshots.save(segment.baseOffset, producers));
      await this.rebuild(segment, producers, (header) => this.observeEpoch(header));
      this.segments.push(segment);
      endOffset = segment.tail().endOffset;
    }
  }

  /** Checks every batch and rebuilds the indexes, cutting the segment at the first damage. */
  private async rebuild(
    segment: Segment,
    producers: ProducerState,
    onBatch: (header: BatchHeader) => void,
  ): Promise<void> {
    const { system } = this;
    const isBlank = segment.sizeBytes + segment.offsetIndex.entryCount + segment.timeIndex.entryCount === 0;
    for (const { path } of [segment.offsetIndex.file, segment.timeIndex.file]) {
      system.disk.writeFile(path, '');
    }
    segment.resetIndexes();
    try {
      await this.reindex(segment, producers, onBatch);
    } catch (error) {
      if (!(error instanceof LogDamage)) throw error;
      const { keepsBelow, recoveryPoint } = this.options;
      // A power cut may spare a later page of what was not flushed, and lose an earlier one.
      const isUnfinished = (): boolean =>
        error.isTorn || (recoveryPoint !== null && hasHole(segment, error.position));
      if (keepsBelow !== undefined && (!isUnfinished() || segment.tail().endOffset < keepsBelow)) throw error;
      const cutBytes = segment.sizeBytes - error.position;
      const path = await setAsideTail(system.disk, segment, error.position);
      system.log(
        'warning',
        `Cut ${cutBytes} bytes from ${error.message}. The segment now ends before offset ` +
          `${segment.tail().endOffset}, and the bytes are kept in ${basename(path)}.`,
      );
    }
    segment.seal();
    if (!isBlank) this.unsynced.push(...segment.files.map(({ path }) => path));
  }

  private async reindex(
    segment: Segment,
    producers: ProducerState,
    onBatch: (header: BatchHeader) => void,
  ): Promise<void> {
    const scanner = segment.scan();
    let sliceEnd = SLICE_BYTES;
    for (let batch = scanner.next(); batch; batch = scanner.next()) {
      const { header } = scanner.readChecked(batch);
      const { baseOffset, lastOffset } = header;
      const { endOffset } = segment.tail();
      const follows =
        baseOffset === endOffset || (baseOffset > endOffset && this.confirmsGap(header, scanner));
      if (!follows || lastOffset - segment.baseOffset > MAX_RELATIVE_OFFSET) {
        throw scanner.damage(
          batch.position,
          `a batch starts at offset ${baseOffset} where ${endOffset} is due`,
        );
      }
      const marker = scanner.markerIn(batch);
      segment.index(batch, this.options.config.indexIntervalBytes);
      const aborted = producers.abortedBy(header, marker);
      if (aborted) segment.indexAborted(aborted);
      producers.apply(header, marker);
      onBatch(header);
      if (batch.position < sliceEnd) continue;
      sliceEnd = batch.position + SLICE_BYTES;
      segment.writeIndexes();
      await this.system.clock.yield();
    }
  }

  /**
   * Compaction leaves gaps, whatever the topic's policy is by now. But the base offset lies outside the
   * checksum, so damage can leave one too, and then the batch runs into what follows it.
   */
  private confirmsGap({ lastOffset }: BatchHeader, scanner: BatchScanner): boolean {
    const { config, highWatermark = 0n } = this.options;
    try {
      const next = scanner.peek();
      if (next) return next.baseOffset > lastOffset;
    } catch (error) {
      if (!(error instanceof LogDamage)) throw error;
    }
    return (
      config.compact ||
      lastOffset < highWatermark ||
      this.names.includes(segmentFileName(lastOffset + 1n, 'log'))
    );
  }

  private producersAt(offset: bigint): ProducerState {
    const { highWatermark = 0n } = this.options;
    return restoreProducers(this.snapshots, this.segments, { offset, highWatermark });
  }

  private observeEpoch(header: BatchHeader): void {
    this.epochs.observe(header.partitionLeaderEpoch, header.baseOffset);
  }
}

/** Whether some sector, or what there is of it from `position` on, holds only zeros. */
function hasHole({ log, sizeBytes }: Segment, position: number): boolean {
  for (let start = position; start < sizeBytes;) {
    const end = Math.min(sizeBytes, start - (start % SECTOR_BYTES) + SECTOR_BYTES);
    if (readBytes(log, start, end - start).every((byte) => byte === 0)) return true;
    start = end;
  }
  return false;
}

function unfinishedName({ baseOffset }: Segment): string {
  return `${segmentFileName(baseOffset, 'index')}.tmp`;
}
