import { countOf } from '../../../shared/text.ts';
import { FileWindow } from '../file-window.ts';
import type { FoundFile } from '../folders/listing.ts';
import { withSource } from '../walk/source-file.ts';
import type { Findings } from './findings.ts';

/** More than an index of the default 10 MiB can have. */
const MAX_INDEX_BYTES = 16 * 1024 * 1024;

/** What became of an entry. One that points into damage is `excused`, since the damage has its own finding. */
export type SlotVerdict = 'right' | 'excused' | 'wrong' | 'past-end';

export interface IndexSetting {
  findings: Findings;
  /** The segment may have grown, or lost unflushed bytes, after or before its index was read. */
  isUnsettled: boolean;
  /** Compaction was replacing the segment, a file at a time. */
  isBeingReplaced: boolean;
}

/** An index's entries, up to where its preallocated zeros begin. */
export class IndexSlots {
  readonly bytes: Buffer;
  readonly count: number;
  private readonly isUntrimmed: boolean;
  private readonly sizeBytes: number;

  constructor(
    private readonly file: FoundFile,
    private readonly entryBytes: number,
  ) {
    const isBlank = (bytes: Buffer, at: number): boolean => {
      for (let byte = at + entryBytes - 1; byte >= at; byte--) if (bytes[byte] !== 0) return false;
      return true;
    };
    const read = withSource(file.path, (source, sizeBytes) => {
      const window = new FileWindow(source, sizeBytes);
      const whole = sizeBytes - (sizeBytes % entryBytes);
      const limit = Math.min(whole, MAX_INDEX_BYTES - (MAX_INDEX_BYTES % entryBytes));
      const pieces: Buffer[] = [];
      for (let start = 0, isFull = true; isFull && start < limit; start += 1024 * entryBytes) {
        const piece = window.view(start, Math.min(1024 * entryBytes, limit - start));
        let used = 0;
        while (used < piece.length && !isBlank(piece, used)) used += entryBytes;
        pieces.push(Buffer.from(piece.subarray(0, used)));
        isFull = used === piece.length;
      }
      const isUntrimmed = whole > 0 && isBlank(window.view(whole - entryBytes, entryBytes), 0);
      return { bytes: Buffer.concat(pieces), isUntrimmed, sizeBytes };
    });
    this.bytes = read.bytes;
    this.count = read.bytes.length / entryBytes;
    this.isUntrimmed = read.isUntrimmed && file.kind !== 'txnindex';
    this.sizeBytes = read.sizeBytes;
  }

  int32(slot: number, field: number): number {
    return this.bytes.readInt32BE(slot * this.entryBytes + field);
  }

  /** The slots in the order of one field, so that a wild entry does not hold up those after it. */
  orderedBy(field: number): Uint32Array {
    const order = new Uint32Array(this.count).map((_, slot) => slot);
    const compare = (a: number, b: number): number => this.int32(a, field) - this.int32(b, field);
    return order.every((slot) => slot === 0 || compare(slot - 1, slot) <= 0) ? order : order.sort(compare);
  }

  /** One finding for the file, at its first wrong entry. */
  report(
    { findings, isUnsettled, isBeingReplaced }: IndexSetting,
    verdicts: readonly SlotVerdict[],
    describe: (slot: number) => string,
  ): void {
    const { path } = this.file;
    const { entryBytes, sizeBytes } = this;
    const spare = sizeBytes % entryBytes;
    if (spare > 0) {
      const message = `The file ends ${countOf(spare, 'byte')} into an entry of ${entryBytes}.`;
      const isGrowing = isUnsettled && this.file.kind === 'txnindex';
      findings.add(isGrowing ? 'other-moment' : 'bad-index', path, sizeBytes - spare, message);
    }
    if (this.isUntrimmed) {
      const message = `It has ${countOf(this.count, 'entry', 'entries')} in ${countOf(sizeBytes, 'byte')}.`;
      findings.add('untrimmed-index', path, this.bytes.length, message);
    } else if (this.bytes.length + entryBytes > MAX_INDEX_BYTES) {
      findings.add('unchecked', path, this.bytes.length, 'Entries past the first 16 MiB were not checked.');
    } else if (this.bytes.length < sizeBytes - spare && !this.mayBeginWithZeros()) {
      findings.add(
        'bad-index',
        path,
        this.bytes.length,
        `Entry ${this.count} is all zeros, and others follow it.`,
      );
    }

    // Stale entries, and those of batches that came after the log was read, can only follow the last right one.
    const lastRight = verdicts.lastIndexOf('right');
    const isWrong = (verdict: SlotVerdict, slot: number): boolean => {
      if (verdict === 'right' || verdict === 'excused' || isBeingReplaced) return false;
      return slot < lastRight || !(this.isUntrimmed || (isUnsettled && verdict === 'past-end'));
    };
    const wrong = verdicts.findIndex(isWrong);
    const odd = verdicts.findIndex((verdict) => verdict === 'wrong' || verdict === 'past-end');
    if (wrong >= 0) {
      const folded = verdicts.filter(isWrong).length - 1;
      findings.add('bad-index', path, wrong * entryBytes, `Entry ${wrong} ${describe(wrong)}.`, { folded });
    } else if (odd >= 0) {
      findings.add('other-moment', path, odd * entryBytes, `Entry ${odd} ${describe(odd)}.`);
    }
  }

  /** A segment's first record may really have the timestamp 0. */
  private mayBeginWithZeros(): boolean {
    return this.count === 0 && this.file.kind === 'timeindex';
  }
}
