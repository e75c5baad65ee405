import type { ReactNode } from 'react';
import { countOf } from '../../../shared/text.ts';
import { hrefOf } from '../../navigation/place.ts';
import { formatCount, formatSpan } from '../../text/numbers.ts';
import { PayloadText } from '../../ui/payload-text.tsx';
import { useSize } from '../../ui/use-size.ts';
import { openFile } from '../replica.ts';
import { labelThatFits } from '../strip-label.ts';
import { StepCard, type StepProps, Trail } from './step-card.tsx';

const MAX_BLOCKS = 24;

export function ScanStepCard({ place, seek: { scanStep: step, record, target } }: StepProps): ReactNode {
  const { measure, width } = useSize();
  if (!step || !record) return null;
  const shown = step.batches.slice(-MAX_BLOCKS);
  const earlier = step.batchCount - shown.length;
  const blockWidth = width / (shown.length + (earlier > 0 ? 3 : 0)) - 2;
  const skippedBytes = record.batchPosition - step.startPosition;
  const trail = step.batches.map(({ position, baseOffset, lastOffset }) => ({
    seen: `at ${position}: ${formatSpan(baseOffset, lastOffset)}`,
    verdict: position === record.batchPosition ? 'holds the record' : 'ends too early: skip it',
  }));
  const details = (
    <>
      <p>
        From byte {step.startPosition}, the broker reads only batch headers. Each gives the batch's length and
        its {target.by === 'offset' ? 'last offset' : 'largest timestamp'}, which is enough to hop over it
        unopened. The index interval bounds how far it has to go.
      </p>
      <Trail
        title={trail.length < step.batchCount ? `The last ${trail.length} headers it read` : 'It read'}
        items={trail}
      />
    </>
  );
  return (
    <StepCard number={3} title="Scan the log" details={details}>
      <div className="step-body">
        <div ref={measure} className="strip" aria-hidden>
          {earlier > 0 && (
            <span data-state="none" style={{ flexGrow: 3 }}>
              +{earlier}
            </span>
          )}
          {shown.map(({ position, baseOffset, lastOffset }) => (
            <a
              key={position}
              href={hrefOf({ ...openFile(place, record.segment), batch: position })}
              data-state={position === record.batchPosition ? 'chosen' : 'probed'}
              title={`Batch at ${position}: ${formatSpan(baseOffset, lastOffset)}`}
              tabIndex={-1}
            >
              {labelThatFits(blockWidth, [formatSpan(baseOffset, lastOffset), `${baseOffset}`])}
            </a>
          ))}
        </div>
        <p className="muted">
          {skippedBytes > 0
            ? `Skipped ${countOf(skippedBytes, 'byte')} to reach batch ${formatCount(step.batchCount)}`
            : 'The record is in the first batch read'}
        </p>
        <a className="step-result mono truncate" href={hrefOf(openFile(place, undefined))}>
          {`${record.offset}`} {record.summary ?? <PayloadText payload={record.value} />}
        </a>
      </div>
    </StepCard>
  );
}
