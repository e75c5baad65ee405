import type { ReactNode } from 'react';
import type { PartChoice } from '../../shared/api/records/decoding.ts';
import { RECORD_FORMATS } from '../../shared/api/records/records.ts';
import { useCall } from '../api/queries.ts';
import { FORMAT_NAMES } from '../record/format-names.ts';
import { barePath } from '../text/paths.ts';
import { FileField } from '../ui/file-field.tsx';
import { SelectField } from '../ui/select-field.tsx';

const SCHEMA_FILES = {
  avro: { placeholder: 'order.avsc', hint: 'Needed unless the registry has the schema.' },
  protobuf: { placeholder: 'order.proto', hint: 'Without a file or a registry, fields go by their numbers.' },
};

interface Props {
  name: 'Key' | 'Value';
  choice: PartChoice;
  problem: string | undefined;
  onChange: (choice: PartChoice) => void;
}

/** The format of a topic's keys or values, and the schema file if that format takes one. */
export function PartFields({ name, choice, problem, onChange }: Props): ReactNode {
  const { format, schemaFile, typeName } = choice;
  const file = format === 'avro' || format === 'protobuf' ? SCHEMA_FILES[format] : null;
  const path = barePath(schemaFile ?? '');
  // Half a path is no mistake, so only a whole name is read.
  const content = useCall(
    'decoding.schemaFile',
    file && /\.(avsc|proto|json)$/i.test(path) ? { path } : null,
    { isFresh: true },
  );
  const typeNames = [
    ...new Set([...(content.data?.typeNames ?? []), ...(typeName === null ? [] : [typeName])]),
  ];

  return (
    <>
      <div className="decoding-pair">
        <SelectField
          label={`${name} format`}
          value={format}
          options={[[null, 'Detect'], ...RECORD_FORMATS.map((one) => [one, FORMAT_NAMES[one]] as const)]}
          onChange={(next) => onChange({ ...choice, format: next })}
        />
        {file && (typeNames.length > 1 || typeName !== null) && (
          <SelectField
            label={`${name} type`}
            value={typeName}
            options={[
              [null, format === 'avro' ? 'The outermost' : 'As framed, or the first'],
              ...typeNames.map((one) => [one, one] as const),
            ]}
            onChange={(next) => onChange({ ...choice, typeName: next })}
          />
        )}
      </div>
      {file && (
        <FileField
          {...file}
          label={`${name} schema file`}
          use="read"
          problem={problem ?? content.error?.message}
          path={schemaFile ?? ''}
          onChange={(typed) => onChange({ format, schemaFile: typed, typeName: null })}
        />
      )}
    </>
  );
}
