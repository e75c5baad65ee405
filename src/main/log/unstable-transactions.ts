import { bisect } from './bisect.ts';

/** The transactions that hold a partition's last stable offset back: open, or with a marker that may yet be lost. */
export class UnstableTransactions {
  /** Each open transaction's first offset by its producer, oldest first. */
  readonly open = new Map<bigint, bigint>();
  /** Both columns ascend: one that began later and ended sooner than another is never the oldest. */
  private readonly ended: { firstOffset: bigint; markerOffset: bigint }[] = [];

  constructor(private highWatermark: bigint) {}

  /** Where the oldest of them begins. */
  get firstOffset(): bigint | undefined {
    const [open] = this.open.values();
    const ended = this.ended[0]?.firstOffset;
    return open === undefined || (ended !== undefined && ended < open) ? ended : open;
  }

  begin(producerId: bigint, offset: bigint): void {
    if (!this.open.has(producerId)) this.open.set(producerId, offset);
  }

  end(producerId: bigint, markerOffset: bigint): void {
    const { open, ended } = this;
    const firstOffset = open.get(producerId);
    open.delete(producerId);
    if (firstOffset === undefined || markerOffset < this.highWatermark) return;
    while ((ended.at(-1)?.firstOffset ?? -1n) > firstOffset) ended.pop();
    ended.push({ firstOffset, markerOffset });
  }

  /** Where the oldest open transaction of any other producer begins. */
  firstOpenBesides(producerId: bigint): bigint | undefined {
    for (const [other, firstOffset] of this.open) if (other !== producerId) return firstOffset;
    return undefined;
  }

  settle(highWatermark: bigint): void {
    this.highWatermark = highWatermark;
    if (this.ended.length === 0) return;
    this.ended.splice(
      0,
      bisect(this.ended.length, (place) => (this.ended[place]?.markerOffset ?? 0n) < highWatermark) + 1,
    );
  }
}
