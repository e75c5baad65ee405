import type { SegmentExtent } from './segment-reader.ts';

/**
 * What a reader in another thread needs in order to read a partition's files safely: the broker
 * only ever writes beyond these extents.
 */
export interface PartitionView {
  directory: string;
  segments: SegmentExtent[];
  logStartOffset: bigint;
  highWatermark: bigint;
  logEndOffset: bigint;
}
