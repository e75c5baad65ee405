const grouped = new Intl.NumberFormat('en-US');
const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'] as const;

/** For amounts. Offsets and positions are printed bare, so that they can be pasted. */
export function formatCount(value: number | bigint): string {
  return grouped.format(value);
}

export function formatBytes(bytes: number): string {
  let power = 0;
  // 1023.6 KiB would otherwise round to "1024 KiB".
  while (power < BYTE_UNITS.length - 1 && bytes / 1024 ** power >= 1023.5) power++;
  const amount = bytes / 1024 ** power;
  return `${Number(amount.toFixed(amount < 100 ? 1 : 0))} ${BYTE_UNITS[power]}`;
}

/** Both ends are inclusive. */
export function formatSpan(first: number | bigint, last: number | bigint): string {
  return first === last ? `${first}` : `${first}–${last}`;
}

export function formatHex(value: number, digits: number): string {
  return value.toString(16).padStart(digits, '0');
}

export function clamp(value: number, lowest: number, highest: number): number {
  return Math.max(lowest, Math.min(highest, value));
}

/** Stands for a figure that a remote cluster does not tell. */
const UNTOLD = '–';

export function orUntold<Value>(value: Value | null, format: (value: Value) => string = String): string {
  return value === null ? UNTOLD : format(value);
}

/** Null unless every part is known: a part of a total would pass for the whole. */
export function sumIfTold(values: readonly (number | null)[]): number | null {
  return values.every((value) => value !== null) ? sum(values) : null;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
