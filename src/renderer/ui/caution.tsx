import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from './badge.tsx';

export function Caution({ tone = 'warning', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <p className="caution" data-tone={tone}>
      <TriangleAlert />
      <span>{children}</span>
    </p>
  );
}
