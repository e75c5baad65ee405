import { expect, test } from 'vitest';
import { SEED } from '../support/property.ts';
import { replayCommand, runRound } from './target.ts';
import { TARGETS } from './targets/index.ts';

test.each(TARGETS)('a round of $name gives only results and declared refusals', async (target) => {
  const { taken } = await runRound(target, SEED, () => {}).catch((cause: unknown) => {
    throw new Error(`To see the input: ${replayCommand(target, SEED)}`, { cause });
  });

  // A target whose every case is turned away at the door tests nothing behind it.
  expect(taken).toBeGreaterThan(target.casesInRound / 20);
});
