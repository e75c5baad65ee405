import type { Bar } from '../../shared/api/records/counts.ts';
import { countOf } from '../../shared/text.ts';
import { formatTime, type Zone, zoneName } from '../text/time.ts';

const DATE_LENGTH = 'YYYY-MM-DD '.length;

/** `12 records · 2026-01-05 10:41:20 to 10:41:25 UTC`, with no more digits than tell the ends apart. */
export function barText({ from, until, count }: Bar, zone: Zone): string {
  const records = countOf(count, 'record');
  if (until - from === 1n) return `${records} · ${formatTime(from, zone)} ${zoneName(zone)}`;
  let ends = [formatTime(from, zone), formatTime(until, zone)];
  for (const zeros of ['.000', ':00']) {
    if (!ends.every((end) => end.endsWith(zeros))) break;
    ends = ends.map((end) => end.slice(0, -zeros.length));
  }
  const [first = '', last = ''] = ends;
  const isSameDay = first.slice(0, DATE_LENGTH) === last.slice(0, DATE_LENGTH);
  return `${records} · ${first} to ${isSameDay ? last.slice(DATE_LENGTH) : last} ${zoneName(zone)}`;
}
