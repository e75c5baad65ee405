import { join } from 'node:path';
import { segmentFileName } from '../../shared/segment-file-name.ts';
import { FormatError } from '../format/format-error.ts';
import { formatProducerSnapshot, parseProducerSnapshot } from '../format/producer-snapshot.ts';
import type { System } from '../system/system.ts';
import { ProducerState } from './producer-state.ts';
import { listOffsets } from './segment-reader.ts';

/** A partition's `N.snapshot` files: one for each roll, and one from the last clean stop. */
export class ProducerSnapshots {
  private readonly offsets: Set<bigint>;

  constructor(
    private readonly system: System,
    private readonly directory: string,
    /** The folder's listing. */
    names: readonly string[],
  ) {
    this.offsets = new Set(listOffsets(names, 'snapshot'));
  }

  has(offset: bigint): boolean {
    return this.offsets.has(offset);
  }

  /** Returns the file's path. */
  save(offset: bigint, state: ProducerState): string {
    const path = this.pathOf(offset);
    this.offsets.add(offset);
    this.system.disk.writeFile(path, formatProducerSnapshot(state.entries()));
    return path;
  }

  /** The newest sound snapshot at or below `maxOffset`; the batches from its `offset` on are still to apply. */
  load(maxOffset: bigint, highWatermark: bigint): { offset: bigint; state: ProducerState } {
    for (const offset of [...this.offsets].sort((a, b) => Number(b - a))) {
      if (offset > maxOffset) continue;
      const path = this.pathOf(offset);
      try {
        const entries = parseProducerSnapshot(this.system.disk.readFile(path) ?? Buffer.alloc(0));
        // It cannot tell which transactions ended with a marker that is not yet replicated, and a replay can.
        const mayHideMarkers =
          offset > highWatermark && entries.some(({ coordinatorEpoch }) => coordinatorEpoch >= 0);
        if (mayHideMarkers && highWatermark > 0n) continue;
        return { offset, state: new ProducerState(entries, highWatermark) };
      } catch (error) {
        if (!(error instanceof FormatError)) throw error;
        this.system.log('warning', `Ignoring ${path} and reading the log instead: ${error.message}.`);
      }
    }
    return { offset: 0n, state: new ProducerState([], highWatermark) };
  }

  removeWhere(isStale: (offset: bigint) => boolean): void {
    for (const offset of [...this.offsets].filter(isStale)) {
      this.system.disk.remove(this.pathOf(offset));
      this.offsets.delete(offset);
    }
  }

  private pathOf(offset: bigint): string {
    return join(this.directory, segmentFileName(offset, 'snapshot'));
  }
}
