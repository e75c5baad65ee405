export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Each divides the next, so slots merge without being split. After a day they double. */
const WIDTHS_MS = [
  1,
  5,
  10,
  50,
  100,
  500,
  SECOND,
  5 * SECOND,
  15 * SECOND,
  MINUTE,
  5 * MINUTE,
  15 * MINUTE,
].concat([HOUR, 3 * HOUR, 6 * HOUR, DAY]);
const MAX_SLOTS = 1024;
const END_OF_YEAR_9999 = 253_402_214_400_000;
/** A batch's records are put at this many points in time at most. */
const MAX_POINTS = 64;

/** Records by time. Only slots that hold some take room, so a wild timestamp costs the others no detail. */
export class TimeSlots {
  widthMs = 1;
  undatedCount = 0;
  /** By the start of the slot. */
  counts = new Map<number, number>();

  add(timeMs: number, count: number): void {
    if (!isDate(timeMs)) {
      this.undatedCount += count;
      return;
    }
    const start = timeMs - (timeMs % this.widthMs);
    this.counts.set(start, (this.counts.get(start) ?? 0) + count);
    if (this.counts.size > MAX_SLOTS) {
      this.widenTo(WIDTHS_MS.find((width) => width > this.widthMs) ?? this.widthMs * 2);
    }
  }

  /** Evenly from the one time to the other. */
  spread(firstMs: number, lastMs: number, count: number): void {
    const crossed = Math.floor(lastMs / this.widthMs) - Math.floor(firstMs / this.widthMs);
    if (count === 1 || crossed <= 0 || !isDate(firstMs) || !isDate(lastMs)) return this.add(lastMs, count);
    const points = Math.min(count, MAX_POINTS);
    for (let point = 0; point < points; point++) {
      const share = Math.floor((count * (point + 1)) / points) - Math.floor((count * point) / points);
      this.add(firstMs + Math.round(((lastMs - firstMs) * point) / (points - 1)), share);
    }
  }

  addAll(other: TimeSlots): void {
    this.widenTo(other.widthMs);
    for (const [start, count] of other.counts) this.add(start, count);
    this.undatedCount += other.undatedCount;
  }

  widenTo(widthMs: number): void {
    if (widthMs <= this.widthMs) return;
    const narrow = this.counts;
    this.widthMs = widthMs;
    this.counts = new Map();
    for (const [start, count] of narrow) this.add(start, count);
  }
}

export function isDate(timeMs: number): boolean {
  return timeMs >= 0 && timeMs <= END_OF_YEAR_9999;
}
