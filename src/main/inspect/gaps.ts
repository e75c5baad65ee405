import type { OffsetGap } from '../../shared/api/files.ts';
import { offsetAt, openRecords } from '../format/records.ts';
import { NO_GENERATION } from '../log/partition-view.ts';
import type { SegmentReader } from '../log/segment-reader.ts';
import type { PartitionReader } from './partition-reader.ts';

const MAX_GAPS = 256;
const REMEMBERED_LOGS = 64;

/** A log's gaps so far. Once there are too many, those that begin in the same `width` of offsets become one. */
class GapScan {
  gaps: OffsetGap[] = [];
  private width = 1n;
  /** Where the scan stands: the active segment grows, and the next question goes on from here. */
  private segment = -1n;
  private position = 0;

  constructor(
    readonly generation: number,
    /** The offset after the last record seen. */
    private next: bigint,
  ) {}

  read(segment: SegmentReader): void {
    if (segment.baseOffset < this.segment) return;
    if (segment.baseOffset > this.segment) [this.segment, this.position] = [segment.baseOffset, 0];
    const scanner = segment.scan(this.position);
    for (let batch = scanner.next(); batch; batch = scanner.next()) {
      const { header } = batch;
      if (header.recordCount > header.lastOffsetDelta) this.cover(header.baseOffset, header.lastOffset + 1n);
      else {
        const cursor = openRecords(scanner.read(batch));
        while (cursor.next()) this.cover(offsetAt(header, cursor), offsetAt(header, cursor) + 1n);
        this.cover(header.lastOffset + 1n, header.lastOffset + 1n);
      }
      this.position = batch.position + header.sizeBytes;
    }
  }

  private cover(from: bigint, until: bigint): void {
    if (from > this.next) this.add({ from: this.next, until: from, missing: from - this.next });
    if (until > this.next) this.next = until;
    while (this.gaps.length > MAX_GAPS) {
      this.width *= 2n;
      for (const gap of this.gaps.splice(0)) this.add(gap);
    }
  }

  private add(gap: OffsetGap): void {
    const last = this.gaps.at(-1);
    const joins =
      last &&
      (last.from / this.width === gap.from / this.width || (last.until === gap.from && isWhole(last)));
    if (joins)
      this.gaps[this.gaps.length - 1] = {
        from: last.from,
        until: gap.until,
        missing: last.missing + gap.missing,
      };
    else this.gaps.push(gap);
  }
}

const scans = new Map<string, GapScan>();

/** The offsets of a log that hold no record. Only what was appended since the last question is read. */
export function findGaps({ view, segments }: PartitionReader): OffsetGap[] {
  const { directory, generation, logStartOffset } = view;
  const known = scans.get(directory);
  const scan =
    generation !== NO_GENERATION && known?.generation === generation
      ? known
      : new GapScan(generation, logStartOffset);
  scans.delete(directory);
  for (const segment of segments) scan.read(segment);
  const [oldest] = scans.set(directory, scan).keys();
  if (oldest && scans.size > REMEMBERED_LOGS) scans.delete(oldest);
  return scan.gaps.filter(({ until }) => until > logStartOffset);
}

function isWhole({ from, until, missing }: OffsetGap): boolean {
  return missing === until - from;
}
