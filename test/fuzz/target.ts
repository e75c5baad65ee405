import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Random } from '../simulation/random.ts';

/** One seed's run of one target. Its cases share whatever the target sets up. */
export interface Round {
  random: Random;
  /** Empty, and the only place where the product may write. */
  folder: string;
  /** Runs at the round's end, last in first out. */
  defer: (cleanUp: () => unknown) => void;
  /** Names the input that is about to be fed, for the report of a finding. */
  note: (input: unknown) => void;
}

/** Feeds one case, and says whether the product took it or refused it. Whatever it throws is a finding. */
export type Feed = () => boolean | Promise<boolean>;

export interface Target {
  name: string;
  casesInRound: number;
  open: (round: Round) => Promise<{ feed: Feed; finish?: () => Promise<void> }>;
}

export interface Tally {
  taken: number;
  refused: number;
}

export async function runRound(target: Target, seed: number, note: Round['note']): Promise<Tally> {
  const folder = mkdtempSync(join(tmpdir(), 'cordwood-fuzz-'));
  const cleanUps: (() => unknown)[] = [() => rmSync(folder, { recursive: true, force: true })];
  const tally = { taken: 0, refused: 0 };
  try {
    const defer = (cleanUp: () => unknown) => void cleanUps.unshift(cleanUp);
    const { feed, finish } = await target.open({ random: new Random(seed), folder, defer, note });
    for (let done = 0; done < target.casesInRound; done++) tally[(await feed()) ? 'taken' : 'refused']++;
    await finish?.();
    return tally;
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

export function replayCommand({ name }: Pick<Target, 'name'>, seed: number) {
  return `npm run fuzz -- --target ${name} --seed ${seed}`;
}
