import { expect, test } from 'vitest';
import { SEED } from '../support/property.ts';
import { replayCommand, runRound } from './target.ts';
import { TARGETS } from './targets/index.ts';

/** `calls` starts a server and many threads, which a busy machine makes slow. */
const PATIENT = { timeout: 300_000 };

test.each(TARGETS)(
  'a short round of $name gives only results and declared refusals',
  PATIENT,
  async (whole) => {
    // The whole round begins with the same cases.
    const target = { ...whole, casesInRound: Math.ceil(whole.casesInRound / 5) };
    const { taken } = await runRound(target, SEED, () => {}).catch((cause: unknown) => {
      throw new Error(`To see the input: ${replayCommand(target, SEED)}`, { cause });
    });

    // A target whose every case is turned away at the door tests nothing behind it.
    expect(taken).toBeGreaterThan(target.casesInRound / 20);
  },
);
