import { Buffer } from 'node:buffer';
import type { Reader } from './reader.ts';
import { includesVersion } from './version-range.ts';
import type { Encoding, ValueCodec, WireType } from './wire-types.ts';
import { Writer } from './writer.ts';

/** A row of a generated table. Ranges of versions are in Kafka's notation. */
interface Field<Value> {
  readonly type: WireType<NonNullable<Value>>;
  /** All, if omitted. */
  readonly versions?: string;
  readonly nullable?: string;
  /** Overrides the message's flexible versions. */
  readonly flexible?: string;
  readonly tag?: number;
  readonly default?: Value;
}

type Values = Record<string, unknown>;

interface NamedField {
  readonly name: string;
  readonly field: Field<unknown>;
}

interface PlannedField {
  readonly name: string;
  readonly codec: ValueCodec<unknown>;
  readonly fallback: unknown;
}

interface TaggedField extends PlannedField {
  readonly tag: number;
  /** Kafka leaves out a tagged field that holds its default. */
  readonly fallbackBytes: Buffer;
}

/** Fields go on the wire in the order of the table's keys; tagged ones follow, by tag. */
export function struct<Value>(table: {
  readonly [Name in keyof Value]: Field<Value[Name]>;
}): WireType<Value> {
  const fields = Object.entries(table as Record<string, Field<unknown>>).map(([name, field]) => ({
    name,
    field,
  }));
  const type: WireType<Values> = {
    empty: () => defaultsOf(fields),
    codec(encoding) {
      const codec = new StructCodec(fields, encoding);
      return encoding.nullable ? withPresenceByte(codec, encoding) : codec;
    },
  };
  return type as WireType<Value>;
}

function defaultOf(field: Field<unknown>): unknown {
  return field.default === undefined ? field.type.empty() : field.default;
}

/** Made afresh each time, since the caller may change an empty array or a nested struct. */
function defaultsOf(fields: readonly NamedField[]): Values {
  const values: Values = {};
  for (const { name, field } of fields) values[name] = defaultOf(field);
  return values;
}

function encode(codec: ValueCodec<unknown>, value: unknown): Buffer {
  const writer = new Writer();
  codec.write(writer, value);
  return Buffer.concat(writer.finish());
}

/** Kafka marks a null struct with -1, but with 0 inside a tagged field. */
function withPresenceByte(codec: ValueCodec<Values>, { tagged }: Encoding): ValueCodec<Values | null> {
  const absent = tagged ? 0 : -1;
  return {
    read: (reader) => (reader.int8() <= absent ? null : codec.read(reader)),
    write(writer, value) {
      writer.int8(value === null ? absent : 1);
      if (value !== null) codec.write(writer, value);
    },
  };
}

/** One struct at one version. */
class StructCodec implements ValueCodec<Values> {
  readonly #flexible: boolean;
  readonly #inline: PlannedField[] = [];
  readonly #tagged: TaggedField[] = [];
  /** Fields that a read starts at their default: the tagged ones, and those of other versions. */
  readonly #defaulted: NamedField[] = [];

  constructor(fields: readonly NamedField[], { version, flexible, storedOnly }: Encoding) {
    this.#flexible = flexible;
    for (const { name, field } of fields) {
      const { tag } = field;
      const present = includesVersion(field.versions ?? '0+', version);
      if (!storedOnly && (!present || tag !== undefined)) this.#defaulted.push({ name, field });
      if (!present) continue;
      const fallback = defaultOf(field);
      const codec = field.type.codec({
        version,
        flexible: field.flexible === undefined ? flexible : includesVersion(field.flexible, version),
        nullable: includesVersion(field.nullable ?? 'none', version),
        tagged: tag !== undefined,
        storedOnly,
      });
      if (tag === undefined) this.#inline.push({ name, codec, fallback });
      else this.#tagged.push({ name, codec, fallback, tag, fallbackBytes: encode(codec, fallback) });
    }
    this.#tagged.sort((left, right) => left.tag - right.tag);
  }

  read(reader: Reader): Values {
    const values = defaultsOf(this.#defaulted);
    for (const { name, codec } of this.#inline) values[name] = codec.read(reader);
    if (this.#flexible) this.#readTagged(reader, values);
    return values;
  }

  write(writer: Writer, values: Values): void {
    for (const { name, codec, fallback } of this.#inline) {
      const value = values[name];
      codec.write(writer, value === undefined ? fallback : value);
    }
    if (this.#flexible) this.#writeTagged(writer, values);
  }

  #readTagged(reader: Reader, values: Values): void {
    for (let count = reader.unsignedVarint(); count > 0; count--) {
      const tag = reader.unsignedVarint();
      const byteCount = reader.unsignedVarint();
      const field = this.#tagged.find((candidate) => candidate.tag === tag);
      if (field === undefined) {
        reader.skip(byteCount);
        continue;
      }
      const remainingBefore = reader.remaining;
      values[field.name] = field.codec.read(reader);
      if (remainingBefore - reader.remaining !== byteCount) {
        throw reader.malformed(`the tagged field ${field.name} is not the ${byteCount} bytes that it claims`);
      }
    }
  }

  #writeTagged(writer: Writer, values: Values): void {
    const present: [number, Buffer][] = [];
    for (const { name, codec, tag, fallbackBytes } of this.#tagged) {
      if (values[name] === undefined) continue;
      const encoded = encode(codec, values[name]);
      if (!encoded.equals(fallbackBytes)) present.push([tag, encoded]);
    }
    writer.unsignedVarint(present.length);
    for (const [tag, encoded] of present) {
      writer.unsignedVarint(tag);
      writer.unsignedVarint(encoded.length);
      writer.bytes(encoded);
    }
  }
}
