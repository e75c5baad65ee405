/** Empty for anything but a JSON object. */
export function parseObject(text: string): Record<string, unknown> {
  try {
    // Some Windows editors add a byte order mark, which `trim` removes.
    return { ...(JSON.parse(text.trim()) as object) };
  } catch {
    return {};
  }
}
