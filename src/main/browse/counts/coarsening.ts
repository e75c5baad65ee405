/** A histogram merges a log's segments, so none needs finer slots than the whole has. Memory then follows logs, not bytes. */
import { ISOLATIONS } from '../../../shared/api/records/records.ts';
import type { SegmentTally } from './segment-tally.ts';
import { TimeSlots } from './time-slots.ts';

/** Slots that overflowed leave twice as many when they are widened, so fewer mean that the log has shrunk. */
const FEWEST_SLOTS = 100;

/** Coarsens all but the last. Returns those that are now too coarse for what is left of the log, to be counted again. */
export function coarsen(tallies: readonly SegmentTally[]): SegmentTally[] {
  for (const isolation of ISOLATIONS) {
    const segments = tallies.map(({ times }) => times.slots[isolation]);
    const whole = new TimeSlots();
    for (const slots of segments) whole.addAll(slots);
    if (whole.counts.size < FEWEST_SLOTS && whole.widthMs > 1) {
      return tallies.filter(({ times }) => times.slots[isolation].widthMs > 1);
    }
    for (const slots of segments.slice(0, -1)) slots.widenTo(whole.widthMs);
  }
  return [];
}
