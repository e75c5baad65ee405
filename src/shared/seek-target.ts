import { CordwoodError } from './errors.ts';
import { MAX_INT64 } from './offsets.ts';

const DATE_TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?\s*(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** Reads an offset as people type or paste it: `2490`, `2,490`, `2_490`. */
export function parseOffset(text: string): bigint {
  const value = parseWholeNumber(text);
  if (value !== null) return value;
  throw new CordwoodError('invalid', `"${text}" is not an offset. Use a whole number from 0.`, 'offset');
}

/** Reads milliseconds since 1970 or an ISO 8601 time. One that names no zone is taken in `zone`. */
export function parseTime(text: string, zone: 'utc' | 'local'): bigint {
  const value = parseWholeNumber(text) ?? parseDateTime(text.trim(), zone);
  if (value !== null && value >= 0n) return value;
  throw new CordwoodError(
    'invalid',
    `"${text}" is not a time. Use milliseconds since 1970, or a date such as 2023-11-14T22:54:50Z.`,
    'time',
  );
}

/** Reads a byte position: a number, one in hex, or an error message of Kafka's, which may name the segment too. */
export function parsePosition(text: string): { position: number; segment: bigint | null } {
  const [, quoted = text] = /\b(?:position|byte offset|byte)[ :=]+(\d+)/i.exec(text) ?? [];
  const value = /^0x[\da-f]{1,12}$/i.test(text.trim()) ? BigInt(text.trim()) : parseWholeNumber(quoted);
  const [, name] = /\b(\d{20})\.log\b/.exec(text) ?? [];
  if (value !== null && value < 10n ** 15n) {
    return { position: Number(value), segment: name === undefined ? null : parseWholeNumber(name) };
  }
  throw new CordwoodError(
    'invalid',
    `"${text}" is not a position. Use a number of bytes from 0, or paste Kafka's message that gives one.`,
    'position',
  );
}

function parseWholeNumber(text: string): bigint | null {
  const trimmed = text.trim();
  if (!/^(\d{1,20}|\d{1,3}([,_ ]\d{3}){1,6})$/.test(trimmed)) return null;
  const value = BigInt(trimmed.replace(/\D/g, ''));
  return value <= MAX_INT64 ? value : null;
}

function parseDateTime(text: string, zone: 'utc' | 'local'): bigint | null {
  const match = DATE_TIME.exec(text);
  if (!match) return null;
  const [, date = '', hour = '0', minute = '00', second = '00', fraction = '', named] = match;
  // Date.parse turns 30 February into 2 March.
  if (new Date(`${date}T00:00Z`).getUTCDate() !== Number(date.slice(8))) return null;
  const time = `${hour.padStart(2, '0')}:${minute}:${second}.${fraction.padEnd(3, '0').slice(0, 3)}`;
  const milliseconds = Date.parse(`${date}T${time}${zoneSuffix(named, zone)}`);
  return Number.isNaN(milliseconds) ? null : BigInt(milliseconds);
}

function zoneSuffix(named: string | undefined, zone: 'utc' | 'local'): string {
  if (named === undefined) return zone === 'utc' ? 'Z' : '';
  if (/^[zu]/i.test(named)) return 'Z';
  return `${named.slice(0, 3)}:${named.length > 3 ? named.slice(-2) : '00'}`;
}
