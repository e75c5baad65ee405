import type { ReactNode } from 'react';

interface Props {
  label: string;
  placeholder: string;
  className?: string;
  value: string;
  onChange: (value: string) => void;
}

/** Narrows the list beside it as one types. */
export function ListFilter({ label, className = 'list-filter push', onChange, ...input }: Props): ReactNode {
  return (
    <input
      {...input}
      type="search"
      className={`input ${className}`}
      aria-label={label}
      spellCheck={false}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
