import {
  type Batch,
  BATCH_HEADER_BYTES,
  BATCH_PREFIX_BYTES,
  BatchField,
  type BatchHeader,
  MAGIC,
  readBatchSize,
} from '../format/record-batch.ts';
import { MAX_BATCH_BYTES } from '../log/batch-scanner.ts';
import type { ReadableFile } from '../system/disk.ts';
import {
  checksumOf,
  type Flaw,
  hasLikelyFields,
  isFlaw,
  probeEntry,
  smallestEntryBytes,
} from './entry-probe.ts';
import { FileShrank, FileWindow, isBlank, WINDOW_BYTES } from './file-window.ts';

/** An entry whose checksum is right. Its bytes last only until the scanner's next step. */
export interface SoundBatch extends Batch {
  kind: 'batch';
  position: number;
}

/** Bytes `[position, end)` that hold no sound entry. Its flaw is that of its first bytes. */
export interface Damage extends Flaw {
  kind: 'damage';
  position: number;
  end: number;
}

/** At a log's end, such damage is only a write that was cut off. */
export function looksUnfinished({ fault }: Damage): boolean {
  return fault === 'cut' || fault === 'zeros';
}

export interface ScanStart {
  /** Where an entry starts. */
  position?: number;
  /** No entry from there on should lie below it: the segment's base offset, if that is known. */
  minOffset?: bigint;
  /** Told how far a search through damage has come. */
  onSearch?: (position: number) => void;
}

/** Checksums of false leads may cost this much, and then only in proportion to the bytes searched. */
const FREE_CHECKSUM_BYTES = 2 * MAX_BATCH_BYTES;
const CHECKSUM_BYTES_PER_BYTE = 32;
const LEAD_COST_BYTES = 1024;

/**
 * Reads every sound entry of a `.log` file, in any message format, and goes on past damage. The stretches that it
 * returns cover the file without a gap. It checks framing and checksums, not offsets or the records inside.
 */
export class SalvageScanner {
  private readonly window: FileWindow;
  /** Leads are followed through a window of their own, so that the search does not read its bytes again. */
  private readonly searchWindow: FileWindow;
  private position: number;
  private minOffset: bigint;
  private previousOffset: bigint;
  private spentBytes = 0;
  /** Checksummed in vain where an entry was due. Crafted bytes could claim a huge one after every sound one. */
  private refutedBytes = 0;
  /** Where a run of damaged entries is known to end, so that each of them need not search for that. */
  private nextSound = 0;

  constructor(
    file: ReadableFile,
    sizeBytes: number,
    private readonly start: ScanStart = {},
  ) {
    this.window = new FileWindow(file, sizeBytes);
    this.searchWindow = new FileWindow(file, sizeBytes);
    this.position = start.position ?? 0;
    this.minOffset = start.minOffset ?? 0n;
    this.previousOffset = this.minOffset - 1n;
  }

  *[Symbol.iterator](): Generator<SoundBatch | Damage> {
    for (let stretch = this.next(); stretch; stretch = this.next()) yield stretch;
  }

  /** Goes on from a later entry, for a caller that has read the sound ones between by itself. */
  skipTo(position: number, minOffset: bigint): void {
    this.position = position;
    this.minOffset = minOffset;
    this.previousOffset = minOffset - 1n;
  }

  next(): SoundBatch | Damage | null {
    while (this.position < this.window.sizeBytes) {
      try {
        return this.step();
      } catch (error) {
        if (!(error instanceof FileShrank)) throw error;
        this.window.sizeBytes = this.searchWindow.sizeBytes = error.sizeBytes;
      }
    }
    return null;
  }

  private step(): SoundBatch | Damage {
    const { window, position } = this;
    const allowance = FREE_CHECKSUM_BYTES + position * CHECKSUM_BYTES_PER_BYTE - this.refutedBytes;
    const probed = probeEntry(window, position, allowance);
    if (!isFlaw(probed)) {
      const bytes = window.view(position, probed.sizeBytes);
      this.position += probed.sizeBytes;
      // The offset is outside the checksum, so one wild value must not disqualify all that follows.
      if (probed.lastOffset >= this.previousOffset) this.minOffset = this.previousOffset + 1n;
      this.previousOffset = probed.lastOffset;
      return { kind: 'batch', position, header: probed, bytes };
    }
    if (probed.fault === 'checksum') this.refutedBytes += probed.claimed?.sizeBytes ?? 0;
    const end = this.findResumption(position, probed);
    this.position = end;
    return { kind: 'damage', position, end, ...this.reconsider(probed, position, end) };
  }

