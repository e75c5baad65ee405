import type { ReactNode } from 'react';
import { IndexStepCard } from './index-step-card.tsx';
import { ScanStepCard } from './scan-step-card.tsx';
import { SegmentStepCard } from './segment-step-card.tsx';
import type { StepProps } from './step-card.tsx';

/** What the lookup did on its way to a record. */
export function SeekSteps(props: StepProps): ReactNode {
  return (
    <div className="seek-steps" data-by={props.seek.target.by}>
      <SegmentStepCard {...props} />
      <IndexStepCard {...props} />
      <ScanStepCard {...props} />
    </div>
  );
}
