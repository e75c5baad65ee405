/** Numbers of any length, compared by their digits. */
import { compareText } from '../../../shared/text.ts';

const NUMBER = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,15}))?$/i;

/** Its value is sign × 0.digits × 10^exponent. */
export interface Decimal {
  sign: number;
  /** With no zero at either end. */
  digits: string;
  exponent: number;
}

export function parseDecimal(text: string): Decimal | null {
  const [matched, sign, whole = '', fraction = '', exponent = '0'] = NUMBER.exec(text) ?? [];
  if (matched === undefined) return null;
  const all = whole + fraction;
  const first = all.search(/[1-9]/);
  if (first < 0) return { sign: 0, digits: '', exponent: 0 };
  let end = all.length;
  while (all[end - 1] === '0') end--;
  return {
    sign: sign === '-' ? -1 : 1,
    digits: all.slice(first, end),
    exponent: Number(exponent) + whole.length - first,
  };
}

/** Negative, zero or positive, as a sort wants it. */
export function compareDecimals(left: Decimal, right: Decimal): number {
  if (left.sign !== right.sign) return left.sign - right.sign;
  return left.sign * (left.exponent - right.exponent || compareText(left.digits, right.digits));
}
