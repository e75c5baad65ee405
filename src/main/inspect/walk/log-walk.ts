import type { OffsetRange } from '../../../shared/api/health.ts';
import { messageOf } from '../../../shared/errors.ts';
import { type Batch, BATCH_HEADER_BYTES, compressionOf } from '../../format/record-batch.ts';
import { errorCodeOf, isSystemError } from '../../system/disk.ts';
import type { DamageKind } from '../entry-probe.ts';
import { FileWindow } from '../file-window.ts';
import type { FoundFile } from '../folders/listing.ts';
import { type Damage, SalvageScanner, type SoundBatch } from '../salvage-scanner.ts';
import { type Contents, examine } from './contents.ts';
import { EpochJudge, type EpochVerdict } from './epoch-judge.ts';
import type { Meter } from './meter.ts';
import { offsetPastEnd } from './missing-end.ts';
import { lookAhead } from './neighbours.ts';
import { OffsetJudge, type OffsetVerdict } from './offset-judge.ts';
import type { LogSegment } from './segments.ts';
import { ForgivingFile, openSource } from './source-file.ts';

/** A readable batch. Its header has the offsets and epoch that it is believed to have, and its bytes are as stored. */
export interface Kept extends Batch, Contents {
  kind: 'kept';
  position: number;
  offsetVerdict: OffsetVerdict | null;
  epochVerdict: EpochVerdict | null;
}

/** Bytes `[position, end)`, between two readable batches. The fault is that of the first of them. */
export interface Lost {
  kind: 'lost';
  position: number;
  end: number;
  fault: DamageKind | 'records' | 'offset' | 'missing-end' | 'unreadable' | 'vanished';
  /** A clause, without a capital or a full stop. */
  problem: string;
  offsets: OffsetRange | null;
  /** They end the file, and look like a write that was never finished. */
  isUnfinished: boolean;
}

/** A batch that ends in so many zeros, with only zeros after it, was not written to its end. */
const UNWRITTEN_BYTES = 8;

/**
 * Reads one log's segments in order, and decides which batches can be believed. Kept batches ascend strictly.
 * Checking, rescuing and comparing all read through it, so they agree on what is lost.
 */
export class LogWalk {
  private readonly offsets = new OffsetJudge();
  private readonly epochs: EpochJudge;

  constructor(
    readonly meter: Meter,
    folderFiles: readonly FoundFile[] = [],
  ) {
    this.epochs = new EpochJudge(folderFiles);
  }

  /** A kept batch's bytes last only until the next step. */
  *through(segment: LogSegment): Generator<Kept | Lost> {
    const reach = this.meter.track(segment.file.path);
    let position = 0;
    let source;
    try {
      source = openSource(segment.file.path);
      for (const step of this.read(segment, new ForgivingFile(source.file, source.sizeBytes), reach)) {
        position = step.kind === 'kept' ? step.position + step.header.sizeBytes : step.end;
        reach(position);
        yield step;
      }
    } catch (error) {
      if (!isSystemError(error)) throw error;
      const fault = errorCodeOf(error) === 'ENOENT' ? 'vanished' : 'unreadable';
      const problem = `the file cannot be read: ${messageOf(error)}`;
      const end = Math.max(position, segment.file.sizeBytes);
      yield endAt(this.lose(segment, { position, end, fault, problem }), segment.nextOffset);
    } finally {
      source?.close();
    }
    reach(segment.file.sizeBytes);
  }

  private *read(
    segment: LogSegment,
    file: ForgivingFile,
    onSearch: (position: number) => void,
  ): Generator<Kept | Lost> {
    const window = new FileWindow(file, file.sizeBytes);
    const start = { minOffset: segment.baseOffset ?? 0n, onSearch };
    let lost: Lost | null = null;
    for (const stretch of new SalvageScanner(file, file.sizeBytes, start)) {
      if (stretch.kind === 'batch' && isSuperfluous(segment, stretch)) break;
      const step: Kept | Lost =
        stretch.kind === 'batch'
          ? this.admit(segment, stretch, window)
          : this.explain(segment, stretch, file, !lost);
      if (step.kind === 'kept') {
        if (lost) yield endAt(lost, step.firstOffset);
        lost = null;
        yield step;
      } else if (lost) lost.end = step.end;
      else lost = step;
    }
    lost ??= this.missingEnd(segment, file.sizeBytes);
    if (lost) yield endAt(lost, segment.nextOffset);
  }

