import { Plus, X } from 'lucide-react';
import type { ChangeEvent, ReactNode } from 'react';
import { Field } from '../ui/field.tsx';

/** Text that may be null, which Kafka tells apart from empty. */
interface Nullable {
  value: string | null;
  onChange: (value: string | null) => void;
}

interface TextProps {
  value: string;
  placeholder: string;
  onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => void;
}

/** Typing ends null, so nobody has to untick it first. */
function textProps({ value, onChange }: Nullable): TextProps {
  return {
    value: value ?? '',
    placeholder: value === null ? 'null' : 'empty, 0 bytes',
    onChange: (event) => onChange(event.target.value),
  };
}

function NullToggle({ name, value, onChange }: Nullable & { name: string }): ReactNode {
  return (
    <label className="null-toggle row muted push">
      <input
        type="checkbox"
        aria-label={`${name} is null`}
        checked={value === null}
        onChange={(event) => onChange(event.target.checked ? null : '')}
      />
      null
    </label>
  );
}

export function PayloadField(
  props: Nullable & { label: string; rows: number; problem?: string | null },
): ReactNode {
  const { label, rows, problem, ...text } = props;
  return (
    <Field label={label} problem={problem} aside={<NullToggle name={label} {...text} />}>
      {(control) =>
        rows === 1 ? (
          <input {...control} {...textProps(text)} />
        ) : (
          <textarea {...control} {...textProps(text)} rows={rows} />
        )
      }
    </Field>
  );
}

export interface HeaderDraft {
  key: string;
  value: string | null;
}

export function HeaderRows(props: {
  headers: HeaderDraft[];
  onChange: (headers: HeaderDraft[]) => void;
}): ReactNode {
  const { headers, onChange } = props;
  return (
    <div className="field" role="group" aria-label="Headers">
      <div className="row">
        <span className="field-name">Headers</span>
        <button
          type="button"
          className="button quiet push"
          onClick={() => onChange([...headers, { key: '', value: '' }])}
        >
          <Plus /> Add a header
        </button>
      </div>
      {headers.map((header, index) => {
        const name = `Header ${index + 1}`;
        const text: Nullable = {
          value: header.value,
          onChange: (value) => onChange(headers.with(index, { ...header, value })),
        };
        return (
          <div key={index} className="row">
            <input
              className="input mono"
              aria-label={`${name} key`}
              placeholder="key"
              value={header.key}
              onChange={(event) => onChange(headers.with(index, { ...header, key: event.target.value }))}
            />
            <input className="input mono" aria-label={`${name} value`} {...textProps(text)} />
            <NullToggle name={`${name} value`} {...text} />
            <button
              type="button"
              className="button quiet"
              aria-label={`Remove header ${index + 1}`}
              onClick={() => onChange(headers.toSpliced(index, 1))}
            >
              <X />
            </button>
          </div>
        );
      })}
    </div>
  );
}
