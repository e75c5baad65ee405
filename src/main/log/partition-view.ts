import type { SegmentExtent } from './segment-reader.ts';

/**
 * What a reader in another thread needs in order to read a partition's files safely: the broker
 * only ever writes beyond these extents.
 */
export interface PartitionView {
  directory: string;
  /** Changes when the broker does otherwise: it truncates, deletes or compacts. What was read meanwhile is void. */
  generation: number;
  segments: SegmentExtent[];
  logStartOffset: bigint;
  highWatermark: bigint;
  logEndOffset: bigint;
  /** Each open transaction's first offset by its producer. Null where only the batches can tell. */
  openTransactions: Map<bigint, bigint> | null;
  lastStableOffset: bigint;
}