  private missingEnd(segment: LogSegment, end: number): Lost | null {
    const indexed = offsetPastEnd(segment, end, this.offsets.floorIn(segment));
    if (indexed === null) return null;
    const problem = `the file ends before offset ${indexed}, which its index lists`;
    return this.lose(segment, { position: end, end, fault: 'missing-end', problem });
  }

  private admit(segment: LogSegment, batch: SoundBatch, window: FileWindow): Kept | Lost {
    const { position, bytes } = batch;
    let { header } = batch;
    const end = position + header.sizeBytes;
    const contents = examine(batch);
    if (typeof contents === 'string') {
      this.meter.countDecompressed(Infinity);
      const problem = `the batch's checksum is right, but ${contents}`;
      return this.lose(segment, { position, end, fault: 'records', problem });
    }
    if (compressionOf(header) !== 'none') this.meter.countDecompressed(contents.plainBytes);
    const ahead = lookAhead(window, end);
    let { firstOffset } = contents;
    const offsetVerdict = this.offsets.judge(segment, header, firstOffset, ahead);
    if (offsetVerdict?.kind === 'unplaceable') {
      return this.lose(segment, { position, end, fault: 'offset', problem: offsetVerdict.problem });
    }
    if (offsetVerdict?.kind === 'displaced') {
      firstOffset = offsetVerdict.firstOffset;
      header = {
        ...header,
        baseOffset: firstOffset,
        lastOffset: firstOffset + BigInt(header.lastOffsetDelta),
      };
    }
    const epochVerdict = this.epochs.judge(header.partitionLeaderEpoch, firstOffset, ahead);
    if (epochVerdict && epochVerdict.epoch !== null) {
      header = { ...header, partitionLeaderEpoch: epochVerdict.epoch };
    }
    const { recordCount, isUnopened } = contents;
    return {
      kind: 'kept',
      position,
      header,
      bytes,
      firstOffset,
      recordCount,
      isUnopened,
      offsetVerdict,
      epochVerdict,
    };
  }

  private explain(segment: LogSegment, damage: Damage, file: ForgivingFile, isFirst: boolean): Lost {
    const { position, end } = damage;
    if (file.isRefused(position, end)) {
      const problem = 'the disk answers reads of these bytes with an I/O error';
      return this.lose(segment, { position, end, fault: 'unreadable', problem });
    }
    return { ...this.lose(segment, damage), isUnfinished: isFirst && isUnfinished(damage, file) };
  }

  private lose(
    segment: LogSegment,
    { position, end, fault, problem }: Pick<Lost, 'position' | 'end' | 'fault' | 'problem'>,
  ): Lost {
    const offsets = { first: this.offsets.floorIn(segment), last: null };
    return { kind: 'lost', position, end, fault, problem, offsets, isUnfinished: false };
  }
}

function endAt(lost: Lost, nextOffset: bigint | null): Lost {
  if (!lost.offsets || nextOffset === null) return lost;
  const { first } = lost.offsets;
  return { ...lost, offsets: nextOffset > first ? { first, last: nextOffset - 1n } : null };
}

/** The rest of a `.swap` file repeats segments that are still there. */
function isSuperfluous({ file, nextOffset }: LogSegment, { header }: SoundBatch): boolean {
  return file.leftover === 'swap' && nextOffset !== null && header.lastOffset >= nextOffset;
}

function isUnfinished({ fault, position, end, claimed }: Damage, file: ForgivingFile): boolean {
  if (fault === 'cut') return true;
  if (fault === 'zeros') return end >= file.sizeBytes;
  // In a preallocated file, a write that stops short is followed by zeros instead of the file's end.
  const size = fault === 'checksum' && claimed ? claimed.sizeBytes : BATCH_HEADER_BYTES;
  return position + size < file.sizeBytes && file.zerosFrom() <= position + size - UNWRITTEN_BYTES;
}