  /** Now that the damage has an end, its cause may be plainer. */
  private reconsider(flaw: Flaw, position: number, end: number): Flaw {
    const { fault, claimed } = flaw;
    if (fault === 'zeros') {
      return this.isZeros(position, end)
        ? flaw
        : { ...flaw, fault: 'magic', problem: 'there are zeros and other bytes, not a batch' };
    }
    if (!claimed || claimed.sizeBytes === end - position) return flaw;
    const declared = claimed.sizeBytes - BATCH_PREFIX_BYTES;
    if (this.isWholeAt(claimed, position, end)) {
      const problem = `the batch's length is ${declared}, but its checksum shows it to be ${end - position - BATCH_PREFIX_BYTES}`;
      return { fault: 'length', problem, claimed };
    }
    if (fault !== 'cut' || end === this.window.sizeBytes) return flaw;
    return {
      fault: 'length',
      problem: `the batch's length of ${declared} runs over the batches after it`,
      claimed,
    };
  }

  /**
   * Where sound entries go on. A record's value may itself be a batch, so one found inside the damaged entry counts
   * only if that entry's length is in doubt.
   */
  private findResumption(position: number, { fault, claimed }: Flaw): number {
    const { window } = this;
    const claimedEnd = claimed && fault === 'checksum' ? position + claimed.sizeBytes : null;
    const isFramed = claimedEnd !== null && this.isBoundary(claimedEnd);
    for (const [lead, header] of this.soundEntries(position + 1, isFramed ? claimedEnd : window.sizeBytes)) {
      if (claimed && this.isWholeAt(claimed, position, lead)) return lead;
      if (!isFramed && header.lastOffset >= this.minOffset) return lead;
    }
    if (!claimed || !isFramed) return window.sizeBytes;
    if (claimedEnd < this.nextSound) return claimedEnd;
    // A length that is too short may by chance end at something like an entry.
    const [sound] = this.soundEntries(claimedEnd, window.sizeBytes);
    this.nextSound = sound?.[0] ?? window.sizeBytes;
    return this.nextSound > claimedEnd && this.isWholeAt(claimed, position, this.nextSound)
      ? this.nextSound
      : claimedEnd;
  }

  /** Whether the file ends here, or goes on with something like an entry, be it damaged or cut. */
  private isBoundary(position: number): boolean {
    const bytes = this.window.view(position, BatchField.magic + 1);
    if (bytes.length <= BatchField.magic) return true;
    const smallest = smallestEntryBytes(bytes.readInt8(BatchField.magic));
    const sizeBytes = readBatchSize(bytes, 0);
    return (
      smallest !== null &&
      (sizeBytes === BATCH_PREFIX_BYTES || (sizeBytes >= smallest && sizeBytes <= MAX_BATCH_BYTES))
    );
  }

  private isWholeAt(header: BatchHeader, start: number, end: number): boolean {
    const sizeBytes = end - start;
    if (sizeBytes < (smallestEntryBytes(header.magic) ?? Infinity) || sizeBytes > MAX_BATCH_BYTES) {
      return false;
    }
    return this.canAfford(sizeBytes, end) && checksumOf(this.window, header, start, end) === header.crc;
  }

  private *soundEntries(from: number, until: number): Generator<[number, BatchHeader]> {
    const { sizeBytes } = this.window;
    const [magicAt, newestMagic] = [BatchField.magic, MAGIC];
    for (
      let start = from, length = 4096;
      start < until;
      start += length, length = Math.min(length * 2, WINDOW_BYTES)
    ) {
      this.start.onSearch?.(start);
      const bytes = this.searchWindow.view(start, length + BATCH_HEADER_BYTES);
      // A preallocated segment may end in a gigabyte of zeros.
      if (isBlank(bytes)) continue;
      const count = Math.min(length, until - start, bytes.length - BatchField.magic);
      for (let at = 0; at < count; at++) {
        const magic = bytes[at + magicAt] ?? -1;
        if (magic > newestMagic) continue;
        const smallest = smallestEntryBytes(magic);
        if (smallest === null) continue;
        const size = readBatchSize(bytes, at);
        if (size < smallest || size > Math.min(MAX_BATCH_BYTES, sizeBytes - start - at)) continue;
        if (!hasLikelyFields(bytes, at, size) || !this.canAfford(size, start + at)) continue;
        const probed = probeEntry(this.window, start + at);
        if (!isFlaw(probed)) yield [start + at, probed];
      }
    }
  }

  /** Crafted bytes could look like a huge entry at every position, and would take for ever to refute. */
  private canAfford(sizeBytes: number, position: number): boolean {
    const spent = this.spentBytes + sizeBytes + LEAD_COST_BYTES;
    if (spent > FREE_CHECKSUM_BYTES + position * CHECKSUM_BYTES_PER_BYTE) return false;
    this.spentBytes = spent;
    return true;
  }

  private isZeros(start: number, end: number): boolean {
    for (let position = start; position < end; position += WINDOW_BYTES) {
      if (!isBlank(this.searchWindow.view(position, Math.min(WINDOW_BYTES, end - position)))) return false;
    }
    return true;
  }
}
