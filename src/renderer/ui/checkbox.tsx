import type { ReactNode } from 'react';

interface Props {
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
  children: ReactNode;
}

export function Checkbox({ onChange, children, ...box }: Props): ReactNode {
  return (
    <label className="row">
      <input type="checkbox" {...box} onChange={({ target }) => onChange(target.checked)} />
      <span>{children}</span>
    </label>
  );
}
