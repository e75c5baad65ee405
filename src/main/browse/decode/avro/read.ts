/**
 * Avro's bytes say nothing of their schema, so they are often read with a wrong one. The `avsc` library believes any
 * count that it finds, and five such bytes exhaust its heap. This reader believes none; the tests compare the two.
 */
import { countOf } from '../../../../shared/text.ts';
import { ByteReader, utf8Text, ValueBudget } from '../binary.ts';
import { DecodeError, within } from '../decode-error.ts';
import { floatJson, type Json, type JsonObject } from '../json-tree.ts';
import { checkRange } from '../numbers.ts';
import type { AvroType } from './types.ts';
import { unionJson } from './unions.ts';

export const MAX_DEPTH = 500;

export function readAvro(type: AvroType, bytes: Buffer): Json {
  const reader = new AvroReader(bytes);
  const value = reader.value(type, 0);
  if (reader.remaining > 0) {
    throw new DecodeError(
      `The value ends with ${countOf(reader.remaining, 'byte')} left over, so it has another schema.`,
    );
  }
  return value;
}

class AvroReader extends ByteReader {
  private readonly budget = new ValueBudget(this.bytes.length);

  value(type: AvroType, depth: number): Json {
    if (depth > MAX_DEPTH) throw new DecodeError(`It is nested more than ${MAX_DEPTH} deep.`);
    switch (type.kind) {
      case 'null':
        return null;
      case 'boolean':
        return this.choice([false, true], this.varint(), 'a boolean');
      case 'int':
      case 'long': {
        const value = this.zigzag();
        if (type.kind === 'int' && (value < -(2 ** 31) || value >= 2 ** 31)) checkRange(BigInt(value), 32);
        return type.logical?.on === 'integer' ? type.logical.show(BigInt(value)) : value;
      }
      case 'float':
        return floatJson(this.take(4).readFloatLE(), 4);
      case 'double':
        return floatJson(this.take(8).readDoubleLE(), 8);
      case 'string':
        return this.string();
      case 'bytes':
      case 'fixed': {
        const bytes = this.take(type.kind === 'fixed' ? type.size : this.zigzag());
        return type.logical?.on === 'bytes' ? type.logical.show(bytes) : bytes.toString('base64');
      }
      case 'enum':
        return this.choice(type.symbols, this.zigzag(), `a symbol of ${type.name}`);
      case 'union': {
        const branch = this.choice(type.branches, this.zigzag(), 'a branch of the union');
        return unionJson(type.branches, branch, this.value(branch, depth + 1));
      }
      case 'array': {
        const items: Json[] = [];
        this.blocks(() => items.push(within(items.length, () => this.value(type.items, depth + 1))));
        return items;
      }
      case 'map': {
        const entries: JsonObject = new Map();
        this.blocks(() => this.member(entries, this.string(), type.items, depth));
        return entries;
      }
      case 'record': {
        const fields: JsonObject = new Map();
        this.budget.spend(type.fields.length);
        for (const field of type.fields) this.member(fields, field.name, field.type, depth);
        return fields;
      }
    }
  }

  private member(object: JsonObject, name: string, type: AvroType, depth: number): void {
    object.set(
      name,
      within(name, () => this.value(type, depth + 1)),
    );
  }

  private string(): string {
    return utf8Text(this.take(this.zigzag()));
  }

  private choice<Option>(options: readonly Option[], index: number | bigint, what: string): Option {
    const option = options[Number(index)];
    if (option === undefined) throw new DecodeError(`${index} is not ${what}.`);
    return option;
  }

  /** block := count items | -count sizeBytes items; a count of 0 ends them. */
  private blocks(readItem: () => void): void {
    for (let count; (count = Number(this.zigzag())) !== 0;) {
      if (count < 0) this.zigzag();
      this.budget.spend(Math.abs(count));
      for (let left = Math.abs(count); left > 0; left--) readItem();
    }
  }
}
