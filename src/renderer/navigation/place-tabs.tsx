import type { ReactNode } from 'react';
import { hrefOf, type Place } from './place.ts';

interface Props {
  label: string;
  tabs: Record<string, Place>;
  isCurrent: (place: Place) => boolean;
  /** The subject's actions. */
  children: ReactNode;
}

export function PlaceTabs({ label, tabs, isCurrent, children }: Props): ReactNode {
  return (
    <div className="tabs place-tabs">
      <nav className="row" aria-label={label}>
        {Object.entries(tabs).map(([name, to]) => (
          <a key={name} className="tab" href={hrefOf(to)} aria-current={isCurrent(to) && 'page'}>
            {name}
          </a>
        ))}
      </nav>
      {children}
    </div>
  );
}
