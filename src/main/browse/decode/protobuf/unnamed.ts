/**
 * Fields that no schema names, under their numbers. The bytes do not tell a string from a message, so a
 * guess is shown only if it would be written back as the same bytes.
 */
import { isUtf8 } from 'node:buffer';
import { groupBy } from '../../../../shared/group-by.ts';
import { ByteReader, varintBytes } from '../binary.ts';
import { attempt, DecodeError, shortened, within } from '../decode-error.ts';
import {
  asDigits,
  asObject,
  asString,
  floatJson,
  type Json,
  type JsonObject,
  jsonText,
  kindOf,
  objectOf,
  parseJson,
} from '../json-tree.ts';
import { checkRange, floatBytes, parseScaled, signedBytes } from '../numbers.ts';
import { parseHex } from '../plain-formats.ts';
import type { Codec } from '../schema.ts';
import {
  deeper,
  fieldBytes,
  FIXED32,
  FIXED64,
  GROUP,
  MAX_DEPTH,
  MAX_FIELD_NUMBER,
  type Nesting,
  outermost,
  readFields,
  SIZED,
  VARINT,
  type WireField,
} from './wire.ts';

const FIXED_SIZES = new Map(Object.entries({ fixed32: 4, fixed64: 8, float: 4, double: 8 }));
/** A tag of two bytes holds up to this. Few messages go further, while arbitrary bytes often do. */
const LIKELY_FIELD_NUMBERS = 2047;

export const UNNAMED: Codec = {
  format: 'protobuf',
  name: 'Protobuf without a schema',
  read(bytes) {
    const nesting = outermost(bytes.length);
    return Buffer.from(jsonText(unnamedJson(readFields(bytes, nesting), nesting)));
  },
  write: (text) => messageBytes(parseJson(text), outermost(0)),
  example: () => objectOf({ 1: 'text', 2: 0 }),
};

/** Strict enough for detection: it starts low, ascends, has several fields and holds some text. */
export function looksLikeProtobuf(bytes: Buffer): boolean {
  if (!isFirstProtobufTag(bytes[0] ?? 0) || isText(bytes)) return false;
  const fields = likelyFields(bytes, outermost(bytes.length)) ?? [];
  const hasText = fields.some(
    (field) => field.wireType === SIZED && field.bytes.length > 1 && isText(field.bytes),
  );
  return hasText && (fields.length > 1 || bytes[0] === 0x0a);
}

/** Of field 1, 2 or 3, whose tags are control characters. */
export function isFirstProtobufTag(byte: number): boolean {
  return byte >= 8 && byte < 32;
}

/** UTF-8 without control characters, apart from tabs and line ends. */
function isText(bytes: Buffer): boolean {
  return bytes.every((byte) => byte >= 32 || byte === 9 || byte === 10 || byte === 13) && isUtf8(bytes);
}

export function unnamedJson(fields: readonly WireField[], nesting: Nesting): JsonObject {
  const object: JsonObject = new Map();
  for (const [number, repeats] of groupBy(fields, (field) => [field.number])) {
    const values = repeats.map((field) => valueJson(field, nesting));
    object.set(String(number), values.length === 1 ? (values[0] ?? null) : values);
  }
  return object;
}

function valueJson({ wireType, bytes, members }: WireField, nesting: Nesting): Json {
  if (members) return objectOf({ group: unnamedJson(members, deeper(nesting)) });
  if (wireType === VARINT) return BigInt.asIntN(64, BigInt(new ByteReader(bytes).varint()));
  if (wireType === SIZED) {
    const isString = isText(bytes);
    // A message whose first field is a string starts with a line feed.
    const mayNest = (!isString || bytes[0] === 0x0a) && nesting.depth < MAX_DEPTH;
    const fields = mayNest ? likelyFields(bytes, deeper(nesting)) : null;
    if (fields) return unnamedJson(fields, deeper(nesting));
    return isString ? bytes.toString() : objectOf({ hex: bytes.toString('hex') });
  }
  const isShort = wireType === FIXED32;
  const float = isShort ? bytes.readFloatLE() : bytes.readDoubleLE();
  if (Math.abs(float) > 1e-9 && Math.abs(float) < 1e15) {
    return objectOf({ [isShort ? 'float' : 'double']: floatJson(float, bytes.length) });
  }
  return objectOf(isShort ? { fixed32: bytes.readUInt32LE() } : { fixed64: bytes.readBigUInt64LE() });
}

function likelyFields(bytes: Buffer, nesting: Nesting): WireField[] | null {
  const fields = attempt(() => readFields(bytes, nesting));
  const isLikely = ({ number, members, isPadded }: WireField, index: number): boolean =>
    number <= LIKELY_FIELD_NUMBERS && number >= (fields?.[index - 1]?.number ?? 0) && !members && !isPadded;
  return fields?.every(isLikely) ? fields : null;
}

function fieldNumberOf(key: string): number | null {
  return /^[1-9]\d*$/.test(key) && Number(key) <= MAX_FIELD_NUMBER ? Number(key) : null;
}

function messageBytes(value: Json, nesting: Nesting): Buffer {
  const fields = [...asObject(value)].map(([key, member]) => {
    const number = fieldNumberOf(key);
    if (number) return within(key, () => unnamedBytes(number, member, nesting));
    throw new DecodeError(`Without a schema, fields go by their numbers, unlike "${shortened(key)}".`);
  });
  return Buffer.concat(fields);
}

function unnamedBytes(number: number, value: Json, nesting: Nesting): Buffer {
  const values = Array.isArray(value) ? value : [value];
  return Buffer.concat(values.map((one) => fieldBytes(number, ...valueBytes(one, nesting))));
}

function valueBytes(value: Json, nesting: Nesting): [wireType: number, bytes: Buffer] {
  if (typeof value === 'string') return [SIZED, Buffer.from(value)];
  if (typeof value === 'boolean') return [VARINT, Buffer.of(Number(value))];
  if (kindOf(value) !== 'object') return [VARINT, varintBytes(integerOf(value, 64))];
  const [[key = '', inner = null] = [], second] = asObject(value);
  const label = second ? '' : key;
  if (label === 'hex') return [SIZED, parseHex(asString(inner))];
  if (label === 'group') return [GROUP, messageBytes(inner, deeper(nesting))];
  const size = FIXED_SIZES.get(label);
  if (!size) return [SIZED, messageBytes(value, deeper(nesting))];
  const bytes = label.startsWith('fixed')
    ? signedBytes(integerOf(inner, size * 8), size)
    : floatBytes(asDigits(inner), size);
  return [size === 4 ? FIXED32 : FIXED64, bytes.reverse()];
}

/** The wire does not say whether it is signed. */
function integerOf(value: Json, bits: number): bigint {
  const integer = parseScaled(asDigits(value), 0);
  return BigInt.asIntN(bits, checkRange(integer, bits, integer < 0n));
}
