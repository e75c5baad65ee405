import type { ReactNode } from 'react';
import { Field } from '../ui/field.tsx';
import { SIZE_UNITS, type SizeText } from './amounts.ts';

interface Props {
  label: string;
  hint: string;
  problem: string | null;
  value: SizeText;
  onChange: (value: SizeText) => void;
}

export function SizeField({ value, onChange, ...field }: Props): ReactNode {
  return (
    <Field {...field}>
      {(control) => (
        <div className="row">
          <input
            {...control}
            inputMode="decimal"
            value={value.amount}
            onChange={(event) => onChange({ ...value, amount: event.target.value })}
          />
          <select
            className="input"
            aria-label={`${field.label} unit`}
            value={value.unit}
            onChange={(event) => onChange({ ...value, unit: event.target.value as SizeText['unit'] })}
          >
            {Object.keys(SIZE_UNITS).map((unit) => (
              <option key={unit}>{unit}</option>
            ))}
          </select>
        </div>
      )}
    </Field>
  );
}
