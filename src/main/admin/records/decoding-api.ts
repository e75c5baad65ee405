import type { ApiOf } from '../../../shared/api/calls.ts';
import type { decodingCalls } from '../../../shared/api/records/decoding-calls.ts';
import type { PartChoice, SchemaFileContent } from '../../../shared/api/records/decoding.ts';
import type { RecordPart } from '../../../shared/api/records/records.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { resolveTyped } from '../typed-path.ts';
import type { RecordServices } from './services.ts';

export function decodingApi(services: RecordServices): ApiOf<typeof decodingCalls> {
  const { host, pages, decoding } = services;
  const readFile = async (typed: string, field: string): Promise<SchemaFileContent> =>
    pages.run(host, 'schemaFile', { path: resolveTyped(typed, field), field });

  async function checked(
    part: RecordPart,
    { format, schemaFile, typeName }: PartChoice,
  ): Promise<PartChoice> {
    if (schemaFile === null || (format !== 'avro' && format !== 'protobuf')) {
      return { format, schemaFile: null, typeName: null };
    }
    const field = `${part}.schemaFile`;
    const content = await readFile(schemaFile, field);
    if (content.format !== format) {
      throw new CordwoodError(
        'invalid',
        `That is a schema for ${format === 'avro' ? 'Protobuf' : 'Avro'}.`,
        field,
      );
    }
    if (typeName !== null && !content.typeNames.includes(typeName)) {
      throw new CordwoodError('invalid', `The file has no type ${typeName}.`, field);
    }
    return { format, schemaFile: resolveTyped(schemaFile), typeName };
  }

  return {
    'decoding.settings': ({ topic }) => decoding.settings(topic),
    async 'decoding.save'({ topic, key, value, registry }) {
      const choices = { key: await checked('key', key), value: await checked('value', value) };
      const caveat = await decoding.save(topic, choices, registry);
      services.notify();
      return caveat;
    },
    'decoding.schemaFile': ({ path }) => readFile(path, 'path'),
    'decoding.schemas': (input) => pages.run(host, 'knownSchemas', input),
  };
}
