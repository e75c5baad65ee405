import type { ReactNode } from 'react';
import type { IndexStep } from '../../../shared/api/seek.ts';
import { countOf } from '../../../shared/text.ts';
import { type FilesPlace, hrefOf } from '../../navigation/place.ts';
import { formatSpan } from '../../text/numbers.ts';
import { formatTime, formatTimeOfDay } from '../../text/time.ts';
import { zonePreference } from '../../ui/preferences.ts';
import { useStore } from '../../ui/store.ts';
import { useSize } from '../../ui/use-size.ts';
import { openFile } from '../replica.ts';
import { labelThatFits } from '../strip-label.ts';
import { probeCells } from './probe-cells.ts';
import { StepCard, type StepProps, Trail, verdictOn } from './step-card.tsx';

const PIXELS_PER_CELL = 6;

export function IndexStepCard({ place, seek }: StepProps): ReactNode {
  const zone = useStore(zonePreference);
  const { target, timeIndexStep: timeStep, indexStep: step } = seek;
  const segment = seek.segmentStep?.baseOffset;
  const timeEntry = timeStep?.found?.entry;
  const entry = step?.found?.entry;
  const unindexed = `scan from byte ${seek.scanStep?.startPosition ?? 0}`;
  const wantedOffset = target.by === 'offset' ? target.offset : (timeEntry?.offset ?? segment ?? 0n);
  const offsetTrail = (step?.probes ?? []).map((probe) => ({
    seen: `entry ${probe.slot}: offset ${probe.entry.offset}`,
    verdict: verdictOn(probe.entry.offset, wantedOffset),
  }));
  const offsetDetails = (
    <>
      <p>
        The <code>.index</code> is sparse: it lists one batch for every few kilobytes of log, as its last
        offset and its position. The broker bisects it for the last entry at or below offset{' '}
        {`${wantedOffset}`}. Where there is none, the scan starts at byte 0.
      </p>
      <Trail title="In .index, it compared" items={offsetTrail} />
    </>
  );
  const offsetIndex = { step, place: openFile(place, segment, 'index') };

  if (target.by === 'offset') {
    const entries = countOf(step?.entryCount ?? 0, 'entry', 'entries');
    const noEntry = step?.entryCount
      ? `No entry is at or below ${target.offset}, so`
      : 'The index has no entries yet, so';
    const missed = step?.rejected
      ? `Entry ${step.rejected.slot} does not match the log, so`
      : step?.isMissing
        ? 'The index is missing, so'
        : noEntry;
    return (
      <StepCard number={2} title="Search its sparse index" details={offsetDetails}>
        <Bisection
          {...offsetIndex}
          caption={entry ? `Bisecting ${entries} ends at` : missed}
          result={entry ? `offset ${entry.offset} → position ${entry.position}` : unindexed}
        />
      </StepCard>
    );
  }

  const noTimeEntry = timeStep?.rejected
    ? 'entry does not match the log'
    : timeStep?.isMissing
      ? 'no such file'
      : 'no entry so early';
  const timeTrail = (timeStep?.probes ?? []).map((probe) => ({
    seen: `${probe.slot}: ${formatTime(probe.entry.timestamp, zone)}`,
    verdict: verdictOn(probe.entry.timestamp, target.timestamp),
  }));
  const details = (
    <>
      <p>
        A <code>.timeindex</code> entry pairs the largest timestamp so far with its offset. Nothing before the
        last entry at or below the target can be late enough, so that offset is the one to look up.
      </p>
      <Trail title="In .timeindex, it compared" items={timeTrail} />
      {offsetDetails}
    </>
  );
  return (
    <StepCard number={2} title="Search its two indexes" details={details}>
      <div className="step-pair">
        <Bisection
          step={timeStep}
          place={openFile(place, segment, 'timeindex')}
          caption=".timeindex: an offset"
          result={
            timeEntry ? `${formatTimeOfDay(timeEntry.timestamp, zone)} → ${timeEntry.offset}` : noTimeEntry
          }
        />
        <Bisection
          {...offsetIndex}
          caption=".index: its position"
          result={entry ? `${entry.offset} → ${entry.position}` : unindexed}
        />
      </div>
    </StepCard>
  );
}

interface BisectionProps {
  step: IndexStep<unknown> | null;
  /** The index file. */
  place: FilesPlace;
  caption: string;
  result: string;
}

function Bisection({ step, place, caption, result }: BisectionProps): ReactNode {
  const { measure, width } = useSize();
  const slots = step?.probes.map(({ slot }) => slot) ?? [];
  const cells = probeCells(
    step?.entryCount ?? 0,
    Math.floor(width / PIXELS_PER_CELL),
    slots,
    step?.found?.slot,
  );
  return (
    <div className="step-body">
      <div ref={measure} className="strip" aria-hidden>
        {cells.map(({ first, end, state, turn }) => (
          <a
            key={first}
            href={hrefOf({
              ...place,
              entry: state === 'chosen' ? step?.found?.slot : (slots[turn - 1] ?? first),
            })}
            data-state={state}
            title={`Entry ${formatSpan(first, end - 1)}${turn > 0 ? `: comparison ${turn}` : ''}`}
            tabIndex={-1}
          >
            {turn > 0 && labelThatFits(width / cells.length - 2, [`${turn}`])}
          </a>
        ))}
        {!step?.entryCount && (
          <span data-state="none">{step?.isMissing ? 'missing' : step ? 'empty' : 'not needed'}</span>
        )}
      </div>
      <p className="muted">{caption}</p>
      <a className="step-result mono truncate" href={hrefOf(place)} title={result}>
        {result}
      </a>
    </div>
  );
}
