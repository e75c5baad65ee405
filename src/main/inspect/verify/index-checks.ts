/**
 * Each index is held against the batches of its segment as they go by. The rules are those that every version of
 * Kafka keeps, which is why no index is compared with a rebuilt one.
 */
import { offsetIndexLayout, timeIndexLayout } from '../../format/index-entry.ts';
import type { FoundFile } from '../folders/listing.ts';
import type { Kept, Lost } from '../walk/log-walk.ts';
import { type IndexSetting, IndexSlots, type SlotVerdict } from './index-slots.ts';

export interface IndexCheck {
  see(step: Kept | Lost): void;
  finish(setting: IndexSetting): void;
}

const POSITION = 4;

export class OffsetIndexCheck implements IndexCheck {
  private readonly slots: IndexSlots;
  private readonly order: Uint32Array;
  private readonly verdicts: SlotVerdict[];
  /** For each entry, the first offset of the batch that it points to, less the base offset. */
  private readonly starts: Float64Array;
  private next = 0;
  private lastOffset = -1n;
  private endsInDamage = false;

  constructor(
    file: FoundFile,
    private readonly baseOffset: bigint,
  ) {
    this.slots = new IndexSlots(file, offsetIndexLayout.entryBytes);
    this.order = this.slots.orderedBy(POSITION);
    this.verdicts = Array<SlotVerdict>(this.slots.count).fill('past-end');
    this.starts = new Float64Array(this.slots.count).fill(NaN);
  }

  see(step: Kept | Lost): void {
    const isLost = (this.endsInDamage = step.kind === 'lost');
    const end = isLost ? step.end : step.position + step.header.sizeBytes;
    if (!isLost) this.lastOffset = step.header.lastOffset;
    for (let slot; (slot = this.order[this.next]) !== undefined; this.next++) {
      const position = this.slots.int32(slot, POSITION);
      if (position >= end) return;
      if (isLost) this.verdicts[slot] = position < step.position ? 'wrong' : 'excused';
      else if (position !== step.position) this.verdicts[slot] = 'wrong';
      else {
        this.verdicts[slot] = 'right';
        this.starts[slot] = Number(step.firstOffset - this.baseOffset);
      }
    }
  }

  finish(setting: IndexSetting): void {
    const { slots, verdicts, starts } = this;
    const last = this.endsInDamage ? Infinity : Number(this.lastOffset - this.baseOffset);
    // An entry may name any offset from its own batch up to the batch of the next entry.
    let ceiling = Infinity;
    for (let slot = slots.count - 1; slot >= 0; slot--) {
      if (verdicts[slot] === 'past-end' && this.endsInDamage) verdicts[slot] = 'excused';
      if (verdicts[slot] !== 'right') continue;
      const [offset, start] = [slots.int32(slot, 0), starts[slot] ?? NaN];
      if (offset < start || offset >= ceiling) verdicts[slot] = 'wrong';
      else if (offset > last) verdicts[slot] = 'past-end';
      else ceiling = start;
    }
    slots.report(setting, verdicts, (slot) => {
      const { offset, position } = offsetIndexLayout.read(
        slots.bytes,
        slot * offsetIndexLayout.entryBytes,
        this.baseOffset,
      );
      const start = starts[slot] ?? NaN;
      const truth = !Number.isNaN(start)
        ? `where the batch starts at offset ${this.baseOffset + BigInt(start)}`
        : verdicts[slot] === 'past-end'
          ? 'past the segment’s end'
          : 'where no batch starts';
      return `puts offset ${offset} at byte ${position}, ${truth}`;
    });
  }
}

const RELATIVE_OFFSET = 8;

export class TimeIndexCheck implements IndexCheck {
  private readonly slots: IndexSlots;
  private readonly order: Uint32Array;
  private readonly verdicts: SlotVerdict[];
  private next = 0;
  private largest = -1n;
  private hasLoss = false;
  private followsLoss = false;

  constructor(
    file: FoundFile,
    private readonly baseOffset: bigint,
  ) {
    this.slots = new IndexSlots(file, timeIndexLayout.entryBytes);
    this.order = this.slots.orderedBy(RELATIVE_OFFSET);
    this.verdicts = Array<SlotVerdict>(this.slots.count).fill('past-end');
  }

  see(step: Kept | Lost): void {
    if (step.kind === 'lost') return void (this.hasLoss = this.followsLoss = true);
    const { maxTimestamp, lastOffset } = step.header;
    if (maxTimestamp > this.largest) this.largest = maxTimestamp;
    const last = Number(lastOffset - this.baseOffset);
    for (let slot; (slot = this.order[this.next]) !== undefined; this.next++) {
      if (this.slots.int32(slot, RELATIVE_OFFSET) > last) break;
      const { timestamp, offset } = this.entry(slot);
      const mayBeLost =
        (this.followsLoss && offset < step.firstOffset) || (this.hasLoss && timestamp > this.largest);
      const isRight = offset >= this.baseOffset && (timestamp === this.largest || timestamp === maxTimestamp);
      this.verdicts[slot] = isRight ? 'right' : mayBeLost ? 'excused' : 'wrong';
    }
    this.followsLoss = false;
  }

  finish(setting: IndexSetting): void {
    const { slots, verdicts } = this;
    let previous = -1n;
    for (const [slot, verdict] of verdicts.entries()) {
      if (verdict === 'past-end' && this.followsLoss) verdicts[slot] = 'excused';
      if (verdict !== 'right') continue;
      const { timestamp } = this.entry(slot);
      if (timestamp < previous) verdicts[slot] = 'wrong';
      else previous = timestamp;
    }
    slots.report(setting, verdicts, (slot) => {
      const { timestamp, offset } = this.entry(slot);
      return verdicts[slot] === 'past-end'
        ? `names offset ${offset}, past the segment’s end`
        : `gives ${timestamp} as the largest timestamp up to offset ${offset}, which it is not`;
    });
  }

  private entry(slot: number): { timestamp: bigint; offset: bigint } {
    return timeIndexLayout.read(this.slots.bytes, slot * timeIndexLayout.entryBytes, this.baseOffset);
  }
}
