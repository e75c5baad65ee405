import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Notice } from '../ui/notice.tsx';
import { hrefOf, type Place } from './place.ts';

interface Props {
  title: string;
  wayOut: { label: string; place: Place };
  children: ReactNode;
}

/** Stands in for what a route names but the cluster lacks. */
export function NotFound({ title, wayOut, children }: Props): ReactNode {
  const link = (
    <a className="button" href={hrefOf(wayOut.place)}>
      {wayOut.label}
    </a>
  );
  return (
    <Notice icon={SearchX} tone="warning" title={title} actions={link}>
      {children}
    </Notice>
  );
}
