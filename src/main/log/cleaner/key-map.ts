import { createHash } from 'node:crypto';

/** Longer keys are stored as their SHA-256, so that no key can crowd the others out. */
const MAX_PLAIN_BYTES = 48;
const DIGEST_TAG = 0xff;
/** An entry is the offset, a tag (the key's length, or `DIGEST_TAG`), and then the key. */
const OFFSET_BYTES = 6;
const MAX_ENTRY_BYTES = OFFSET_BYTES + 1 + MAX_PLAIN_BYTES;
const SLOT_BYTES = 4;
/** A quarter of the memory goes to slots, of which half are used. */
const BYTES_PER_KEY = 8 * SLOT_BYTES;
const MAX_BYTES = 2 ** 31 - 1;

/**
 * The newest offset of each key, in two flat arrays of a fixed size: nothing for the collector to walk,
 * and no pause to grow. Whole keys are compared, so two that hash alike cannot cost a record.
 */
export class KeyMap {
  /** Where an entry's tag is in `entries`; 0 for a free slot. */
  private readonly slots: Uint32Array;
  private readonly entries: Buffer;
  private used = 0;
  private count = 0;
  /** The key that is being looked up, as an entry holds it. */
  private readonly wanted = Buffer.alloc(1 + MAX_PLAIN_BYTES);
  private wantedBytes = 0;

  /** `seed` keeps a producer from choosing keys that all collide. */
  constructor(
    { maxBytes, maxKeys }: { maxBytes: number; maxKeys: number },
    private readonly seed: number,
  ) {
    const budget = Math.min(maxBytes, MAX_BYTES);
    const keys = Math.max(1, Math.min(maxKeys, Math.floor(budget / BYTES_PER_KEY)));
    this.slots = new Uint32Array(2 * keys);
    this.entries = Buffer.alloc(Math.min(budget - this.slots.byteLength, keys * MAX_ENTRY_BYTES));
  }

  /** The key is `bytes` from `start` up to `end`. False if it is new and there is no room. */
  set(bytes: Buffer, start: number, end: number, offset: number): boolean {
    const { slots, entries, wanted } = this;
    const slot = this.find(bytes, start, end);
    let at = slots[slot] ?? 0;
    if (at === 0) {
      at = this.used + OFFSET_BYTES;
      if (2 * this.count >= slots.length || at + this.wantedBytes > entries.length) return false;
      for (let index = 0; index < this.wantedBytes; index++) entries[at + index] = wanted[index] ?? 0;
      slots[slot] = at;
      this.used = at + this.wantedBytes;
      this.count++;
    }
    entries.writeUIntLE(offset, at - OFFSET_BYTES, OFFSET_BYTES);
    return true;
  }

  /** -Infinity for a key that was never set. */
  get(bytes: Buffer, start: number, end: number): number {
    const at = this.slots[this.find(bytes, start, end)] ?? 0;
    return at === 0 ? -Infinity : this.entries.readUIntLE(at - OFFSET_BYTES, OFFSET_BYTES);
  }

  /** The key's slot, or the free one that it would take. */
  private find(bytes: Buffer, start: number, end: number): number {
    const { slots, entries, wanted } = this;
    const length = this.want(bytes, start, end);
    let hash = this.seed;
    for (let index = 0; index < length; index++) {
      hash = Math.imul(hash ^ (wanted[index] ?? 0), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    for (let slot = (hash >>> 1) % slots.length; ; slot = (slot + 1) % slots.length) {
      const at = slots[slot] ?? 0;
      if (at === 0) return slot;
      let same = 0;
      while (same < length && entries[at + same] === wanted[same]) same++;
      if (same === length) return slot;
    }
  }

  private want(bytes: Buffer, start: number, end: number): number {
    const { wanted } = this;
    if (end - start > MAX_PLAIN_BYTES) {
      wanted[0] = DIGEST_TAG;
      return (this.wantedBytes =
        1 + createHash('sha256').update(bytes.subarray(start, end)).digest().copy(wanted, 1));
    }
    wanted[0] = end - start;
    for (let index = start; index < end; index++) wanted[1 + index - start] = bytes[index] ?? 0;
    return (this.wantedBytes = 1 + end - start);
  }
}
