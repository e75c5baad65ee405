import { dirname } from 'node:path';
import { type EpochEntry, parseEpochCheckpoint } from '../../format/checkpoint.ts';
import { bisect } from '../../log/bisect.ts';
import { hasStoppedCleanly } from '../folder-view.ts';
import type { FoundFile } from '../folders/listing.ts';
import { parseTextIfSound } from '../whole-file.ts';
import type { LookAhead } from './neighbours.ts';

export interface EpochVerdict {
  problem: string;
  /** What it must have been, if two witnesses agree. */
  epoch: number | null;
}

const NO_EPOCH = -1;

/** No checksum covers a batch's leader epoch. Its neighbours and `leader-epoch-checkpoint` are the witnesses. */
export class EpochJudge {
  private previous = NO_EPOCH;
  private readonly listed: readonly EpochEntry[];
  /** Unless the broker had stopped cleanly, the checkpoint may be older than the log. */
  private readonly isListComplete: boolean;

  /** `files` are those of the partition's folder. */
  constructor(files: readonly FoundFile[]) {
    const entries = parseTextIfSound(files, 'leader-epoch-checkpoint', parseEpochCheckpoint) ?? [];
    this.listed = areEpochsInOrder(entries) ? entries : [];
    this.isListComplete = files[0] !== undefined && hasStoppedCleanly(dirname(files[0].path));
  }

  /** Null if all is well. */
  judge(epoch: number, offset: bigint, ahead: LookAhead): EpochVerdict | null {
    const { previous } = this;
    if (epoch === previous || epoch === NO_EPOCH) return null;
    const place = bisect(this.listed.length, (at) => (this.listed[at]?.startOffset ?? 0n) <= offset);
    const listed = this.listed[place]?.epoch ?? null;
    const next = ahead(1)?.partitionLeaderEpoch ?? null;

    let witness: string | null = null;
    if (epoch < NO_EPOCH) witness = 'no epoch is negative';
    else if (epoch < previous) witness = `an earlier batch has ${previous}`;
    else if (epoch !== listed && epoch !== next) {
      const isListBinding = this.isListComplete || place < this.listed.length - 1;
      // If the epoch comes back after the next batch, it is that batch which is wrong.
      const isSpike =
        next !== null &&
        next >= Math.max(previous, 0) &&
        next < epoch &&
        ahead(2)?.partitionLeaderEpoch !== epoch;
      if (isSpike) witness = `the next batch has ${next}`;
      else if (listed !== null && (isListBinding || epoch < listed)) {
        witness = `leader-epoch-checkpoint gives ${listed}`;
      }
    }
    // A run of lower epochs is a log that was moved between clusters, and is reported once.
    const isBelieved = witness === null || (epoch === next && epoch >= 0);
    if (isBelieved) this.previous = epoch;
    if (witness === null) return null;

    const agreed = previous === next ? next : listed === previous || listed === next ? listed : null;
    return {
      problem: `the batch at offset ${offset} has leader epoch ${epoch}, but ${witness}`,
      epoch: isBelieved || agreed === epoch ? null : agreed,
    };
  }
}

export function areEpochsInOrder(entries: readonly EpochEntry[]): boolean {
  return entries.every(({ epoch, startOffset }, at) => {
    const before = entries[at - 1];
    return epoch < 2 ** 31 && (!before || (before.epoch <= epoch && before.startOffset <= startOffset));
  });
}
