/** Far past any of our files. `JSON.parse` takes any depth, but `JSON.stringify` and messages between threads do not. */
const MAX_DEPTH = 64;

/** Empty for anything but a JSON object. What is nested too deeply becomes null. */
export function parseObject(text: string): Record<string, unknown> {
  try {
    // Some Windows editors add a byte order mark, which `trim` removes.
    return { ...(pruned(JSON.parse(text.trim()), MAX_DEPTH) as object) };
  } catch {
    return {};
  }
}

function pruned(value: unknown, depth: number): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (depth === 0) return null;
  if (Array.isArray(value)) return value.map((item) => pruned(item, depth - 1));
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, pruned(member, depth - 1)]));
}
