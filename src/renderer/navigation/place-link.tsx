import type { ReactNode } from 'react';
import { hrefOf, type Place } from './place.ts';

interface Props {
  to: Place;
  title?: string;
  /** -1 in a table, whose rows the keyboard opens with Enter. */
  tabIndex?: number;
  children: ReactNode;
}

export function PlaceLink({ to, children, ...attributes }: Props): ReactNode {
  return (
    <a className="link" href={hrefOf(to)} {...attributes}>
      {children}
    </a>
  );
}
