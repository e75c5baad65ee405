import { isCalendarDate } from '../decode/times.ts';

const INSTANT =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(?:[.,](\d{1,9})\d*)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** Nanoseconds since 1970 of an ISO 8601 date or time, which is in UTC unless it names a zone. Null for other text. */
export function instantOf(text: string): bigint | null {
  const [, date, time = '00:00', fraction = '', zone = 'Z'] = INSTANT.exec(text) ?? [];
  if (!date) return null;
  const offset = /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}` : 'Z';
  const milliseconds = Date.parse(`${date}T${time}${offset}`);
  return Number.isNaN(milliseconds) || !isCalendarDate(date)
    ? null
    : BigInt(milliseconds) * 1_000_000n + BigInt(fraction.padEnd(9, '0'));
}
