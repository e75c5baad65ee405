/** Readings over time, and whether they level off. */
import { median } from '../measure.ts';
import type { Soak } from './soak.ts';

export const PERIODS = 9;
/** Caches, timelines and all that expires take the first minutes to fill. */
const SHORTEST_JUDGED_MS = 20 * 60_000;

/** By how much the last third's median may exceed the middle third's. Null for what is meant to grow. */
const ALLOWED_RISE = {
  'Resident, MiB': 30,
  'Live heap, MiB': 3,
  Descriptors: 15,
  Threads: 1,
  'Disk, cleaned, MiB': 1.5,
  'Disk, kept, MiB': null,
  'Page heap, MiB': 1.5,
  'DOM nodes': 100,
} as const;

type Gauge = keyof typeof ALLOWED_RISE;
const GAUGES = Object.keys(ALLOWED_RISE) as Gauge[];

export class Readings {
  private readonly all: { gauge: Gauge; period: number; value: number }[] = [];

  constructor(private readonly soak: Soak) {}

  add(gauge: Gauge, value: number): void {
    this.all.push({ gauge, period: Math.floor((PERIODS * this.soak.elapsedMs) / this.soak.lengthMs), value });
  }

  static heading(): string {
    const cells = ['Until minute', ...GAUGES];
    return [cells, cells.map((cell) => '-'.repeat(cell.length))]
      .map((row) => `| ${row.join(' | ')} |`)
      .join('\n');
  }

  /** A period's medians, in Markdown. */
  row(period: number): string {
    const minute = ((period + 1) * this.soak.lengthMs) / PERIODS / 60_000;
    const cells = GAUGES.map((gauge) =>
      (this.median(gauge, period, period + 1)?.toFixed(gauge.endsWith('MiB') ? 1 : 0) ?? '').padEnd(
        gauge.length,
      ),
    );
    return `| ${[minute.toFixed(1).padEnd('Until minute'.length), ...cells].join(' | ')} |`;
  }

  judge(): string {
    if (this.soak.lengthMs < SHORTEST_JUDGED_MS) {
      return 'The run was too short to judge whether these level off.';
    }
    const third = PERIODS / 3;
    const rises = GAUGES.flatMap((gauge) => {
      const allowed = ALLOWED_RISE[gauge];
      if (allowed === null) return [];
      const rise =
        (this.median(gauge, 2 * third, PERIODS) ?? NaN) - (this.median(gauge, third, 2 * third) ?? NaN);
      const text = `${gauge}: ${rise.toFixed(1)} (at most ${allowed})`;
      // A gauge without readings fails too.
      if (!(rise <= allowed)) this.soak.report('A figure does not level off', text);
      return [text];
    });
    return `From the middle third to the last, the medians rose by these. ${rises.join('; ')}.`;
  }

  /** Of the periods in [from, until). */
  private median(gauge: Gauge, from: number, until: number): number | undefined {
    const values = this.all
      .filter((reading) => reading.gauge === gauge && reading.period >= from && reading.period < until)
      .map(({ value }) => value);
    return values.length > 0 ? median(values) : undefined;
  }
}
