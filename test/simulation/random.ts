/** A seeded stream of choices: a counter passed through an integer hash. */
export class Random {
  constructor(private state: number) {}

  /** In [0, 1). */
  readonly next = () => {
    let bits = (this.state = (this.state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };

  /** Both bounds are inclusive. */
  between(low: number, high: number) {
    return low + Math.floor(this.next() * (high - low + 1));
  }

  chance(probability: number) {
    return this.next() < probability;
  }

  pick<Item>(items: readonly [Item, ...Item[]]): Item;
  pick<Item>(items: readonly Item[]): Item | undefined;
  pick<Item>(items: readonly Item[]) {
    return items[this.between(0, items.length - 1)];
  }

  /** Up to `count` different items, in any order. */
  sample<Item>(items: readonly Item[], count: number) {
    const rest = [...items];
    return items.slice(0, count).flatMap(() => rest.splice(this.between(0, rest.length - 1), 1));
  }

  /** Mostly short and now and then long, as real waits are. */
  delayMs(maxMs: number) {
    return Math.floor(this.next() ** 4 * (maxMs + 1));
  }
}
