/** The `/name/value` pairs that end a route. */
import { MAX_INT64 } from '../../shared/offsets.ts';

export type Pairs = Record<string, string | number | bigint | undefined>;
export type PairValues = Map<string | undefined, string | undefined>;

export function pairsPath(pairs: Pairs): string {
  return Object.entries(pairs)
    .map(([name, value]) => (value === undefined ? '' : `/${name}/${encodePart(`${value}`)}`))
    .join('');
}

export function readPairs(parts: (string | undefined)[]): PairValues {
  const values: PairValues = new Map();
  for (let part = 0; part < parts.length; part += 2) values.set(parts[part], parts[part + 1]);
  return values;
}

/** Half a surrogate pair, which a paste may bring, has no encoding. */
function encodePart(text: string): string {
  return encodeURIComponent(text.replace(/\p{Surrogate}/gu, '\uFFFD'));
}

export function decodePart(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

export function readInt64(text = ''): bigint | undefined {
  return /^\d{1,19}$/.test(text) && BigInt(text) <= MAX_INT64 ? BigInt(text) : undefined;
}

export function readCount(text = ''): number | undefined {
  return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}
