/** One thing at two sizes. */
export type Pair<Value> = readonly [small: Value, large: Value];

export interface Row {
  title: string;
  sizes: string;
  milliseconds: Pair<number[]>;
}

export async function timed(action: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/**
 * Measures the two subjects in turn, so that a change in the machine's load falls on both. `measure` gives
 * milliseconds by the title of their row.
 */
export async function interleave<Subject>(
  { sizes, runs, subjects }: { sizes: string; runs: number; subjects: Pair<Subject> },
  measure: (subject: Subject, run: number) => Promise<Record<string, number>>,
): Promise<Row[]> {
  const rows = new Map<string, Row>();
  for (let run = 0; run < runs; run++) {
    for (const side of run % 2 === 0 ? ([0, 1] as const) : ([1, 0] as const)) {
      for (const [title, milliseconds] of Object.entries(await measure(subjects[side], run))) {
        const row = rows.get(title) ?? { title, sizes, milliseconds: [[], []] };
        row.milliseconds[side].push(milliseconds);
        rows.set(title, row);
      }
    }
  }
  return [...rows.values()];
}
