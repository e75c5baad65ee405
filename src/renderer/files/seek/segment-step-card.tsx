import type { ReactNode } from 'react';
import { segmentFileName } from '../../../shared/segment-file-name.ts';
import { countOf } from '../../../shared/text.ts';
import { hrefOf } from '../../navigation/place.ts';
import { openFile } from '../replica.ts';
import { SegmentStrip } from '../segments/segment-strip.tsx';
import { StepCard, type StepProps, Trail, verdictOn } from './step-card.tsx';

export function SegmentStepCard({
  place,
  segments,
  seek: { segmentStep: step, target },
}: StepProps): ReactNode {
  if (!step) return null;
  const trail = step.probes.map((probe) => {
    const baseOffset = segments[probe]?.baseOffset ?? 0n;
    const byTime = probe === step.place ? 'reaches that time' : 'ends too early';
    return {
      seen: segmentFileName(baseOffset, 'log'),
      verdict: target.by === 'offset' ? verdictOn(baseOffset, target.offset) : byTime,
    };
  });
  const details = (
    <>
      <p>
        A partition is cut into segments, each named after the first offset in it.{' '}
        {target.by === 'offset'
          ? 'The names alone tell which one holds an offset, so the broker bisects them and opens no file.'
          : "Timestamps need not be in order, so the broker cannot bisect. It knows each segment's largest timestamp, and takes the oldest segment in which that reaches the target."}
      </p>
      <Trail title={`Of ${countOf(step.segmentCount, 'segment')}, it compared`} items={trail} />
    </>
  );
  return (
    <StepCard number={1} title="Pick the segment" details={details}>
      <div className="step-body">
        <SegmentStrip place={place} segments={segments} chosen={step.baseOffset} probes={step.probes} />
        <p className="muted">
          {target.by === 'offset'
            ? `The last name at or below ${target.offset} is`
            : 'The first to reach that time is'}
        </p>
        <a className="step-result mono truncate" href={hrefOf(openFile(place, step.baseOffset))}>
          {segmentFileName(step.baseOffset, 'log')}
        </a>
      </div>
    </StepCard>
  );
}
