import type { GroupDetail } from '../../shared/api/groups.ts';

type History = GroupDetail['lagHistory'];

/** The history's own length, and the shorter spans that show a young one in more detail. */
const SPANS_MS = [60_000, 120_000, 300_000];

export interface LagSteps {
  spanMs: number;
  peak: bigint;
  /** The corners of a line that holds each lag until the next. Both run from 0 to 1; `y` is 1 at the peak. */
  corners: { x: number; y: number }[];
}

export function lagSteps(history: History, nowMs: number): LagSteps {
  const ageMs = nowMs - (history[0]?.timeMs ?? nowMs);
  const spanMs = SPANS_MS.find((span) => span >= ageMs) ?? Math.max(...SPANS_MS);
  const xOf = (timeMs: number): number => Math.min(1, Math.max(0, 1 - (nowMs - timeMs) / spanMs));
  const steps = history
    .map(({ timeMs, lag }, index) => ({
      lag,
      from: xOf(timeMs),
      until: xOf(history[index + 1]?.timeMs ?? nowMs),
    }))
    .filter(({ until }) => until > 0);
  const peak = steps.reduce((most, { lag }) => (lag > most ? lag : most), 0n);
  const corners = steps.flatMap(({ lag, from, until }) => {
    const y = Number(lag) / Math.max(1, Number(peak));
    return [
      { x: from, y },
      { x: until, y },
    ];
  });
  return { spanMs, peak, corners };
}
