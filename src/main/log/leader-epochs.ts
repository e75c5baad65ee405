import { join } from 'node:path';
import { type EpochEntry, formatEpochCheckpoint, parseEpochCheckpoint } from '../format/checkpoint.ts';
import { FormatError } from '../format/format-error.ts';
import { swapFile } from '../system/disk.ts';
import type { System } from '../system/system.ts';

export interface EpochEnd {
  epoch: number;
  /** Exclusive. */
  endOffset: bigint;
}

/** Where each leader's batches begin in this log: the `leader-epoch-checkpoint` file. */
export class LeaderEpochs {
  readonly path: string;
  /** Both columns ascend. Only epochs that wrote a batch are here. */
  private entries: EpochEntry[] = [];

  constructor(
    private readonly system: System,
    directory: string,
  ) {
    this.path = join(directory, 'leader-epoch-checkpoint');
  }

  /** The epoch of the log's last batch, or -1. */
  get latest(): number {
    return this.entries.at(-1)?.epoch ?? -1;
  }

  /** False when the file is missing or unreadable, so that only the batches can tell. */
  load(): boolean {
    try {
      this.entries = parseEpochCheckpoint(this.system.disk.readFile(this.path)?.toString() ?? '');
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      this.system.log('warning', `Ignoring ${this.path} and reading the log instead: ${error.message}.`);
    }
    return this.entries.length > 0;
  }

  save(): void {
    swapFile(this.system.disk, this.path, formatEpochCheckpoint(this.entries));
  }

  /** Notes a batch. True if it begins a new epoch. */
  observe(epoch: number, baseOffset: bigint): boolean {
    if (epoch <= this.latest) return false;
    this.entries.push({ epoch, startOffset: baseOffset });
    return true;
  }

  /** Forgets the epochs that begin at or after `offset`. */
  truncate(offset: bigint): void {
    this.entries = this.entries.filter(({ startOffset }) => startOffset < offset);
  }

  /** Forgets the epochs that ended before `offset - 1`. That one's stays, so that an emptied log still has a last. */
  trim(offset: bigint): boolean {
    const first = this.entries.findLastIndex(({ startOffset }) => startOffset < offset);
    return this.entries.splice(0, first).length > 0;
  }

  /** The epoch that wrote `offset`, or -1. */
  epochAt(offset: bigint): number {
    return this.entries.findLast(({ startOffset }) => startOffset <= offset)?.epoch ?? -1;
  }

  /** The latest epoch here that is not above `epoch`, and where its batches end. */
  endOf(epoch: number, logEndOffset: bigint): EpochEnd {
    return {
      epoch: this.entries.findLast((entry) => entry.epoch <= epoch)?.epoch ?? epoch,
      endOffset: this.entries.find((entry) => entry.epoch > epoch)?.startOffset ?? logEndOffset,
    };
  }
}
