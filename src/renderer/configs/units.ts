/** Settings are bare numbers in Kafka. People think in days and gibibytes. */
import { MAX_INT64 } from '../../shared/offsets.ts';
import { countOf } from '../../shared/text.ts';
import { formatBytes } from '../text/numbers.ts';

const DURATIONS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 };
const NAMED_UNITS_MS: Record<string, number> = { ms: 1, seconds: 1000, minutes: 60_000, hours: 3_600_000 };

const TIME_UNITS: [RegExp, number][] = [
  [/^(ms|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, DURATIONS.second],
  [/^(m|mins?|minutes?)$/, DURATIONS.minute],
  [/^(h|hours?)$/, DURATIONS.hour],
  [/^(d|days?)$/, DURATIONS.day],
  [/^(w|weeks?)$/, 7 * DURATIONS.day],
];
const SIZE_UNITS: [RegExp, number][] = [
  [/^(b|bytes?)$/, 1],
  ...['k', 'm', 'g', 't'].flatMap((prefix, index): [RegExp, number][] => [
    [new RegExp(`^${prefix}ib$`), 1024 ** (index + 1)],
    [new RegExp(`^${prefix}b$`), 1000 ** (index + 1)],
  ]),
];

function lastWord(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

function isSize(name: string): boolean {
  return name.endsWith('.bytes') || name.endsWith('.buffer.size');
}

/** What a long number comes to, such as `7 days`; null when the value speaks for itself. */
export function settingInWords(name: string, value: string | null): string | null {
  if (value === `${MAX_INT64}` || (value === '-1' && /^(log\.)?retention\./.test(name))) return 'no limit';
  const amount = Number(value);
  if (isSize(name)) return amount >= 1024 ? formatBytes(amount) : null;
  const milliseconds = amount * (NAMED_UNITS_MS[lastWord(name)] ?? NaN);
  const duration = Object.entries(DURATIONS).find(
    ([, length]) => milliseconds >= length && milliseconds % length === 0,
  );
  return duration ? countOf(milliseconds / duration[1], duration[0]) : null;
}

/** How a value with a unit may be typed for this setting, if it has one. */
export function unitExample(name: string): string | null {
  if (isSize(name)) return '64 MiB';
  return lastWord(name) === 'ms' ? '2 hours' : null;
}

/** Turns `7 days` or `1.5 GiB` into the setting's number. Any other text is left for the cluster to judge. */
export function withoutUnit(name: string, text: string): string {
  const [, whole, fraction = '', word = ''] =
    /^(\d{1,19})(?:\.(\d{1,9}))?\s*([a-z]+)$/.exec(text.trim().toLowerCase()) ?? [];
  const units = isSize(name) ? SIZE_UNITS : lastWord(name) === 'ms' ? TIME_UNITS : [];
  const unit = units.find(([pattern]) => pattern.test(word))?.[1];
  if (unit === undefined) return text.trim();
  return String((BigInt(whole + fraction) * BigInt(unit)) / 10n ** BigInt(fraction.length));
}
