import type { IndexStep } from '../../shared/api/seek.ts';
import type { IndexLayout } from '../format/index-entry.ts';
import { readBytes } from '../system/disk.ts';
import type { CachedFile } from '../system/file-cache.ts';
import { bisect } from './bisect.ts';

/** A search reads this many entries at a time, so that its last eight probes share one read. */
const BLOCK_ENTRIES = 256;

/**
 * One of a segment's index files. It is searched on disk, so memory does not follow the log's
 * size, and it derives from the `.log`, so recovery may discard it. Unlike Kafka's, it is never
 * preallocated: its size is its entries.
 */
export class SparseIndex<Entry> {
  private unwritten: Entry[] = [];

  constructor(
    readonly file: CachedFile,
    private readonly layout: IndexLayout<Entry>,
    private readonly baseOffset: bigint,
    public entryCount: number,
  ) {}

  get entryBytes(): number {
    return this.layout.entryBytes;
  }

  entries(start: number, limit: number): Entry[] {
    const bytes = this.readSlots(start, limit);
    return Array.from({ length: Math.floor(bytes.length / this.entryBytes) }, (_, index) =>
      this.layout.read(bytes, index * this.entryBytes, this.baseOffset),
    );
  }

  /** Every entry after those for which `isBefore` holds. */
  *from(isBefore: (entry: Entry) => boolean): Generator<Entry> {
    const first = (this.search(isBefore).found?.slot ?? -1) + 1;
    for (let slot = first; slot < this.entryCount; slot += BLOCK_ENTRIES) {
      yield* this.entries(slot, BLOCK_ENTRIES);
    }
  }

  last(): Entry | undefined {
    return this.entryCount === 0 ? undefined : this.entries(this.entryCount - 1, 1)[0];
  }

  /** Bisects for the last entry that is at or below a target, and tells how it got there. */
  search(isAtOrBelow: (entry: Entry) => boolean): IndexStep<Entry> {
    const step: IndexStep<Entry> = { entryCount: this.entryCount, probes: [], found: null };
    let block: { start: number; bytes: Buffer } | undefined;
    bisect(this.entryCount, (slot) => {
      const start = slot - (slot % BLOCK_ENTRIES);
      if (block?.start !== start) block = { start, bytes: this.readSlots(start, BLOCK_ENTRIES) };
      const at = (slot - start) * this.entryBytes;
      // The file may have been cut since its entries were counted.
      if (at + this.entryBytes > block.bytes.length) return false;
      const probe = { slot, entry: this.layout.read(block.bytes, at, this.baseOffset) };
      step.probes.push(probe);
      if (!isAtOrBelow(probe.entry)) return false;
      step.found = probe;
      return true;
    });
    return step;
  }

  /** The entry counts, and can be found, only after `write`. */
  add(entry: Entry): void {
    this.unwritten.push(entry);
  }

  write(): void {
    const entries = this.unwritten;
    if (entries.length === 0) return;
    this.unwritten = [];
    const bytes = Buffer.allocUnsafe(entries.length * this.entryBytes);
    for (const [index, entry] of entries.entries()) {
      this.layout.write(bytes, index * this.entryBytes, this.baseOffset, entry);
    }
    this.file.write(bytes, this.entryCount * this.entryBytes);
    this.entryCount += entries.length;
  }

  /** Stops counting the entries from the first for which `keep` is false. The file is left alone. */
  narrow(keep: (entry: Entry) => boolean): void {
    this.entryCount = (this.search(keep).found?.slot ?? -1) + 1;
  }

  /** Makes the file hold the counted entries and no more. */
  trim(): void {
    this.unwritten = [];
    this.file.truncate(this.entryCount * this.entryBytes);
  }

  private readSlots(start: number, limit: number): Buffer {
    const count = Math.min(limit, this.entryCount - start);
    return count > 0
      ? readBytes(this.file, start * this.entryBytes, count * this.entryBytes)
      : Buffer.alloc(0);
  }
}
