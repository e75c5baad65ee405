/**
 * The records of Kafka's internal topics.
 *
 *   key   := type:int16 fields
 *   value := version:int16 fields      (null deletes the key)
 */
import type { Draft, MessageCodec } from '../protocol/api-codec.ts';
import { Reader } from '../protocol/reader.ts';
import { Writer } from '../protocol/writer.ts';

export interface RawRecord {
  key: Buffer | null;
  value: Buffer | null;
}

export class RecordSchema<Key, Value> {
  constructor(
    private readonly type: number,
    private readonly keyCodec: MessageCodec<Key>,
    private readonly valueCodec: MessageCodec<Value>,
    /** The version that Kafka 4.4 writes. */
    private readonly version: number,
  ) {}

  encode(key: Draft<Key>, value: Draft<Value> | null, version = this.version): RawRecord {
    return {
      key: encodePrefixed(this.type, this.keyCodec, 0, key),
      value: value === null ? null : encodePrefixed(version, this.valueCodec, version, value),
    };
  }

  /** Undefined for a record of another type. Throws `MalformedMessage`. */
  decode({ key, value }: RawRecord): { key: Key; value: Value | null } | undefined {
    if (!key) return undefined;
    const keyReader = new Reader(key);
    if (keyReader.int16() !== this.type) return undefined;
    return { key: this.keyCodec.read(keyReader, 0), value: value && this.decodeValue(value) };
  }

  private decodeValue(value: Buffer): Value {
    // What is decoded outlives the read buffer, and must not keep all of it alive.
    const reader = new Reader(Buffer.from(value));
    const version = reader.int16();
    const { min, max } = this.valueCodec.versions;
    if (version < min || version > max) throw reader.malformed(`value version ${version} is unknown`);
    return this.valueCodec.read(reader, version);
  }
}

export function encodePrefixed<Message>(
  prefix: number,
  codec: MessageCodec<Message>,
  version: number,
  message: Draft<Message>,
): Buffer {
  const writer = new Writer();
  writer.int16(prefix);
  codec.write(writer, version, message);
  return Buffer.concat(writer.finish());
}
