/** Counts since the epoch as ISO 8601 text, and back. `places` is the unit: 3 for milliseconds, 9 for nanoseconds. */
import { DecodeError, shortened } from './decode-error.ts';
import { parseScaled } from './numbers.ts';

const [FIRST_SECOND, LAST_SECOND] = [-62_135_596_800n, 253_402_300_799n];
const INSTANT = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(\.\d+)?(Z|[+-]\d\d:\d\d)?$/i;

/** Without a zone. Null outside the years 1 to 9999. */
export function dateTimeText(count: bigint, places: number): string | null {
  const unit = 10n ** BigInt(places);
  const fraction = ((count % unit) + unit) % unit;
  const seconds = (count - fraction) / unit;
  if (seconds < FIRST_SECOND || seconds > LAST_SECOND) return null;
  const whole = new Date(Number(seconds) * 1000).toISOString().slice(0, 19);
  return places ? `${whole}.${String(fraction).padStart(places, '0')}` : whole;
}

/** A text without a zone is UTC. `example` shows the form to one whose `typed` text lacks it. */
export function parseDateTime(text: string, places: number, example: string, typed = text): bigint {
  const [, date = '', time, fraction = '', zone = 'Z'] = INSTANT.exec(text) ?? [];
  const milliseconds = Date.parse(`${date}T${time}${zone.toUpperCase()}`);
  if (Number.isNaN(milliseconds) || !isCalendarDate(date)) {
    throw new DecodeError(`"${shortened(typed)}" is not a date or time like ${example}.`);
  }
  return BigInt(milliseconds / 1000) * 10n ** BigInt(places) + parseScaled(`0${fraction}`, places);
}

/** Date.parse takes 30 February for a day in March. */
export function isCalendarDate(date: string): boolean {
  return new Date(date).toJSON()?.startsWith(date) ?? false;
}
