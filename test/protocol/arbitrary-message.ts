import fc from 'fast-check';
import type { FieldDefinition, MessageDefinition } from '../../scripts/generate-protocol/definitions.ts';
import { camelCase } from '../../scripts/generate-protocol/names.ts';
import { includesVersion } from '../../src/main/protocol/version-range.ts';

const bytes = fc.uint8Array({ maxLength: 8 }).map((array) => Buffer.from(array));

const PRIMITIVES: Record<string, fc.Arbitrary<unknown>> = {
  bool: fc.boolean(),
  int8: fc.integer({ min: -0x80, max: 0x7f }),
  int16: fc.integer({ min: -0x8000, max: 0x7fff }),
  uint16: fc.integer({ min: 0, max: 0xffff }),
  int32: fc.integer(),
  uint32: fc.integer({ min: 0, max: 0xffffffff }),
  int64: fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }),
  float64: fc.integer().map((value) => value / 8),
  uuid: fc.uint8Array({ minLength: 16, maxLength: 16 }).map((id) => Buffer.from(id).toString('base64url')),
  string: fc.string({ unit: fc.constantFrom('a', 'é', '薪', '🪵'), maxLength: 60, size: 'max' }),
  bytes,
  records: bytes,
};

/** Values for the fields that `version` has. Tagged ones are sometimes left out. */
export function arbitraryMessage(message: MessageDefinition, version: number): fc.Arbitrary<object> {
  const struct = (fields: FieldDefinition[]): fc.Arbitrary<object> => {
    const present = fields.filter((field) =>
      includesVersion(field.versions ?? field.taggedVersions!, version),
    );
    return fc.record(Object.fromEntries(present.map((field) => [camelCase(field.name), valueOf(field)])), {
      requiredKeys: present.filter(({ tag }) => tag === undefined).map(({ name }) => camelCase(name)),
      noNullPrototype: true,
    });
  };
  const valueOf = (field: FieldDefinition) => {
    const name = field.type.replace('[]', '');
    const element =
      PRIMITIVES[name] ??
      struct(field.fields ?? message.commonStructs!.find((common) => common.name === name)!.fields);
    const value = name === field.type ? element : fc.array(element, { maxLength: 2 });
    return includesVersion(field.nullableVersions ?? 'none', version) ? fc.option(value, { freq: 3 }) : value;
  };
  return struct(message.fields);
}
