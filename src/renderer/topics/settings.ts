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
