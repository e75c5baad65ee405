import { MAX_INT64 } from '../../shared/seek-target.ts';
import { countOf, formatBytes } from '../text/numbers.ts';

const DURATIONS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 };

/** What a long number comes to, such as `7 days`; null when the value speaks for itself. */
export function settingInWords(name: string, value: string): string | null {
  if (value === `${MAX_INT64}` || (value === '-1' && name.startsWith('retention.'))) return 'no limit';
  const amount = Number(value);
  if (name.endsWith('.bytes') && amount >= 1024) return formatBytes(amount);
  if (!name.endsWith('.ms')) return null;
  const duration = Object.entries(DURATIONS).find(([, length]) => amount >= length && amount % length === 0);
  return duration ? countOf(amount / duration[1], duration[0]) : null;
}

export interface ParsedSettings {
  settings: Map<string, string>;
  problem: string | null;
}

/** Reads a `key=value` a line, skipping blank lines and `#` comments. `reserved` keys have their own fields. */
export function parseSettings(text: string, reserved: readonly string[]): ParsedSettings {
  const settings = new Map<string, string>();
  for (const [index, line] of text.split('\n').entries()) {
    if (/^\s*(#|$)/.test(line)) continue;
    const [, key, value = ''] = /^\s*([^=\s]+)\s*=(.*)/.exec(line) ?? [];
    if (key === undefined) return { settings, problem: `Line ${index + 1} is not of the form key=value.` };
    if (reserved.includes(key)) return { settings, problem: `Set ${key} in its own field, above.` };
    if (settings.has(key)) return { settings, problem: `${key} is set twice.` };
    settings.set(key, value.trim());
  }
  return { settings, problem: null };
}
