/**
 * A broker normally only appends. A log or a segment gets a new generation whenever bytes that a reader may
 * have been told of are truncated, deleted or compacted. No number is used twice, so a reopened log has a new one.
 */
let latest = 0;

/** Of files that no running broker vouches for. */
export const NO_GENERATION = 0;

export function nextGeneration(): number {
  return ++latest;
}
