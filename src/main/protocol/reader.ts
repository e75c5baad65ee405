import { Buffer } from 'node:buffer';

/** Across all arrays of one message. An element of one byte can decode to an object of a hundred. */
export const MAX_ARRAY_ELEMENTS = 1_000_000;

export const MAX_STRING_BYTES = 0x7fff;

export class MalformedMessage extends Error {
  override readonly name = 'MalformedMessage';
}

/** Reads the primitives of one message. Bad input throws `MalformedMessage` and nothing else. */
export class Reader {
  readonly #buffer: Buffer;
  readonly #maxElements: number;
  #position = 0;
  #elementCount = 0;

  constructor(buffer: Buffer, maxElements = MAX_ARRAY_ELEMENTS) {
    this.#maxElements = maxElements;
    this.#buffer = buffer;
  }

  get remaining(): number {
    return this.#buffer.length - this.#position;
  }

  int8(): number {
    return this.#buffer.readInt8(this.#advance(1));
  }

  int16(): number {
    return this.#buffer.readInt16BE(this.#advance(2));
  }

  uint16(): number {
    return this.#buffer.readUInt16BE(this.#advance(2));
  }

  int32(): number {
    return this.#buffer.readInt32BE(this.#advance(4));
  }

  uint32(): number {
    return this.#buffer.readUInt32BE(this.#advance(4));
  }

  int64(): bigint {
    return this.#buffer.readBigInt64BE(this.#advance(8));
  }

  float64(): number {
    return this.#buffer.readDoubleBE(this.#advance(8));
  }

  unsignedVarint(): number {
    let value = 0;
    for (let shift = 0; shift < 35; shift += 7) {
      const byte = this.#buffer.readUInt8(this.#advance(1));
      if (shift === 28 && byte > 0x0f) break;
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value >>> 0;
    }
    throw this.malformed('a varint does not fit in 32 bits');
  }

  uuid(): string {
    return this.#buffer.toString('base64url', this.#advance(16), this.#position);
  }

  /** Whatever it returns can be written again, though a stray byte is read as a character of three. */
  utf8(byteCount: number): string {
    const text = this.#buffer.toString('utf8', this.#advance(byteCount), this.#position);
    if (byteCount * 3 > MAX_STRING_BYTES && Buffer.byteLength(text) > MAX_STRING_BYTES) {
      throw this.malformed(`a string of ${byteCount} bytes is not UTF-8, and too long once that is mended`);
    }
    return text;
  }

  /** A view that shares the message's memory. */
  bytes(byteCount: number): Buffer {
    return this.#buffer.subarray(this.#advance(byteCount), this.#position);
  }

  skip(byteCount: number): void {
    this.#advance(byteCount);
  }

  skipTaggedFields(): void {
    for (let count = this.unsignedVarint(); count > 0; count--) {
      this.unsignedVarint();
      this.skip(this.unsignedVarint());
    }
  }

  /** Call before building an array, so that a forged count allocates nothing. */
  reserveElements(count: number): void {
    if (count > this.remaining) {
      throw this.malformed(`an array claims ${count} elements, but only ${this.remaining} bytes remain`);
    }
    this.#elementCount += count;
    if (this.#elementCount > this.#maxElements) {
      throw this.malformed(`its arrays hold more than ${this.#maxElements} elements in all`);
    }
  }

  malformed(problem: string): MalformedMessage {
    return new MalformedMessage(`Malformed message at byte ${this.#position}: ${problem}`);
  }

  /** Returns the position before the move. */
  #advance(byteCount: number): number {
    if (byteCount < 0 || byteCount > this.remaining) {
      throw this.malformed(`expected ${byteCount} more bytes, but ${this.remaining} remain`);
    }
    const start = this.#position;
    this.#position += byteCount;
    return start;
  }
}
