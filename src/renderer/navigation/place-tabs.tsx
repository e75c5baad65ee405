import type { KeyboardEvent, ReactNode } from 'react';
import { hrefOf, type Place } from './place.ts';

interface Props {
  label: string;
  tabs: Record<string, Place>;
  isCurrent: (place: Place) => boolean;
  /** The subject's actions. */
  children: ReactNode;
}

/** One stop for Tab, as a row of tabs is. The arrows reach the others. */
export function PlaceTabs({ label, tabs, isCurrent, children }: Props): ReactNode {
  const hasCurrent = Object.values(tabs).some(isCurrent);
  return (
    <div className="tabs place-tabs">
      <nav className="row" aria-label={label} onKeyDown={moveAlong}>
        {Object.entries(tabs).map(([name, to]) => (
          <a
            key={name}
            className="tab"
            href={hrefOf(to)}
            aria-current={isCurrent(to) && 'page'}
            tabIndex={isCurrent(to) || !hasCurrent ? 0 : -1}
          >
            {name}
          </a>
        ))}
      </nav>
      {children}
    </div>
  );
}

function moveAlong({ key, altKey, target }: KeyboardEvent): void {
  if (altKey || !(target instanceof Element)) return;
  const next = { ArrowLeft: target.previousElementSibling, ArrowRight: target.nextElementSibling }[key];
  if (next instanceof HTMLElement) next.focus();
}
