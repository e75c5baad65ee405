/** A record of each type and version that Kafka defines, with something other than the default in every field. */
import type {
  Definitions,
  FieldDefinition,
  MessageDefinition,
} from '../../../scripts/generate-protocol/definitions.ts';
import { camelCase } from '../../../scripts/generate-protocol/names.ts';
import { elementType, structsOf } from '../../../scripts/generate-protocol/structs.ts';
import type { RawRecord } from '../../../src/main/coordinator/record-schema.ts';
import { messageCodec } from '../../../src/main/protocol/api-codec.ts';
import type { RecordLayout, RecordLayouts } from '../../../src/main/protocol/record-layout.ts';
import { parseVersionRange } from '../../../src/main/protocol/version-range.ts';
import { Writer } from '../../../src/main/protocol/writer.ts';

/** With `keys`, a coordinator's records; without, framed ones. */
export function everyRecord(
  definitions: Definitions,
  values: RecordLayouts,
  keys?: RecordLayouts,
): RawRecord[] {
  const encode = (prefix: number[], layout: RecordLayout, version: number) => {
    const writer = new Writer();
    messageCodec(layout, layout.type()).write(writer, version, sample(definitions.get(layout.name)!));
    return Buffer.concat([Buffer.from(prefix), ...writer.finish()]);
  };
  return Object.entries(values).flatMap(([id, layout]) => {
    const type = Number(id);
    const { min, max } = parseVersionRange(layout.versions);
    return Array.from({ length: max - min + 1 }, (_, at) => min + at).map((version) =>
      keys
        ? { key: encode([0, type], keys[type]!, 0), value: encode([0, version], layout, version) }
        : { key: null, value: encode([1, type, version], layout, version) },
    );
  });
}

function sample(message: MessageDefinition): object {
  const structs = structsOf(message);
  let count = 1;
  const single = (field: FieldDefinition): unknown => {
    const type = elementType(field);
    const nested = structs.find(({ name }) => name === type);
    if (nested) return fill(nested.fields);
    count = (count % 100) + 2;
    // Kafka refuses a state that it does not know.
    if (/^Remote.*State$/.test(field.name)) return 1;
    if (type === 'bool') return String(field.default) !== 'true';
    if (type === 'int64') return 2n ** 62n + BigInt(count);
    if (type === 'float64') return count + 0.5;
    if (type === 'uuid') return Buffer.alloc(16, count).toString('base64url');
    if (type === 'bytes') return Buffer.from([0xff, count]);
    return type === 'string' ? `é${count}` : count;
  };
  const fill = (fields: FieldDefinition[]): object =>
    Object.fromEntries(
      fields.map((field) => [
        camelCase(field.name),
        field.type.startsWith('[]') ? [single(field), single(field)] : single(field),
      ]),
    );
  return fill(message.fields);
}
