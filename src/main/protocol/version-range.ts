/** Both ends are inclusive. An empty range starts at Infinity. */
export interface VersionRange {
  readonly min: number;
  readonly max: number;
}

/** Reads the notation of Kafka's message definitions: `3`, `3-7`, `3+` or `none`. */
export function parseVersionRange(text: string): VersionRange {
  if (text === 'none') return { min: Infinity, max: -Infinity };
  const match = /^(\d+)(?:(\+)|-(\d+))?$/.exec(text);
  if (!match) throw new RangeError(`"${text}" is not a range of versions`);
  const [, min, open, max] = match;
  return { min: Number(min), max: open ? Infinity : Number(max ?? min) };
}

export function includesVersion(range: string, version: number): boolean {
  const { min, max } = parseVersionRange(range);
  return min <= version && version <= max;
}
