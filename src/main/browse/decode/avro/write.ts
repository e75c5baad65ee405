import { countOf } from '../../../../shared/text.ts';
import { ValueBudget, zigzagBytes } from '../binary.ts';
import { DecodeError, shortened, within } from '../decode-error.ts';
import {
  asArray,
  asBase64,
  asBoolean,
  asDigits,
  asObject,
  asString,
  type Json,
  mismatch,
} from '../json-tree.ts';
import { checkRange, floatBytes, parseScaled } from '../numbers.ts';
import { MAX_DEPTH } from './read.ts';
import type { AvroField, AvroType } from './types.ts';
import { chooseBranch } from './unions.ts';

export function writeAvro(type: AvroType, value: Json): Buffer {
  const writer = new AvroWriter();
  writer.value(type, value, 0, false);
  return Buffer.concat(writer.chunks);
}

class AvroWriter {
  readonly chunks: Buffer[] = [];
  /** Defaults can hold records whose fields have defaults in turn. */
  private readonly budget = new ValueBudget(Infinity);

  /** A schema writes a default in its own way: bytes as Latin-1, and a union's as its first branch's. */
  value(type: AvroType, value: Json, depth: number, isDefault: boolean): void {
    if (depth > MAX_DEPTH) throw new DecodeError(`It is nested more than ${MAX_DEPTH} deep.`);
    this.budget.spend();
    switch (type.kind) {
      case 'null':
        if (value !== null) throw mismatch('null', value);
        return;
      case 'boolean':
        return this.add(Buffer.of(Number(asBoolean(value))));
      case 'int':
      case 'long': {
        const count =
          type.logical?.on === 'integer' ? type.logical.parse(value) : parseScaled(asDigits(value), 0);
        return this.add(zigzagBytes(checkRange(count, type.kind === 'int' ? 32 : 64)));
      }
      case 'float':
      case 'double':
        return this.add(floatBytes(asDigits(value), type.kind === 'float' ? 4 : 8).reverse());
      case 'string':
        return this.sized(Buffer.from(asString(value)));
      case 'bytes':
        return this.sized(bytesOf(type, value, isDefault));
      case 'fixed': {
        const bytes = bytesOf(type, value, isDefault);
        if (bytes.length === type.size) return this.add(bytes);
        throw new DecodeError(`Expected ${countOf(type.size, 'byte')}, but found ${bytes.length}.`);
      }
      case 'enum': {
        const index = type.symbols.indexOf(asString(value));
        if (index < 0) throw mismatch(`one of ${shortened(type.symbols.join(', '))}`, value);
        return this.add(zigzagBytes(index));
      }
      case 'union': {
        const first =
          isDefault && value !== null ? type.branches.find(({ kind }) => kind !== 'null') : undefined;
        const [branch, inner] = first ? [first, value] : chooseBranch(type.branches, value);
        this.add(zigzagBytes(type.branches.indexOf(branch)));
        return this.value(branch, inner, depth + 1, isDefault);
      }
      case 'array':
      case 'map': {
        const entries = type.kind === 'map' ? [...asObject(value)] : [...asArray(value).entries()];
        if (entries.length > 0) this.add(zigzagBytes(entries.length));
        for (const [key, item] of entries) {
          if (typeof key === 'string') this.sized(Buffer.from(key));
          within(key, () => this.value(type.items, item, depth + 1, isDefault));
        }
        return this.add(zigzagBytes(0));
      }
      case 'record':
        return this.record(type.name, type.fields, value, depth, isDefault);
    }
  }

  private record(name: string, fields: AvroField[], value: Json, depth: number, isDefault: boolean): void {
    const given = asObject(value);
    const names = new Set(fields.map((field) => field.name));
    for (const key of given.keys()) {
      if (!names.has(key)) throw new DecodeError(`${name} has no field "${shortened(key)}".`);
    }
    for (const field of fields) {
      const isGiven = given.has(field.name);
      const member = isGiven ? given.get(field.name) : field.fallback;
      within(field.name, () => {
        if (member === undefined) throw new DecodeError('It is missing, and has no default.');
        this.value(field.type, member, depth + 1, isDefault || !isGiven);
      });
    }
  }

  private sized(bytes: Buffer): void {
    this.chunks.push(zigzagBytes(bytes.length), bytes);
  }

  private add(bytes: Buffer): void {
    this.chunks.push(bytes);
  }
}

function bytesOf({ logical }: AvroType, value: Json, isDefault: boolean): Buffer {
  if (isDefault && typeof value === 'string') return Buffer.from(value, 'latin1');
  return logical?.on === 'bytes' ? logical.parse(value) : asBase64(value);
}
