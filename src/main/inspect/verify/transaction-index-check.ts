import type { AbortedTransaction } from '../../../shared/api/files.ts';
import type { OffsetRange } from '../../../shared/api/health.ts';
import { transactionIndexLayout } from '../../format/index-entry.ts';
import { isControl } from '../../format/record-batch.ts';
import type { FoundFile } from '../folders/listing.ts';
import { markerOf } from '../walk/contents.ts';
import type { Kept, Lost } from '../walk/log-walk.ts';
import type { IndexCheck } from './index-checks.ts';
import { type IndexSetting, IndexSlots, type SlotVerdict } from './index-slots.ts';

/** Each entry must name an abort marker of its producer in this segment. */
export class TransactionIndexCheck implements IndexCheck {
  private readonly slots: IndexSlots;
  private readonly verdicts: SlotVerdict[];
  private readonly slotsByMarker = new Map<bigint, number>();
  /** Runs of offsets that were lost, in which a marker may have been. */
  private readonly losses: OffsetRange[] = [];
  private lastOffset = -1n;

  constructor(file: FoundFile) {
    this.slots = new IndexSlots(file, transactionIndexLayout.entryBytes);
    this.verdicts = Array<SlotVerdict>(this.slots.count).fill('wrong');
    for (let slot = 0; slot < this.slots.count; slot++) {
      this.slotsByMarker.set(this.entry(slot).lastOffset, slot);
    }
  }

  lists(markerOffset: bigint): boolean {
    return this.slotsByMarker.has(markerOffset);
  }

  see(step: Kept | Lost): void {
    if (step.kind === 'lost') {
      if (step.offsets) this.lose(step.offsets);
      return;
    }
    const { header } = step;
    this.lastOffset = header.lastOffset;
    const slot = isControl(header) ? this.slotsByMarker.get(header.lastOffset) : undefined;
    if (slot === undefined) return;
    const { producerId, firstOffset, lastOffset, lastStableOffset } = this.entry(slot);
    const isPossible =
      this.slots.bytes.readInt16BE(slot * transactionIndexLayout.entryBytes) === 0 &&
      firstOffset >= 0n &&
      firstOffset <= lastOffset &&
      lastStableOffset <= lastOffset + 1n;
    if (isPossible && producerId === header.producerId && !markerOf(step)?.commit) {
      this.verdicts[slot] = 'right';
    }
  }

  finish(setting: IndexSetting): void {
    const { slots, verdicts, losses } = this;
    for (const [slot, verdict] of verdicts.entries()) {
      if (verdict === 'right') continue;
      const marker = this.entry(slot).lastOffset;
      if (losses.some(({ first, last }) => marker >= first && marker <= (last ?? marker))) {
        verdicts[slot] = 'excused';
      } else if (marker > this.lastOffset) verdicts[slot] = 'past-end';
    }
    slots.report(setting, verdicts, (slot) => {
      const { producerId, firstOffset, lastOffset } = this.entry(slot);
      return `says that producer ${producerId} aborted offsets ${firstOffset} to ${lastOffset}, which the segment does not bear out`;
    });
  }

  /** Past a hundred runs the last one grows, which keeps the time and the memory small. */
  private lose(range: OffsetRange): void {
    const latest = this.losses[99];
    if (latest) latest.last = range.last;
    else this.losses.push({ ...range });
  }

  private entry(slot: number): AbortedTransaction {
    return transactionIndexLayout.read(this.slots.bytes, slot * transactionIndexLayout.entryBytes, 0n);
  }
}
