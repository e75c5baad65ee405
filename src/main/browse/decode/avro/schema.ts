import { ValueBudget } from '../binary.ts';
import { type Json, jsonText, parseJson } from '../json-tree.ts';
import { checkExampleDepth, type Codec, EXAMPLE_DEPTH, type Schema, type SchemaDocument } from '../schema.ts';
import { readAvro } from './read.ts';
import { type AvroType, AvroTypes } from './types.ts';
import { unionJson } from './unions.ts';
import { writeAvro } from './write.ts';

export function avroSchema(documents: readonly SchemaDocument[]): Schema {
  const types = new AvroTypes(documents);
  const main = codecOf(types.main());
  const named = new Map<string, Codec>();
  return {
    format: 'avro',
    typeNames: types.names,
    named(name) {
      const codec = named.get(name) ?? codecOf(types.named(name));
      named.set(name, codec);
      return codec;
    },
    at: () => main,
  };
}

function codecOf(type: AvroType): Codec {
  return {
    format: 'avro',
    name: `Avro ${type.name}`,
    read: (bytes) => Buffer.from(jsonText(readAvro(type, bytes))),
    write: (text) => writeAvro(type, parseJson(text)),
    example: () => exampleOf(type, [], new ValueBudget(0)),
  };
}

function exampleOf(type: AvroType, outer: AvroType[], budget: ValueBudget): Json {
  checkExampleDepth(outer.length);
  budget.spend();
  const isWanted = (inner: AvroType): boolean => outer.length < EXAMPLE_DEPTH && !outer.includes(inner);
  if (type.logical) return type.logical.example;
  switch (type.kind) {
    case 'null':
      return null;
    case 'boolean':
      return false;
    case 'string':
    case 'bytes':
      return '';
    case 'fixed':
      budget.spend(type.size);
      return Buffer.alloc(type.size).toString('base64');
    case 'enum':
      return type.symbols[0] ?? '';
    case 'array':
      return isWanted(type.items) ? [exampleOf(type.items, outer, budget)] : [];
    case 'map':
      return new Map(isWanted(type.items) ? [['key', exampleOf(type.items, outer, budget)]] : []);
    case 'record':
      return new Map(
        type.fields.map((field) => [field.name, exampleOf(field.type, [...outer, type], budget)]),
      );
    case 'union': {
      const { branches } = type;
      const branch =
        branches.find((one) => one.kind !== 'null' && isWanted(one)) ??
        branches.find((one) => one.kind !== 'record') ??
        branches[0];
      return branch ? unionJson(branches, branch, exampleOf(branch, outer, budget)) : null;
    }
    default:
      return 0;
  }
}
