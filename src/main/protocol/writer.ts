import { Buffer } from 'node:buffer';

const INITIAL_CAPACITY_BYTES = 256;
/** Below this, a copy costs less than one more chunk in the socket's write. */
const MIN_REFERENCED_BYTES = 2048;

/** Writes the primitives of one message into a list of chunks. */
export class Writer {
  readonly #chunks: Buffer[] = [];
  #chunkedBytes = 0;
  /** `#buffer[#start, #end)` is written but not yet in `#chunks`. */
  #buffer = Buffer.allocUnsafe(INITIAL_CAPACITY_BYTES);
  #start = 0;
  #end = 0;

  get byteCount(): number {
    return this.#chunkedBytes + this.#end - this.#start;
  }

  int8(value: number): void {
    this.#end = this.#withRoom(1).writeInt8(value, this.#end);
  }

  int16(value: number): void {
    this.#end = this.#withRoom(2).writeInt16BE(value, this.#end);
  }

  uint16(value: number): void {
    this.#end = this.#withRoom(2).writeUInt16BE(value, this.#end);
  }

  int32(value: number): void {
    this.#end = this.#withRoom(4).writeInt32BE(value, this.#end);
  }

  uint32(value: number): void {
    this.#end = this.#withRoom(4).writeUInt32BE(value, this.#end);
  }

  int64(value: bigint): void {
    this.#end = this.#withRoom(8).writeBigInt64BE(value, this.#end);
  }

  float64(value: number): void {
    this.#end = this.#withRoom(8).writeDoubleBE(value, this.#end);
  }

  unsignedVarint(value: number): void {
    const buffer = this.#withRoom(5);
    let rest = value;
    for (; rest >= 0x80; rest >>>= 7) buffer[this.#end++] = (rest & 0x7f) | 0x80;
    buffer[this.#end++] = rest;
  }

  uuid(value: string): void {
    const written = this.#withRoom(16).write(value, this.#end, 16, 'base64url');
    if (value.length !== 22 || written !== 16) throw new RangeError(`"${value}" is not a Kafka UUID`);
    this.#end += 16;
  }

  /** `byteCount` is the string's length in UTF-8, which the caller has just written as its prefix. */
  utf8(value: string, byteCount: number): void {
    this.#withRoom(byteCount).write(value, this.#end, byteCount);
    this.#end += byteCount;
  }

  /** Keeps a large buffer by reference: it must not change until the chunks have been sent. */
  bytes(value: Buffer): void {
    if (value.length < MIN_REFERENCED_BYTES) {
      this.#withRoom(value.length).set(value, this.#end);
      this.#end += value.length;
    } else {
      this.#closeChunk();
      this.#chunks.push(value);
      this.#chunkedBytes += value.length;
    }
  }

  finish(): Buffer[] {
    this.#closeChunk();
    return this.#chunks;
  }

  #closeChunk(): void {
    if (this.#end === this.#start) return;
    this.#chunks.push(this.#buffer.subarray(this.#start, this.#end));
    this.#chunkedBytes += this.#end - this.#start;
    this.#start = this.#end;
  }

  #withRoom(byteCount: number): Buffer {
    if (this.#end + byteCount > this.#buffer.length) {
      const pendingBytes = this.#end - this.#start;
      const larger = Buffer.allocUnsafe(Math.max(INITIAL_CAPACITY_BYTES, 2 * (pendingBytes + byteCount)));
      this.#buffer.copy(larger, 0, this.#start, this.#end);
      this.#buffer = larger;
      this.#start = 0;
      this.#end = pendingBytes;
    }
    return this.#buffer;
  }
}
