import './counts.css';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import type { Bar, TimeSpread } from '../../shared/api/records/counts.ts';
import type { Isolation } from '../../shared/api/records/records.ts';
import { countOf } from '../../shared/text.ts';
import { clamp } from '../text/numbers.ts';
import { zonePreference } from '../ui/preferences.ts';
import { useStore } from '../ui/store.ts';
import { barText } from './bar-text.ts';
import { countingText } from './count-parts.ts';
import { useCount } from './use-count.ts';

const PAGE_BARS = 10;

interface BarsProps {
  inView: [bigint, bigint] | null;
  onJump: (timestamp: bigint) => void;
}

/** Records over time. `inView` is the span of the rows on screen. */
export function Histogram({
  topic,
  partition,
  isolation,
  ...props
}: BarsProps & { topic: string; partition?: number; isolation: Isolation }): ReactNode {
  const { counted, share, error } = useCount('counts.overTime', { topic, partition, isolation });
  if (counted?.bars.length && !error) return <Bars spread={counted} {...props} />;
  let text = share === undefined ? '' : countingText(share);
  if (counted?.undatedCount) text = 'No record has a date, so there is nothing to plot over time.';
  if (error) text = `No histogram: ${error.message}`;
  return (
    <div className="histogram histogram-blank muted" aria-busy={!counted && !error}>
      <span className="truncate">{text}</span>
    </div>
  );
}

function Bars({ spread, inView, onJump }: BarsProps & { spread: TimeSpread }): ReactNode {
  const zone = useStore(zonePreference);
  // By time, since the bars change under the pointer while records arrive.
  const [pointedAt, setPointedAt] = useState<bigint | null>(null);
  const { earlier, later, undatedCount, isEstimate } = spread;
  const bars = [earlier ?? [], spread.bars, later ?? []].flat();
  const peak = Math.max(...bars.map(({ count }) => count));
  const isInView = ({ from, until }: Bar): boolean =>
    inView !== null && from <= inView[1] && until > inView[0];
  const placeOf = (time: bigint): number =>
    Math.max(
      0,
      bars.findLastIndex(({ from }) => from <= time),
    );
  const place = placeOf(pointedAt ?? inView?.[0] ?? bars.at(-1)?.from ?? 0n);
  const bar = bars[place];
  const remark = bar === earlier || bar === later ? ', far from all others' : '';
  const text =
    bar && (isEstimate ? `About ${barText(bar, zone)}, estimated from offsets` : barText(bar, zone) + remark);

  function onKeyDown(event: KeyboardEvent): void {
    const filled = bars.flatMap(({ count }, index) => (count > 0 ? index : []));
    const [before, after] = [
      filled.findLast((index) => index < place),
      filled.find((index) => index > place),
    ];
    const moves: Record<string, number> = {
      ArrowLeft: before ?? place,
      ArrowDown: before ?? place,
      ArrowRight: after ?? place,
      ArrowUp: after ?? place,
      PageDown: place - PAGE_BARS,
      PageUp: place + PAGE_BARS,
      Home: 0,
      End: bars.length - 1,
    };
    const next = moves[event.key];
    if (next !== undefined) setPointedAt(bars[clamp(next, 0, bars.length - 1)]?.from ?? null);
    else if (bar && (event.key === 'Enter' || event.key === ' ')) onJump(bar.from);
    else return;
    event.preventDefault();
  }

  return (
    <div
      className="histogram"
      role="slider"
      tabIndex={0}
      aria-label="Records over time"
      aria-description="Enter goes to the chosen time"
      aria-valuemin={1}
      aria-valuemax={bars.length}
      aria-valuenow={place + 1}
      aria-valuetext={text}
      onKeyDown={onKeyDown}
      onPointerLeave={() => setPointedAt(null)}
      onBlur={() => setPointedAt(null)}
    >
      {bars.map((each, index) => (
        <div
          key={index}
          className="histogram-bar"
          data-in-view={isInView(each) || undefined}
          data-pointed={each === bar || undefined}
          data-apart={each === earlier ? 'earlier' : each === later ? 'later' : undefined}
          onPointerMove={() => setPointedAt(each.from)}
          onClick={() => onJump(each.from)}
        >
          {each.count > 0 && <i style={{ height: `${(100 * each.count) / peak}%` }} />}
          {each === bar && (
            <span
              className="popover histogram-tip"
              data-side={index < Math.max(bars.length / 2, 20) ? 'right' : 'left'}
            >
              {text}
              {undatedCount > 0 && (
                <span className="muted">
                  {' '}
                  · not plotted: {countOf(undatedCount, 'record')} without a date
                </span>
              )}
            </span>
          )}
        </div>
      ))}
      {isEstimate && <span className="histogram-estimate muted">estimated</span>}
    </div>
  );
}
