import type { ReactNode } from 'react';

interface Props<View extends string> {
  views: Record<View, string>;
  value: View;
  onChange: (view: View) => void;
}

/** Ways to read the same bytes, in a pane's header. */
export function ViewSwitch<View extends string>({ views, value, onChange }: Props<View>): ReactNode {
  return (
    <div className="view-switch row" role="group" aria-label="View">
      {Object.entries<string>(views).map(([view, name]) => (
        <button key={view} type="button" aria-pressed={view === value} onClick={() => onChange(view as View)}>
          {name}
        </button>
      ))}
    </div>
  );
}
