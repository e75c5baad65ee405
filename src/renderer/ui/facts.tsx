import type { ReactNode } from 'react';

/** Names and their values. One whose value is null or false is left out. */
export function Facts({
  facts,
  className,
}: {
  facts: Record<string, ReactNode>;
  className?: string;
}): ReactNode {
  return (
    <dl className={className}>
      {Object.entries(facts).map(
        ([name, value]) =>
          value !== null &&
          value !== false && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
