import type { Cancel, Clock } from '../system/clock.ts';

const MIN_INTERVAL_MS = 250;
const PLOT_INTERVAL_MS = 1000;

type Change = 'metadata' | 'data';

/** Turns any rate of changes into at most four notices a second, and into none while idle. */
export class ChangeNotifier {
  private pending: Change | null = null;
  private cancelQuiet: Cancel | null = null;
  private cancelPlot: Cancel | null = null;
  private stopped = false;

  constructor(
    private readonly clock: Clock,
    private readonly listener: (change: Change) => void,
    /** Whether a traffic plot still has something to scroll. */
    private readonly isMoving: () => boolean,
  ) {}

  note(change: Change): void {
    if (this.pending !== 'metadata') this.pending = change;
    if (!this.cancelQuiet && !this.stopped) this.cancelQuiet = this.clock.after(0, () => this.emit());
  }

  stop(): void {
    this.stopped = true;
    this.cancelQuiet?.();
    this.cancelPlot?.();
  }

  private emit(): void {
    const change = this.pending;
    this.pending = this.cancelQuiet = null;
    if (!change) return;
    this.listener(change);
    this.cancelQuiet = this.clock.after(MIN_INTERVAL_MS, () => this.emit());
    this.cancelPlot?.();
    if (this.isMoving()) this.cancelPlot = this.clock.after(PLOT_INTERVAL_MS, () => this.note('data'));
  }
}
