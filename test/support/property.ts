import fc from 'fast-check';

/** Fixed, so that CI is repeatable. Set CORDWOOD_SEED to explore, or to replay a failure. */
export const SEED = Number(process.env.CORDWOOD_SEED ?? 20_26);

export async function checkProperty<Values>(
  property: fc.IRawProperty<Values>,
  numRuns: number,
): Promise<void> {
  console.info(`Seed ${SEED}, ${numRuns} runs`);
  await fc.assert(property, { seed: SEED, numRuns });
}
