import { realDisk } from '../../system/real-disk.ts';
import type { FoundFile } from '../folders/listing.ts';
import { scanSegment, siblingPath } from '../folders/segment-scan.ts';
import { type Damage, looksUnfinished, type SoundBatch } from '../salvage-scanner.ts';

type Stretch = SoundBatch | Damage;

/** Each rewind may read the segment again, so an index with more wrong entries is checked no further. */
const MAX_REWINDS = 10;

/** Goes through a segment in step with one of its indexes. */
export class IndexedLog {
  /** Whether damage lies just before the current batch, or before the end. */
  hasPassedDamage = false;
  private stretches: Generator<Stretch>;
  private current: Stretch | undefined;
  private mark = 0;
  private rewinds = 0;

  /** Null if the index has no segment beside it. */
  static beside(index: FoundFile): IndexedLog | null {
    const path = siblingPath(index, 'log');
    const sizeBytes = path === null ? null : realDisk.size(path);
    return path === null || sizeBytes === null
      ? null
      : new IndexedLog({ ...index, kind: 'log', path, sizeBytes });
  }

  private constructor(private readonly segment: FoundFile) {
    this.stretches = scanSegment(segment);
  }

  /** The first stretch that passes, from the current one on. */
  advance(isFar: (stretch: Stretch) => boolean): Stretch | undefined {
    while (!this.current || !isFar(this.current)) {
      if (this.current) this.hasPassedDamage = this.current.kind === 'damage' && !this.isTorn(this.current);
      // An empty segment is not opened, since it may be a pipe.
      this.current =
        this.segment.sizeBytes > 0 ? (this.stretches.next().value as Stretch | undefined) : undefined;
      if (!this.current) return undefined;
    }
    return this.current;
  }

  isTorn(damage: Damage): boolean {
    return damage.end === this.segment.sizeBytes && looksUnfinished(damage);
  }

  /** An entry was right, so no later one should lead to anything before the current stretch. */
  confirm(): void {
    this.mark = this.current?.position ?? this.mark;
  }

  /** Returns to the last confirmed stretch, unless it has done so too often. */
  rewind(): boolean {
    this.close();
    this.stretches = scanSegment(this.segment, this.mark);
    this.current = undefined;
    return ++this.rewinds < MAX_REWINDS;
  }

  close(): void {
    this.stretches.return(undefined);
  }
}

export function endOf(stretch: Stretch): number {
  return stretch.kind === 'batch' ? stretch.position + stretch.header.sizeBytes : stretch.end;
}
