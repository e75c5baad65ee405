/** What Avro's and Protobuf's encodings share. No declared length is believed before its bytes are there. */
import { isUtf8 } from 'node:buffer';
import { countOf } from '../../../shared/text.ts';
import { DecodeError } from './decode-error.ts';

const MAX_VALUES = 5_000_000;

/** Nulls and defaults take no bytes, so a payload's size alone does not bound what it decodes to. */
export class ValueBudget {
  private readonly limit: number;
  private spent = 0;

  constructor(sizeBytes: number) {
    this.limit = Math.min(MAX_VALUES, 100_000 + 100 * sizeBytes);
  }

  spend(count = 1): void {
    this.spent += count;
    if (this.spent > this.limit) {
      throw new DecodeError(`It would decode to more than ${this.limit.toLocaleString('en-US')} values.`);
    }
  }
}

export class ByteReader {
  position = 0;

  constructor(readonly bytes: Buffer) {}

  get remaining(): number {
    return this.bytes.length - this.position;
  }

  take(length: number | bigint): Buffer {
    if (length < 0) throw new DecodeError(`It declares a length of ${length}.`);
    if (length > this.remaining) {
      throw new DecodeError(`It needs ${countOf(length, 'byte')}, but has ${this.remaining} left.`);
    }
    return this.bytes.subarray(this.position, (this.position += Number(length)));
  }

  /** Of up to 64 bits. Most fit a number, which is much quicker. */
  varint(): number | bigint {
    let low = 0;
    for (let scale = 1; scale < 2 ** 49; scale *= 128) {
      const byte = this.byte();
      low += (byte & 0x7f) * scale;
      if (byte < 0x80) return low;
    }
    let value = BigInt(low);
    for (let shift = 49n; shift < 64n; shift += 7n) {
      const byte = this.byte();
      value |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80 && value >> 64n === 0n) return value;
    }
    throw new DecodeError('A number has more than 64 bits.');
  }

  zigzag(): number | bigint {
    const value = this.varint();
    if (typeof value === 'bigint') return (value >> 1n) ^ -(value & 1n);
    return value % 2 ? -(value + 1) / 2 : value / 2;
  }

  private byte(): number {
    const byte = this.bytes[this.position++];
    if (byte === undefined) throw new DecodeError('The bytes end too soon.');
    return byte;
  }
}

export function utf8Text(bytes: Buffer): string {
  if (!isUtf8(bytes)) throw new DecodeError('A string holds bytes that are not UTF-8.');
  return bytes.toString();
}

export function varintBytes(value: number | bigint): Buffer {
  const bytes: number[] = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 0x7fn; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
  return Buffer.from([...bytes, Number(rest)]);
}

export function zigzagBytes(value: number | bigint): Buffer {
  return varintBytes((BigInt(value) << 1n) ^ (BigInt(value) >> 63n));
}
