/** Index entries `[first, end)`, drawn as one cell. */
export interface ProbeCell {
  first: number;
  end: number;
  state: 'chosen' | 'probed' | undefined;
  /** Which comparison first came here, from 1; 0 when none did. */
  turn: number;
}

/** An index as at most `maxCells` cells, marked with where a bisection looked and where it ended. */
export function probeCells(
  entryCount: number,
  maxCells: number,
  probes: readonly number[],
  found = -1,
): ProbeCell[] {
  const count = Math.min(entryCount, maxCells);
  return Array.from({ length: count }, (_, cell) => {
    const first = Math.floor((cell * entryCount) / count);
    const end = Math.floor(((cell + 1) * entryCount) / count);
    const holds = (slot: number): boolean => slot >= first && slot < end;
    const turn = probes.findIndex(holds) + 1;
    if (holds(found)) return { first, end, turn, state: 'chosen' };
    return { first, end, turn, state: turn > 0 ? 'probed' : undefined };
  });
}
