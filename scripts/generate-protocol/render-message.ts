import { parseVersionRange } from '../../src/main/protocol/version-range.ts';
import type { FieldDefinition, MessageDefinition } from './definitions.ts';
import { camelCase } from './names.ts';
import { elementType, structsOf } from './structs.ts';

interface RenderedType {
  typeScript: string;
  wire: string;
}

const PRIMITIVES: Record<string, RenderedType> = {
  bool: { typeScript: 'boolean', wire: 'bool' },
  int8: { typeScript: 'number', wire: 'int8' },
  int16: { typeScript: 'number', wire: 'int16' },
  uint16: { typeScript: 'number', wire: 'uint16' },
  int32: { typeScript: 'number', wire: 'int32' },
  uint32: { typeScript: 'number', wire: 'uint32' },
  int64: { typeScript: 'bigint', wire: 'int64' },
  float64: { typeScript: 'number', wire: 'float64' },
  uuid: { typeScript: 'string', wire: 'uuid' },
  string: { typeScript: 'string', wire: 'string' },
  bytes: { typeScript: 'Buffer', wire: 'bytes' },
  records: { typeScript: 'Buffer', wire: 'bytes' },
};

export function tableName(structName: string): string {
  return `${camelCase(structName)}Struct`;
}

/**
 * An interface and a field table for each struct of a message. A struct whose name is in `ambiguousNames`
 * gets the message's name in front.
 */
export function renderMessage(message: MessageDefinition, ambiguousNames: ReadonlySet<string>): string {
  const structs = structsOf(message);
  const exportedName = (name: string): string => (ambiguousNames.has(name) ? message.name + name : name);

  const renderType = (field: FieldDefinition): RenderedType => {
    const name = elementType(field);
    const element = structs.some((struct) => struct.name === name)
      ? { typeScript: exportedName(name), wire: tableName(exportedName(name)) }
      : PRIMITIVES[name];
    if (!element) throw new Error(`${message.name}.${field.name} has the unknown type ${field.type}`);
    if (name === field.type) return element;
    return { typeScript: `${element.typeScript}[]`, wire: `array(${element.wire})` };
  };

  return structs
    .map(({ name, fields }) => {
      const members = fields.map((field) => {
        const nullable = field.nullableVersions !== undefined || renderDefault(field) === 'null';
        return `${camelCase(field.name)}: ${renderType(field).typeScript}${nullable ? ' | null' : ''};\n`;
      });
      const rows = fields.map((field) => {
        const options = [`type: ${renderType(field).wire}`, ...renderOptions(field, message)];
        return `${camelCase(field.name)}: { ${options.join(', ')} },\n`;
      });
      const typeName = exportedName(name);
      return `export interface ${typeName} {\n${members.join('')}}

        const ${tableName(typeName)} = struct<${typeName}>({\n${rows.join('')}});`;
    })
    .join('\n\n');
}

export function renderOptions(field: FieldDefinition, message: MessageDefinition): string[] {
  const versions = field.versions ?? field.taggedVersions ?? '0+';
  if (field.tag !== undefined && field.taggedVersions !== versions) {
    throw new Error(`${message.name}.${field.name} is tagged in only some of its versions`);
  }
  const { min, max } = parseVersionRange(versions);
  const always = min <= parseVersionRange(message.validVersions).min && max === Infinity;
  const options = {
    versions: always ? undefined : JSON.stringify(versions),
    nullable: field.nullableVersions && JSON.stringify(field.nullableVersions),
    flexible: field.flexibleVersions && JSON.stringify(field.flexibleVersions),
    tag: field.tag,
    default: renderDefault(field),
  };
  return Object.entries(options).flatMap(([key, value]) => (value === undefined ? [] : [`${key}: ${value}`]));
}

/** Undefined where the default is the type's empty value. */
function renderDefault(field: FieldDefinition): string | undefined {
  // Kafka's generator gives records a null default without the definition saying so.
  if (field.type === 'records') return 'null';
  // To that generator, only the string "null" means null; a JSON null means no default.
  const text = String(field.default ?? '');
  if (text === '') return undefined;
  if (text === 'null') return text;
  if (field.type === 'string' || field.type === 'uuid') return JSON.stringify(text);
  if (text === '0' || text === 'false') return undefined;
  return field.type === 'int64' ? `${text}n` : text;
}
