import { MAX_RELATIVE_OFFSET } from '../../format/index-entry.ts';
import { type Batch, BATCH_HEADER_BYTES } from '../../format/record-batch.ts';
import type { LogConfig } from '../log-config.ts';
import type { Segment } from '../segment.ts';

/** A swap renames and removes its group's files in one go. */
const MAX_SEGMENTS = 64;

/** Neighbouring segments that become one. Each swap waits for the device, so a group takes in as many as fit. */
export class SegmentGroup {
  readonly segments: Segment[] = [];
  /** What has stayed of them so far. */
  keptBytes = 0;

  constructor(
    readonly baseOffset: bigint,
    private readonly config: LogConfig,
  ) {}

  /**
   * Whether `next` would fit even if none of it went, after what `remains` of the batch before it. Never across
   * lost offsets, which must stay plain to see.
   */
  hasRoomFor(next: Segment | undefined, remains: Batch | null): boolean {
    if (!next) return false;
    const { segmentBytes, segmentIndexBytes, indexIntervalBytes } = this.config;
    const bytes = this.keptBytes + (remains?.bytes.length ?? BATCH_HEADER_BYTES) + next.sizeBytes;
    // Each offset entry may bring a time entry, which is the larger.
    const indexBytes =
      (bytes / Math.max(indexIntervalBytes, BATCH_HEADER_BYTES) + 1) * next.timeIndex.entryBytes;
    return (
      this.segments.length < MAX_SEGMENTS &&
      next.sizeBytes > 0 &&
      bytes <= segmentBytes &&
      indexBytes <= segmentIndexBytes &&
      next.tail().endOffset - this.baseOffset <= MAX_RELATIVE_OFFSET &&
      this.segments.at(-1)?.tail().endOffset === next.baseOffset
    );
  }
}
