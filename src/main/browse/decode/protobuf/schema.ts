import protobuf from 'protobufjs';
import { ValueBudget } from '../binary.ts';
import { DecodeError, shortened } from '../decode-error.ts';
import { type Json, jsonText, objectOf, parseJson } from '../json-tree.ts';
import { checkExampleDepth, type Codec, EXAMPLE_DEPTH, type Schema, type SchemaDocument } from '../schema.ts';
import { isMapEntry, nestedMessages, parseProtoFiles } from './parse.ts';
import { readMessage } from './read.ts';
import { ANY, OWN_FORMS, wrappedField } from './well-known.ts';
import { outermost } from './wire.ts';
import { writeMessage } from './write.ts';

export function protobufSchema(documents: readonly SchemaDocument[]): Schema {
  const { messages } = parseProtoFiles(documents);
  const withNested = (types: protobuf.Type[]): protobuf.Type[] =>
    types.flatMap((type) => (isMapEntry(type) ? [] : [type, ...withNested(nestedMessages(type))]));
  const codecs = new Map(withNested(messages).map((type) => [type.fullName.slice(1), codecOf(type)]));
  return {
    format: 'protobuf',
    typeNames: [...codecs.keys()],
    named(name) {
      const codec = codecs.get(name);
      if (!codec) throw new DecodeError(`${documents[0]?.name} has no message "${shortened(name)}".`);
      return codec;
    },
    at([first = 0, ...inner]) {
      const type = inner.reduce((outer, index) => outer && nestedMessages(outer)[index], messages[first]);
      const codec = type && codecs.get(type.fullName.slice(1));
      if (codec) return codec;
      throw new DecodeError(
        `There is no message at index ${[first, ...inner].join('.')} in ${documents[0]?.name}.`,
      );
    },
  };
}

function codecOf(type: protobuf.Type): Codec {
  return {
    format: 'protobuf',
    name: `Protobuf ${type.fullName.slice(1)}`,
    read: (bytes) => Buffer.from(jsonText(readMessage(type, bytes, outermost(bytes.length)))),
    write: (text) => writeMessage(type, parseJson(text)),
    example: () => exampleOf(type, [], new ValueBudget(0)),
  };
}

function exampleOf(type: protobuf.Type, outer: protobuf.Type[], budget: ValueBudget): Json {
  const wrapped = wrappedField(type);
  if (wrapped) return zeroOf(wrapped);
  if (OWN_FORMS.has(type.fullName)) return OWN_FORMS.get(type.fullName) ?? null;
  checkExampleDepth(outer.length);
  budget.spend(type.fieldsArray.length);
  const path = [...outer, type];
  const fields = new Map<string, Json>();
  for (const field of type.fullName === ANY ? [] : type.fieldsArray) {
    const inner = field.resolvedType instanceof protobuf.Type ? field.resolvedType : null;
    const isTooDeep = inner && (path.includes(inner) || path.length > EXAMPLE_DEPTH);
    const isOtherChoice = field.partOf && field.partOf.fieldsArray[0] !== field;
    if (field.declaringField || isOtherChoice || (isTooDeep && !field.required)) continue;
    const value = inner ? exampleOf(inner, path, budget) : zeroOf(field);
    if (field instanceof protobuf.MapField) {
      const key = { string: 'key', bool: 'false' }[field.keyType] ?? '0';
      fields.set(field.name, objectOf({ [key]: value }));
    } else fields.set(field.name, field.repeated ? [value] : value);
  }
  return fields;
}

function zeroOf({ type, resolvedType }: protobuf.Field): Json {
  if (resolvedType instanceof protobuf.Enum) return Object.keys(resolvedType.values)[0] ?? 0;
  return type === 'string' || type === 'bytes' ? '' : type === 'bool' ? false : 0;
}
