/** Derives again what a log's batches imply, where the files that record it are missing or stale. */
import type { Marker } from '../format/control-batch.ts';
import type { BatchHeader } from '../format/record-batch.ts';
import { LogDamage } from './batch-scanner.ts';
import { batchesFrom } from './lookup.ts';
import type { ProducerSnapshots } from './producer-snapshots.ts';
import type { ProducerState } from './producer-state.ts';
import type { SegmentReader } from './segment-reader.ts';

/** Producer state as of `offset`, from the newest usable snapshot and the batches after it. */
export function restoreProducers(
  snapshots: ProducerSnapshots,
  segments: readonly SegmentReader[],
  { offset, highWatermark }: { offset: bigint; highWatermark: bigint },
): ProducerState {
  const { state, offset: from } = snapshots.load(offset, highWatermark);
  for (const { header, marker } of readableBatches(segments, from, offset)) state.apply(header, marker);
  return state;
}

/** Damage in old, flushed segments is reported when a client reads it; it need not stop a start. */
export function* readableBatches(
  segments: readonly SegmentReader[],
  from: bigint,
  until: bigint,
): Generator<{ header: BatchHeader; marker: Marker | null }> {
  if (from >= until) return;
  for (const [place, segment] of segments.entries()) {
    if ((segments[place + 1]?.baseOffset ?? until) <= from || segment.baseOffset >= until) continue;
    try {
      for (const batch of batchesFrom([segment], from)) {
        if (batch.header.lastOffset >= until) return;
        yield { header: batch.header, marker: batch.scanner.markerIn(batch) };
      }
    } catch (error) {
      if (!(error instanceof LogDamage)) throw error;
    }
  }
}
