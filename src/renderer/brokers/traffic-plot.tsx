import type { ReactNode } from 'react';
import { countOf } from '../../shared/text.ts';

/** `peak` is the rate at the top of the plot. */
export function TrafficPlot({ rates, peak }: { rates: number[]; peak: number }): ReactNode {
  const points = rates.map((rate, second) => `${second},${1 - rate / Math.max(1, peak)}`).join(' ');
  const lastSecond = Math.max(1, rates.length - 1);
  const traffic = `Records produced in the last minute: at most ${countOf(Math.max(0, ...rates), 'record')} a second`;
  return (
    <svg className="traffic" role="img" viewBox={`0 0 ${lastSecond} 1`} preserveAspectRatio="none">
      <title>{traffic}</title>
      <polygon points={`0,1 ${points} ${lastSecond},1`} />
      <polyline points={points} />
    </svg>
  );
}
