/** What may stand between `{{` and `}}`. Each reads its arguments once, and gives a text for every record. */
import { randomBytes, randomUUID } from 'node:crypto';
import { scaledText } from '../decode/numbers.ts';

export interface Turn {
  /** From 0. */
  index: number;
  nowMs: number;
  /** This record's key as text; empty while the key itself is made. */
  key: string;
}

export type Fill = (turn: Turn) => string;

interface Placeholder {
  example: string;
  /** Null if the arguments are not of its kind. */
  read(given: string): Fill | null;
}

const NUMBER = /^(-?\d{1,30})(?:\.(\d{1,30}))?$/;
/** Up to here, `Math.random` has bits enough to be even. */
const SMALL_SPAN = 2n ** 40n;

const TIMES = new Map<string, Fill>([
  ['', ({ nowMs }) => new Date(nowMs).toISOString()],
  ['ms', ({ nowMs }) => String(nowMs)],
  ['s', ({ nowMs }) => String(Math.floor(nowMs / 1000))],
]);

export const PLACEHOLDERS = new Map<string, Placeholder>([
  ['sequence', { example: '{{sequence}}, or {{sequence 1000}} to start there', read: sequence }],
  ['uuid', { example: '{{uuid}}', read: (given) => (given ? null : () => randomUUID()) }],
  [
    'integer',
    {
      example: '{{integer 1 100}}, with whole numbers and the lower first',
      read: (given) => (given.includes('.') ? null : range(given)),
    },
  ],
  ['decimal', { example: '{{decimal 0.50 99.99}}, with the lower number first', read: range }],
  ['pick', { example: '{{pick placed|paid|shipped}}', read: pick }],
  ['time', { example: '{{time}}, {{time ms}} or {{time s}}', read: (given) => TIMES.get(given) ?? null }],
  ['key', { example: '{{key}}', read: (given) => (given ? null : ({ key }) => key) }],
]);

function sequence(given: string): Fill | null {
  if (!/^(-?\d{1,30})?$/.test(given)) return null;
  const first = BigInt(given || 1);
  return ({ index }) => String(first + BigInt(index));
}

function pick(given: string): Fill | null {
  const choices = given.split('|').map((choice) => choice.trim());
  return given ? () => choices[Math.floor(Math.random() * choices.length)] ?? '' : null;
}

/** Both ends are included, and the one with more decimal places says how many there are. */
function range(given: string): Fill | null {
  const ends = given.split(/\s+/).map((end) => NUMBER.exec(end));
  const places = Math.max(ends[0]?.[2]?.length ?? 0, ends[1]?.[2]?.length ?? 0);
  const [low = null, high = null] = ends.map(
    (end) => end && BigInt(end[1] + (end[2] ?? '').padEnd(places, '0')),
  );
  if (ends.length !== 2 || low === null || high === null || low > high) return null;
  return () => scaledText(low + randomBelow(high - low + 1n), places);
}

function randomBelow(span: bigint): bigint {
  if (span <= SMALL_SPAN) return BigInt(Math.floor(Math.random() * Number(span)));
  return BigInt(`0x${randomBytes(32).toString('hex')}`) % span;
}
