/** Every record of Kafka's internal logs, for display: field tables without types or defaults. */
import type { Definitions, FieldDefinition, MessageDefinition } from './definitions.ts';
import { camelCase } from './names.ts';
import { importWireTypes, NOTICE, renderVersions } from './render-file.ts';
import { renderOptions } from './render-message.ts';
import { elementType, structsOf } from './structs.ts';

/** Each log numbers its types from 0. A definition belongs to the first table that matches it. */
const TABLES = [
  { table: 'TRANSACTION_KEYS', type: 'coordinator-key', names: /^TransactionLog/ },
  { table: 'TRANSACTION_VALUES', type: 'coordinator-value', names: /^TransactionLog/ },
  { table: 'SHARE_STATE_KEYS', type: 'coordinator-key', names: /^Share(Snapshot|Update)/ },
  { table: 'SHARE_STATE_VALUES', type: 'coordinator-value', names: /^Share(Snapshot|Update)/ },
  { table: 'GROUP_KEYS', type: 'coordinator-key', names: /./ },
  { table: 'GROUP_VALUES', type: 'coordinator-value', names: /./ },
  { table: 'REMOTE_LOG_RECORDS', type: 'metadata', names: /^Remote/ },
  { table: 'METADATA_RECORDS', type: 'metadata', names: /./ },
];

/** Messages whose definitions carry no type number. */
const UNNUMBERED = [
  'ConsumerProtocolAssignment',
  'ConsumerProtocolSubscription',
  'EndTxnMarker',
  'KRaftVersionRecord',
  'LeaderChangeMessage',
  'SnapshotFooterRecord',
  'SnapshotHeaderRecord',
  'VotersRecord',
];

export function renderRecordLayouts(definitions: Definitions): string {
  const messages = [...definitions.values()];
  const tables = TABLES.map((table) => {
    const rows = messages
      .filter(
        ({ type, name }) => table === TABLES.find((each) => each.type === type && each.names.test(name)),
      )
      .toSorted((left, right) => Number(left.apiKey) - Number(right.apiKey))
      .map((message) => `${message.apiKey}: ${renderLayout(message)},\n`);
    return `export const ${table.table}: RecordLayouts = {\n${rows.join('')}};`;
  });
  const unnumbered = UNNUMBERED.map((name) => {
    const message = definitions.get(name);
    if (!message) throw new Error(`Kafka defines no message named ${name}`);
    return `export const ${name}Layout: RecordLayout = ${renderLayout(message)};`;
  });
  const body = [...tables, ...unnumbered].join('\n\n');
  return `${NOTICE}

    import { fields, type RecordLayout, type RecordLayouts } from '../record-layout.ts';
    ${importWireTypes(body)}

    ${body}`;
}

function renderLayout(message: MessageDefinition): string {
  const structs = structsOf(message);
  const renderFields = (fields: readonly FieldDefinition[]): string => {
    const rows = fields.map((field) => {
      const name = elementType(field);
      const nested = structs.find((struct) => struct.name === name);
      const element = nested ? renderFields(nested.fields) : name;
      const options = renderOptions(field, message).filter((option) => !option.startsWith('default:'));
      const type = name === field.type ? element : `array(${element})`;
      return `${camelCase(field.name)}: { ${[`type: ${type}`, ...options].join(', ')} }`;
    });
    return `fields({ ${rows.join(', ')} })`;
  };
  return `{ name: '${message.name}', ${renderVersions(message)}, type: () => ${renderFields(message.fields)} }`;
}
