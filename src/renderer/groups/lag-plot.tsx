import { type ReactNode, useState } from 'react';
import type { GroupDetail } from '../../shared/api/groups.ts';
import { countOf } from '../../shared/text.ts';
import { useSource } from '../api/source.ts';
import { formatCount } from '../text/numbers.ts';
import { formatDuration } from '../text/time.ts';
import { useNow } from '../ui/use-now.ts';
import { ESTIMATE_REASON, LagFigure, UNKNOWN_REASON } from './lag-figure.tsx';
import { lagSteps } from './lag-steps.ts';

export function LagPlot({
  group: { lag, offsetLag, lagHistory: history, committedCount },
}: {
  group: GroupDetail;
}): ReactNode {
  const isRemote = useSource().connection !== null;
  const nowMs = useNow();
  /** Where the pointer is, from 0 to 1. */
  const [pointer, setPointer] = useState<number | null>(null);
  const { spanMs, peak, corners } = lagSteps(history, nowMs);
  const line = corners.map(({ x, y }) => `${x},${1 - y}`).join(' ');
  const span = countOf(spanMs / 60_000, 'minute');
  const agoMs = (1 - (pointer ?? 1)) * spanMs;
  const pointed = pointer === null ? undefined : history.findLast(({ timeMs }) => timeMs <= nowMs - agoMs);
  const hasPlot = !isRemote || (history.length > 0 && offsetLag !== null);
  return (
    <section className="card lag-plot" aria-label="Lag">
      <div className="row">
        <h2>
          Lag:{' '}
          {committedCount > 0 ? (
            <LagFigure {...{ lag, offsetLag }}>{countOf(lag ?? 0n, 'record')}</LagFigure>
          ) : (
            'nothing is committed'
          )}
        </h2>
        {isRemote && lag === null && Boolean(offsetLag) && (
          <span className="muted truncate" title={ESTIMATE_REASON}>
            estimated from offsets
          </span>
        )}
        {hasPlot && (
          <span className="muted truncate push">
            {pointed
              ? `${formatCount(pointed.lag)}, ${formatDuration(agoMs)} ago`
              : `peak ${formatCount(peak)}`}
          </span>
        )}
      </div>
      {isRemote && offsetLag === null && committedCount > 0 && <p className="muted">{UNKNOWN_REASON}</p>}
      {hasPlot && (
        <>
          <svg
            className="traffic"
            role="img"
            aria-label={`Lag over the last ${span}: at most ${countOf(peak, 'record')}`}
            viewBox="0 0 1 1"
            preserveAspectRatio="none"
            onPointerMove={({ clientX, currentTarget }) => {
              const { left, width } = currentTarget.getBoundingClientRect();
              setPointer((clientX - left) / width);
            }}
            onPointerLeave={() => setPointer(null)}
          >
            <polygon points={`${corners[0]?.x ?? 1},1 ${line} 1,1`} />
            <polyline points={line} />
            {pointed && <line x1={pointer ?? 0} x2={pointer ?? 0} y1={0} y2={1} />}
          </svg>
          <div className="lag-axis row muted" aria-hidden>
            {span} ago<span className="push">now</span>
          </div>
        </>
      )}
    </section>
  );
}
