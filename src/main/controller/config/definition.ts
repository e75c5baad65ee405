import type { ConfigSource } from '../../../shared/api/configs.ts';
import { MAX_INT64 } from '../../../shared/offsets.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import { Refusal } from '../../protocol/refusal.ts';

const MAX_INT32 = 2 ** 31 - 1;
/** What a protocol string holds. */
const MAX_VALUE_LENGTH = 32_767;
const MAX_QUOTED_LENGTH = 100;

/** The settings that a topic, broker or group was given, as opposed to those it inherits. */
export type Overrides = Readonly<Record<string, string>>;

/** One setting's value at one level. */
export interface ConfigValue {
  name: string;
  value: string;
  source: ConfigSource;
}

export interface ValueRule {
  type: 'boolean' | 'string' | 'int' | 'long' | 'double' | 'list';
  /** Completes "it must be …". */
  expected: string;
  /** The value as Kafka would print it, or null if it breaks the rule. */
  normalize(text: string): string | null;
  /** Every sensible value, where they are few. */
  choices?: readonly string[];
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
  if (value !== null && value.length <= MAX_VALUE_LENGTH) return value;
  const quoted = text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text;
  const expected = value === null ? rule.expected : `at most ${MAX_VALUE_LENGTH} characters`;
  throw invalidConfig(name, `Invalid value "${quoted}" for ${name}: it must be ${expected}.`);
}

export function invalidConfig(name: string, message: string): Refusal {
  return new Refusal(ErrorCode.INVALID_CONFIG, message, name);
}

/** Checks each of a topic's or group's own settings by itself. */
export function normalizeEach(
  given: Iterable<{ name: string; value: string | null }>,
  definitions: ReadonlyMap<string, ConfigDefinition>,
  kind: 'topic' | 'group',
): Overrides {
  return Object.fromEntries(
    Array.from(given, ({ name, value }) => {
      const definition = definitions.get(name);
      if (!definition) throw invalidConfig(name, `Unknown ${kind} config name: ${name}`);
      if (value === null) throw invalidConfig(name, `${name} cannot be null.`);
      return [name, normalizeValue(name, definition.rule, value)];
    }),
  );
}

export function listItems(list: string): string[] {
  return list === '' ? [] : list.split(',').map((item) => item.trim());
}

export const boolean: ValueRule = {
  type: 'boolean',
  expected: 'true or false',
  choices: ['true', 'false'],
  normalize: (text) => (/^(true|false)$/i.test(text) ? text.toLowerCase() : null),
};

export const ratio = decimal(1, 'a number from 0 to 1');

export function decimal(max: number, expected: string): ValueRule {
  return {
    type: 'double',
    expected,
    normalize(text) {
      if (!/^\+?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text) || Number(text) > max) return null;
      return Number.isInteger(Number(text)) ? Number(text).toFixed(1) : String(Number(text));
    },
  };
}

/** A rule with a further condition on its normalized value. */
export function narrowed(rule: ValueRule, expected: string, holds: (value: string) => boolean): ValueRule {
  return {
    ...rule,
    expected,
    normalize(text) {
      const value = rule.normalize(text);
      return value !== null && holds(value) ? value : null;
    },
  };
}

export function matching(pattern: RegExp, expected: string): ValueRule {
  return { type: 'string', expected, normalize: (text) => (pattern.test(text) ? text : null) };
}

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
    choices,
    normalize: (text) => (choices.includes(text) ? text : null),
  };
}

export function listOf(item: RegExp, expected: string): ValueRule {
  return {
    type: 'list',
    expected,
    normalize(text) {
      const items = listItems(text);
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
