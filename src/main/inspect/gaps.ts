import type { OffsetGap } from '../../shared/api/files.ts';
import { keepRecent } from '../../shared/keep-recent.ts';
import { highest } from '../../shared/offsets.ts';
import { NO_GENERATION } from '../log/generation.ts';
import type { SegmentReader } from '../log/segment-reader.ts';
import type { PartitionReader } from './partition-reader.ts';
import { isWrapper } from './tolerant-scanner.ts';

const MAX_GAPS = 256;
const REMEMBERED_LOGS = 64;

/** Once there are too many gaps, those that begin in the same `width` of offsets become one. */
class GapList {
  readonly gaps: OffsetGap[] = [];
  private width = 1n;

  add(from: bigint, until: bigint, missing = until - from): void {
    if (missing > 0n) this.join({ from, until, missing });
    while (this.gaps.length > MAX_GAPS) {
      this.width *= 2n;
      for (const gap of this.gaps.splice(0)) this.join(gap);
    }
  }

  private join(gap: OffsetGap): void {
    const { gaps, width } = this;
    const last = gaps.at(-1);
    if (
      last &&
      (last.from / width === gap.from / width || (last.until === gap.from && isWhole(last) && isWhole(gap)))
    ) {
      gaps[gaps.length - 1] = { from: last.from, until: gap.until, missing: last.missing + gap.missing };
    } else gaps.push(gap);
  }
}

/** One segment's gaps. The active segment grows, and the next question goes on from where this one stopped. */
class SegmentScan extends GapList {
  private position = 0;

  constructor(public endOffset: bigint) {
    super();
  }

  read(segment: SegmentReader): void {
    const scanner = segment.scan(this.position);
    for (let batch = scanner.next(); batch; batch = scanner.next()) {
      const { header } = batch;
      const end = header.lastOffset + 1n;
      if (header.recordCount > header.lastOffsetDelta && !isWrapper(header)) {
        this.cover(header.baseOffset, end);
      } else {
        scanner.findRecord(batch, ({ offset }) => {
          this.cover(offset, offset + 1n);
          return false;
        });
        this.cover(end, end);
      }
      this.position = batch.position + header.sizeBytes;
    }
  }

  private cover(from: bigint, until: bigint): void {
    this.add(this.endOffset, from);
    this.endOffset = highest(this.endOffset, until);
  }
}

/** By folder, least recently asked first, and then by the segment's generation. */
const scans = new Map<string, Map<number, SegmentScan>>();

/** The offsets of a log that hold no record. Only what was written since the last question is read. */
export function findGaps({ view, segments }: PartitionReader): OffsetGap[] {
  const { directory, logStartOffset } = view;
  const known = scans.get(directory) ?? new Map<number, SegmentScan>();
  keepRecent(scans, directory, known, REMEMBERED_LOGS);
  const current = new Set(segments.map(({ generation }) => generation));
  for (const generation of known.keys()) if (!current.has(generation)) known.delete(generation);

  const all = new GapList();
  let endOffset = logStartOffset;
  for (const segment of segments) {
    const scan = known.get(segment.generation) ?? new SegmentScan(segment.baseOffset);
    if (segment.generation !== NO_GENERATION) known.set(segment.generation, scan);
    scan.read(segment);
    all.add(endOffset, segment.baseOffset);
    for (const { from, until, missing } of scan.gaps) {
      if (until > logStartOffset) all.add(from, until, missing);
    }
    endOffset = scan.endOffset;
  }
  return all.gaps;
}

function isWhole({ from, until, missing }: OffsetGap): boolean {
  return missing === until - from;
}
