/**
 * Protobuf's wire format.
 *
 *   message := (tag:varint value)*      tag = field number << 3 | wire type
 */
import { ByteReader, ValueBudget, varintBytes } from '../binary.ts';
import { DecodeError } from '../decode-error.ts';

export const [VARINT, FIXED64, SIZED, GROUP, FIXED32] = [0, 1, 2, 3, 5];
const GROUP_END = 4;
export const MAX_FIELD_NUMBER = 2 ** 29 - 1;
/** Protobuf's own libraries stop here too. */
export const MAX_DEPTH = 100;

export interface WireField {
  number: number;
  wireType: number;
  /** The value, without tag or length. Empty for a group. */
  bytes: Buffer;
  /** A group's fields. */
  members: WireField[] | null;
  /** Whether writing it anew would give other bytes, because its numbers are longer than they need be. */
  isPadded: boolean;
}

/** How deep a message lies, and what is left for the whole payload. */
export interface Nesting {
  depth: number;
  budget: ValueBudget;
}

export function outermost(sizeBytes: number): Nesting {
  return { depth: 0, budget: new ValueBudget(sizeBytes) };
}

export function deeper({ depth, budget }: Nesting): Nesting {
  if (depth >= MAX_DEPTH) throw new DecodeError(`It is nested more than ${MAX_DEPTH} deep.`);
  return { depth: depth + 1, budget };
}

export function readFields(bytes: Buffer, nesting: Nesting): WireField[] {
  return readUntil(new ByteReader(bytes), null, nesting);
}

function readUntil(reader: ByteReader, group: number | null, nesting: Nesting): WireField[] {
  const fields: WireField[] = [];
  let isPadded = false;
  const varint = (): number | bigint => {
    const start = reader.position;
    const value = reader.varint();
    isPadded ||= reader.position - start > 1 && reader.bytes[reader.position - 1] === 0;
    return value;
  };
  while (reader.remaining > 0) {
    // A field takes several times the memory of a plain value.
    nesting.budget.spend(3);
    isPadded = false;
    const tag = Number(varint());
    const [number, wireType] = [Math.floor(tag / 8), tag % 8];
    if (number < 1 || number > MAX_FIELD_NUMBER) throw new DecodeError(`${number} is not a field number.`);
    if (wireType === GROUP_END && number === group) return fields;
    const members = wireType === GROUP ? readUntil(reader, number, deeper(nesting)) : null;
    const start = reader.position;
    if (wireType === VARINT) varint();
    else if (wireType === FIXED32 || wireType === FIXED64) reader.take(wireType === FIXED32 ? 4 : 8);
    else if (wireType !== SIZED && !members) {
      throw new DecodeError(`Field ${number} has the wire type ${wireType}.`);
    }
    const bytes = wireType === SIZED ? reader.take(varint()) : reader.bytes.subarray(start, reader.position);
    fields.push({ number, wireType, bytes, members, isPadded });
  }
  if (group !== null) throw new DecodeError(`The group in field ${group} never ends.`);
  return fields;
}

export function fieldBytes(number: number, wireType: number, value: Buffer): Buffer {
  const tag = varintBytes(number * 8 + wireType);
  if (wireType === SIZED) return Buffer.concat([tag, varintBytes(value.length), value]);
  return Buffer.concat(wireType === GROUP ? [tag, value, varintBytes(number * 8 + GROUP_END)] : [tag, value]);
}
