import { MAX_INT64 } from '../../../shared/seek-target.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import { Refusal } from '../../protocol/refusal.ts';

const MAX_INT32 = 2 ** 31 - 1;

export interface ValueRule {
  type: 'boolean' | 'string' | 'int' | 'long' | 'double' | 'list';
  /** Completes "it must be …". */
  expected: string;
  /** The value as Kafka would print it, or null if it breaks the rule. */
  normalize(text: string): string | null;
}

export interface ConfigDefinition {
  rule: ValueRule;
  defaultValue: string;
  /** Set where Cordwood accepts and stores the setting, so that clients work, but does not act on it. */
  ignored?: true;
}

/** Refuses a bad value with Kafka's code, naming the setting. */
export function normalizeValue(name: string, rule: ValueRule, text: string): string {
  const value = rule.normalize(text.trim());
  if (value !== null) return value;
  throw new Refusal(
    ErrorCode.INVALID_CONFIG,
    `Invalid value "${text}" for ${name}: it must be ${rule.expected}.`,
    name,
  );
}

export const boolean: ValueRule = {
  type: 'boolean',
  expected: 'true or false',
  normalize: (text) => (/^(true|false)$/i.test(text) ? text.toLowerCase() : null),
};

export const ratio: ValueRule = {
  type: 'double',
  expected: 'a number from 0 to 1',
  normalize(text) {
    if (!/^(\d+\.?\d*|\.\d+)(e-?\d+)?$/i.test(text) || Number(text) > 1) return null;
    return Number.isInteger(Number(text)) ? Number(text).toFixed(1) : String(Number(text));
  },
};

export function int(min: number, max = MAX_INT32): ValueRule {
  return wholeNumber('int', BigInt(min), BigInt(max), `a whole number from ${min} to ${max}`);
}

export function long(min?: number): ValueRule {
  if (min === undefined) return wholeNumber('long', -MAX_INT64 - 1n, MAX_INT64, 'a whole number');
  return wholeNumber('long', BigInt(min), MAX_INT64, `a whole number, at least ${min}`);
}

export function oneOf(...choices: string[]): ValueRule {
  return {
    type: 'string',
    expected: `one of ${choices.join(', ')}`,
    normalize: (text) => (choices.includes(text) ? text : null),
  };
}

export function listOf(item: RegExp, expected: string): ValueRule {
  return {
    type: 'list',
    expected,
    normalize(text) {
      const items = text === '' ? [] : text.split(',').map((part) => part.trim());
      return items.every((part) => item.test(part)) ? [...new Set(items)].join(',') : null;
    },
  };
}

function wholeNumber(type: 'int' | 'long', min: bigint, max: bigint, expected: string): ValueRule {
  return {
    type,
    expected,
    normalize(text) {
      if (!/^[+-]?\d{1,20}$/.test(text)) return null;
      const value = BigInt(text);
      return value >= min && value <= max ? String(value) : null;
    },
  };
}
