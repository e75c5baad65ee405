import { Buffer } from 'node:buffer';
import { MAX_STRING_BYTES, type Reader } from './reader.ts';
import { ZERO_UUID } from './uuid.ts';
import type { Writer } from './writer.ts';

/** What decides the bytes of a value, besides its type. */
export interface Encoding {
  readonly version: number;
  /** Lengths are varints, and structs end with tagged fields. */
  readonly flexible: boolean;
  readonly nullable: boolean;
  readonly tagged: boolean;
  /** A read leaves out the fields that the bytes do not hold, instead of giving them their defaults. */
  readonly storedOnly?: boolean;
}

export interface ValueCodec<Value> {
  read(reader: Reader): Value;
  write(writer: Writer, value: Value): void;
}

export interface WireType<Value> {
  /** The default of a field that declares none. */
  empty(): Value;
  /** Settles every question of version once, so that the codec asks none per message. */
  codec(encoding: Encoding): ValueCodec<Value | null>;
}

function fixedSize<Value>(empty: Value, codec: ValueCodec<Value>): WireType<Value> {
  return { empty: () => empty, codec: () => codec };
}

export const bool = fixedSize<boolean>(false, {
  read: (reader) => reader.int8() !== 0,
  write: (writer, value) => writer.int8(value ? 1 : 0),
});

export const int8 = fixedSize<number>(0, {
  read: (reader) => reader.int8(),
  write: (writer, value) => writer.int8(value),
});

export const int16 = fixedSize<number>(0, {
  read: (reader) => reader.int16(),
  write: (writer, value) => writer.int16(value),
});

export const uint16 = fixedSize<number>(0, {
  read: (reader) => reader.uint16(),
  write: (writer, value) => writer.uint16(value),
});

export const int32 = fixedSize<number>(0, {
  read: (reader) => reader.int32(),
  write: (writer, value) => writer.int32(value),
});

export const uint32 = fixedSize<number>(0, {
  read: (reader) => reader.uint32(),
  write: (writer, value) => writer.uint32(value),
});

export const int64 = fixedSize<bigint>(0n, {
  read: (reader) => reader.int64(),
  write: (writer, value) => writer.int64(value),
});

export const float64 = fixedSize<number>(0, {
  read: (reader) => reader.float64(),
  write: (writer, value) => writer.float64(value),
});

export const uuid = fixedSize<string>(ZERO_UUID, {
  read: (reader) => reader.uuid(),
  write: (writer, value) => writer.uuid(value),
});

/** The prefix of a string, bytes or an array. A negative length means null. */
function lengthPrefix({ flexible, nullable }: Encoding, classic: 'int16' | 'int32'): ValueCodec<number> {
  const short = classic === 'int16';
  return {
    read(reader) {
      const length = flexible ? reader.unsignedVarint() - 1 : short ? reader.int16() : reader.int32();
      if (length < 0 && !nullable) throw reader.malformed('a field that cannot be null is null');
      return length;
    },
    write(writer, length) {
      if (length < 0 && !nullable) throw new TypeError('This field cannot be null in this version');
      if (flexible) writer.unsignedVarint(length + 1);
      else if (short) writer.int16(length);
      else writer.int32(length);
    },
  };
}

export const string: WireType<string> = {
  empty: () => '',
  codec(encoding) {
    const prefix = lengthPrefix(encoding, 'int16');
    return {
      read(reader) {
        const length = prefix.read(reader);
        if (length > MAX_STRING_BYTES) throw reader.malformed(`a string of ${length} bytes is too long`);
        return length < 0 ? null : reader.utf8(length);
      },
      write(writer, value) {
        const length = value === null ? -1 : Buffer.byteLength(value);
        if (length > MAX_STRING_BYTES) throw new RangeError(`A string of ${length} bytes is too long`);
        prefix.write(writer, length);
        if (value !== null) writer.utf8(value, length);
      },
    };
  },
};

/** Also carries record batches, which this layer does not look into. */
export const bytes: WireType<Buffer> = {
  empty: () => Buffer.alloc(0),
  codec(encoding) {
    const prefix = lengthPrefix(encoding, 'int32');
    return {
      read(reader) {
        const length = prefix.read(reader);
        return length < 0 ? null : reader.bytes(length);
      },
      write(writer, value) {
        prefix.write(writer, value === null ? -1 : value.length);
        if (value !== null) writer.bytes(value);
      },
    };
  },
};

export function array<Element>(elementType: WireType<Element>): WireType<Element[]> {
  return {
    empty: () => [],
    codec(encoding) {
      const prefix = lengthPrefix(encoding, 'int32');
      const element = elementType.codec({
        ...encoding,
        nullable: false,
        tagged: false,
      }) as ValueCodec<Element>;
      return {
        read(reader) {
          const count = prefix.read(reader);
          if (count < 0) return null;
          reader.reserveElements(count);
          const elements: Element[] = [];
          for (let index = 0; index < count; index++) elements.push(element.read(reader));
          return elements;
        },
        write(writer, elements) {
          prefix.write(writer, elements === null ? -1 : elements.length);
          if (elements !== null) for (const value of elements) element.write(writer, value);
        },
      };
    },
  };
}
