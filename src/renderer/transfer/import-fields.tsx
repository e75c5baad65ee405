import { type ReactNode, useId } from 'react';
import type { ImportLayout, ImportOptions } from '../../shared/api/records/transfer.ts';
import { capitalised } from '../../shared/text.ts';
import { DELIMITER_NAMES, encodingName, FORMAT_NAMES } from '../../shared/transfer-text.ts';
import { Checkbox } from '../ui/checkbox.tsx';
import { Field } from '../ui/field.tsx';
import { SelectField } from '../ui/select-field.tsx';

const CONTENT_NAMES = { records: 'whole records', values: 'values' };
// prettier-ignore
const ENCODINGS = [
  'utf-8', 'utf-16le', 'utf-16be', 'windows-1250', 'windows-1251', 'windows-1252', 'windows-1253', 'windows-1254',
  'windows-1255', 'windows-1256', 'windows-1257', 'macintosh', 'shift_jis', 'gb18030', 'big5', 'euc-kr',
];
const ENCODING_NAMES = Object.fromEntries(ENCODINGS.map((encoding) => [encoding, encodingName(encoding)]));
const SWITCHES = [
  ['byKey', 'Let the keys choose partitions'],
  ['stampNow', 'Stamp the records now'],
  ['uncommitted', 'Include aborted and open records'],
] as const;

interface Props {
  options: ImportOptions;
  /** How the file is read, if it can be. */
  layout: ImportLayout | undefined;
  /** The option that would get past the file's problem. */
  blamed: string | undefined;
  onChange: (options: ImportOptions) => void;
}

/** How a file is read. Each choice shows what was detected until another is made. */
export function ImportFields({ options, layout, blamed, onChange }: Props): ReactNode {
  const suggestions = useId();
  const format = options.format ?? layout?.format;
  const content = options.content ?? layout?.content;
  const isCsv =
    format === 'csv' ||
    blamed === 'delimiter' ||
    blamed === 'headerLine' ||
    options.delimiter !== undefined ||
    options.headerLine !== undefined;
  const hasFields = format !== 'lines' && (format !== undefined || blamed !== 'format');
  const set = (name: keyof ImportOptions, value: unknown): void => {
    // What was chosen for one format or content would be refused for another, and could no longer be seen.
    const { encoding, delimiter, headerLine } = options;
    const kept =
      name === 'format'
        ? { encoding }
        : name === 'content'
          ? { format: options.format, encoding, delimiter, headerLine }
          : options;
    onChange({ ...kept, [name]: value === '' ? undefined : value });
  };

  const choice = (
    name: keyof ImportOptions,
    label: string,
    unchosen: string,
    names: [string, string][],
  ): ReactNode => (
    <SelectField
      label={label}
      isInvalid={blamed === name}
      value={String(options[name] ?? '')}
      options={[['', unchosen], ...names]}
      onChange={(value) => set(name, value)}
    />
  );
  const detected = (
    name: 'format' | 'content' | 'encoding' | 'delimiter',
    label: string,
    names: Record<string, string>,
  ): ReactNode => {
    const found = options[name] === undefined && layout?.[name];
    return choice(
      name,
      label,
      found ? `Auto: ${capitalised(names[found] ?? found)}` : 'Auto',
      Object.entries(names).map(([value, text]) => [value, capitalised(text)]),
    );
  };
  /** A column is one of a list, and a JSON field may lie deeper than those that are suggested. */
  const part = (name: 'key' | 'value', unchosen: string): ReactNode => {
    const chosen = options[name];
    if (isCsv) {
      const columns = new Set([...(layout?.fields ?? []), ...(chosen === undefined ? [] : [chosen])]);
      return choice(
        name,
        `${capitalised(name)} column`,
        unchosen,
        [...columns].map((column) => [column, column]),
      );
    }
    return (
      <Field label={`${capitalised(name)} field`}>
        {(control) => (
          <input
            {...control}
            aria-invalid={blamed === name}
            list={suggestions}
            placeholder={unchosen}
            value={chosen ?? ''}
            onChange={({ target }) => set(name, target.value)}
          />
        )}
      </Field>
    );
  };

  return (
    <>
      <div className="import-fields">
        {detected('format', 'Format', FORMAT_NAMES)}
        {detected('encoding', 'Encoding', ENCODING_NAMES)}
        {hasFields && detected('content', 'Content', CONTENT_NAMES)}
        {isCsv && detected('delimiter', 'Delimiter', DELIMITER_NAMES)}
      </div>
      <div className="import-fields">
        {isCsv && (
          <Field label="Header line">
            {(control) => (
              <input
                {...control}
                className="input"
                aria-invalid={blamed === 'headerLine'}
                inputMode="numeric"
                title="The line of the column names, or 0 if there is none"
                placeholder={layout?.headerLine ? `Auto: ${layout.headerLine}` : '0 for none'}
                value={options.headerLine ?? ''}
                onChange={({ target: { value } }) => {
                  if (/^\d{0,6}$/.test(value)) set('headerLine', value && Number(value));
                }}
              />
            )}
          </Field>
        )}
        {hasFields && content !== 'records' && (
          <>
            {part('key', 'No key')}
            {part('value', isCsv ? 'The row, as JSON' : 'The whole item')}
          </>
        )}
      </div>
      <datalist id={suggestions}>
        {layout?.fields.map((field) => (
          <option key={field} value={field} />
        ))}
      </datalist>
      {content === 'records' && (
        <div className="import-switches row">
          {SWITCHES.map(([name, label]) => (
            <Checkbox
              key={name}
              checked={options[name] ?? false}
              onChange={(isChecked) => set(name, isChecked)}
            >
              {label}
            </Checkbox>
          ))}
        </div>
      )}
    </>
  );
}
