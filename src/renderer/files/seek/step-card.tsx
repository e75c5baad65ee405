import { CircleHelp } from 'lucide-react';
import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';
import type { SegmentSummary } from '../../../shared/api/files.ts';
import type { SeekExplanation } from '../../../shared/api/seek.ts';
import type { FilesPlace } from '../../navigation/place.ts';
import { FloatingPanel } from '../../ui/floating.tsx';

export interface StepProps {
  place: FilesPlace;
  segments: SegmentSummary[];
  seek: SeekExplanation;
}

interface Props {
  number: number;
  title: string;
  /** Why the step exists, and each thing it looked at. */
  details: ReactNode;
  children: ReactNode;
}

export function StepCard({ number, title, details, children }: Props): ReactNode {
  return (
    <section className="card overview-card" aria-label={`Step ${number}: ${title}`}>
      <header className="row">
        <span className="step-number">{number}</span>
        <h2 className="truncate">{title}</h2>
        <Popover.Root>
          <Popover.Trigger className="button quiet push" aria-label={`How step ${number} works`}>
            <CircleHelp /> How
          </Popover.Trigger>
          <FloatingPanel className="step-details stack" aria-label={title} align="end">
            {details}
          </FloatingPanel>
        </Popover.Root>
      </header>
      {children}
    </section>
  );
}

/** What a step looked at, in order, and what it made of each. */
export function Trail({
  title,
  items,
}: {
  title: string;
  items: { seen: string; verdict: string }[];
}): ReactNode {
  if (items.length === 0) return null;
  return (
    <div>
      <h3>{title}</h3>
      <ol>
        {items.map(({ seen, verdict }, index) => (
          <li key={index}>
            <code>{seen}</code> <span className="muted">{verdict}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}

/** One comparison of a bisection. */
export function verdictOn(value: bigint, target: bigint): string {
  if (value === target) return 'is the target';
  return value < target ? 'is below: keep it, look later' : 'is above: look earlier';
}
