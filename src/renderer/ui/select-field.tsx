import type { ReactNode } from 'react';
import { Field } from './field.tsx';

/** A value and its name. */
export type Option<Value> = readonly [Value, string];

interface Props<Value> {
  label: string;
  hint?: string;
  problem?: string | null;
  /** For a problem that is told elsewhere. */
  isInvalid?: boolean;
  isDisabled?: boolean;
  value: Value;
  options: readonly Option<NoInfer<Value>>[];
  onChange: (value: NoInfer<Value>) => void;
}

export function SelectField<Value extends string | number | null | undefined>(
  props: Props<Value>,
): ReactNode {
  const { label, hint, problem, isInvalid, isDisabled, value, options, onChange } = props;
  return (
    <Field {...{ label, hint, problem }}>
      {(control) => (
        <select
          {...control}
          className="input"
          aria-invalid={isInvalid ?? control['aria-invalid']}
          disabled={isDisabled}
          value={value ?? ''}
          onChange={({ target }) => {
            const chosen = options[target.selectedIndex];
            if (chosen) onChange(chosen[0]);
          }}
        >
          {options.map(([each, name]) => (
            <option key={each ?? ''} value={each ?? ''}>
              {name}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function optionsOf<Value extends string>(names: Record<Value, string>): Option<Value>[] {
  return Object.entries<string>(names) as [Value, string][];
}
