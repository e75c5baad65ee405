import type { GroupDetail } from '../../../shared/api/groups.ts';
import type { Cancel, Clock } from '../../system/clock.ts';

const WINDOW_MS = 5 * 60_000;
const MIN_INTERVAL_MS = 1000;
/** With many groups, samples come further apart, so that they take a bounded share of the thread. */
const MAX_SHARE_OF_TIME = 0.01;

type Points = GroupDetail['lagHistory'];

/** Each group's total lag over the last minutes. Lag changes only with activity, so an idle cluster samples nothing. */
export class LagHistory {
  private byGroup = new Map<string, Points>();
  private intervalMs = MIN_INTERVAL_MS;
  private cancel: Cancel | null = null;

  constructor(
    private readonly clock: Clock,
    /** `isComplete` is false while a coordinator is away, whose groups then keep their history. */
    private readonly measure: () => { lags: Map<string, bigint>; isComplete: boolean },
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener('abort', () => this.cancel?.(), { once: true });
  }

  noteActivity(): void {
    if (!this.signal.aborted) this.cancel ??= this.clock.after(this.intervalMs, () => this.sample());
  }

  /** It ends with the lag of this moment. */
  of(groupId: string, lag: bigint): Points {
    const nowMs = this.clock.nowMs();
    const points = recent(this.byGroup.get(groupId) ?? [], nowMs);
    const startMs = nowMs - WINDOW_MS;
    return [
      ...points.map((point) => ({ ...point, timeMs: Math.max(point.timeMs, startMs) })),
      { timeMs: nowMs, lag },
    ];
  }

  private sample(): void {
    this.cancel = null;
    const timeMs = this.clock.nowMs();
    const { lags, isComplete } = this.measure();
    const before = this.byGroup;
    if (isComplete) this.byGroup = new Map();
    for (const [groupId, lag] of lags) {
      const points = before.get(groupId) ?? [];
      this.byGroup.set(
        groupId,
        points.at(-1)?.lag === lag ? points : [...recent(points, timeMs), { timeMs, lag }],
      );
    }
    const costMs = Math.min(this.clock.nowMs() - timeMs, MIN_INTERVAL_MS);
    this.intervalMs = Math.max(MIN_INTERVAL_MS, costMs / MAX_SHARE_OF_TIME);
  }
}

/** The last point before the window still holds at its start. */
function recent(points: Points, nowMs: number): Points {
  return points.slice(
    Math.max(
      0,
      points.findLastIndex(({ timeMs }) => timeMs <= nowMs - WINDOW_MS),
    ),
  );
}
