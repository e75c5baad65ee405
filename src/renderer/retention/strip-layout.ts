import type { PartitionStrip } from '../../shared/api/cleanup.ts';

/** Beyond the log end, for the active segment to grow into. */
export const OPEN_END_WIDTH = 18;

type Extent = Pick<PartitionStrip, 'segments' | 'logStartOffset' | 'logEndOffset'>;

/** Places an offset from 0 to 1, between the first segment's start and the log end. */
export function offsetScale({ segments, logStartOffset, logEndOffset }: Extent): (offset: bigint) => number {
  const first = segments[0]?.baseOffset ?? logStartOffset;
  const span = Number(logEndOffset - first);
  return (offset) => (span <= 0 ? 0 : Math.min(1, Math.max(0, Number(offset - first) / span)));
}

export interface Pin<Item> {
  /** In pixels, as is `room`. */
  x: number;
  items: Item[];
  /** The side that its label is on, and how wide that may be without meeting another. */
  side: 'left' | 'right';
  room: number;
}

const MIN_PIN_DISTANCE = 14;

/** Items that would overlap share a pin. Each label takes the wider side of its pin. */
export function placePins<Item>(
  items: readonly Item[],
  xOf: (item: Item) => number,
  width: number,
): Pin<Item>[] {
  const pins: Pin<Item>[] = [];
  for (const item of items.toSorted((a, b) => xOf(a) - xOf(b))) {
    const last = pins.at(-1);
    if (last && xOf(item) - last.x < MIN_PIN_DISTANCE) last.items.push(item);
    else pins.push({ x: xOf(item), items: [item], side: 'right', room: 0 });
  }
  for (const [index, pin] of pins.entries()) {
    const [before, after] = [pins[index - 1], pins[index + 1]];
    const left = before ? (pin.x - before.x) / 2 : pin.x;
    const right = after ? (after.x - pin.x) / 2 : width - pin.x;
    pin.side = left > right ? 'left' : 'right';
    pin.room = Math.max(left, right);
  }
  return pins;
}
