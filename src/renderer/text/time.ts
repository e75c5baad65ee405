export type Zone = 'utc' | 'local';

const END_OF_YEAR_9999 = 253_402_214_400_000n;

/** `2023-11-14 22:54:50.000`. A timestamp that is no date (producers may send any) stays a number. */
export function formatTime(timestamp: bigint, zone: Zone): string {
  if (timestamp === -1n) return 'none';
  if (timestamp < 0n || timestamp > END_OF_YEAR_9999) return `${timestamp} ms`;
  const milliseconds = Number(timestamp);
  const behindUtc = zone === 'utc' ? 0 : new Date(milliseconds).getTimezoneOffset() * 60_000;
  return new Date(milliseconds - behindUtc).toISOString().slice(0, -1).replace('T', ' ');
}

/** `22:54:50.000`, where there is no room for the date. */
export function formatTimeOfDay(timestamp: bigint, zone: Zone): string {
  return formatTime(timestamp, zone).replace(/^\d{4}-\d\d-\d\d /, '');
}

/** With the zone's name, unless it is no date. */
export function formatZonedTime(timestamp: bigint, zone: Zone): string {
  const time = formatTime(timestamp, zone);
  return time.includes(':') ? `${time} ${zoneName(zone)}` : time;
}

export function zoneName(zone: Zone): string {
  return zone === 'utc' ? 'UTC' : 'local time';
}

/** In one unit: `16 s`, `3 min`, `2 h`, `7 days`. */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} days`;
}
