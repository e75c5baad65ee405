import type { AbortedTransaction } from '../../../shared/api/files.ts';
import type { Batch } from '../../format/record-batch.ts';
import { whenAllSettled } from '../../system/disk.ts';
import type { System } from '../../system/system.ts';
import type { Draft } from '../chores.ts';
import type { PartitionLog } from '../partition-log.ts';
import { Segment } from '../segment.ts';
import { CLEANED } from '../segment-files.ts';
import type { Pacer } from './pacer.ts';

const WRITE_BYTES = 256 * 1024;

/** What is left of some neighbouring segments, on its way to taking their place. */
export class CleanedSegment implements Draft {
  private readonly segment: Segment;
  private readonly paths: string[];
  private unwritten: Buffer[] = [];
  private writtenBytes = 0;

  constructor(
    private readonly system: System,
    private readonly log: PartitionLog,
    baseOffset: bigint,
  ) {
    const extent = { baseOffset, sizeBytes: 0, indexEntries: 0, timeIndexEntries: 0, abortedTransactions: 0 };
    this.segment = new Segment(system, log.directory, extent, CLEANED);
    log.chores.draft = this;
    this.paths = log.files.createCleaned(baseOffset);
  }

  add({ header, bytes }: Batch, aborted: AbortedTransaction | null): void {
    const { segment } = this;
    segment.index({ position: segment.sizeBytes, header }, this.log.config.indexIntervalBytes);
    if (aborted) segment.transactionIndex.add(aborted);
    segment.sizeBytes += bytes.length;
    this.unwritten.push(bytes);
    if (segment.sizeBytes - this.writtenBytes >= WRITE_BYTES) this.write();
  }

  write(): void {
    const { segment } = this;
    if (this.unwritten.length === 0) return;
    segment.log.write(Buffer.concat(this.unwritten), this.writtenBytes);
    segment.writeIndexes();
    segment.transactionIndex.write();
    this.unwritten = [];
    this.writtenBytes = segment.sizeBytes;
  }

  /** Nothing old goes before the new segment, and then its new name, are on the device. */
  async swapFor(replaced: readonly Segment[], pacer: Pacer): Promise<void> {
    const { segment, log } = this;
    const { disk } = this.system;
    this.write();
    segment.seal();
    this.close();
    // An empty file is no more than its name, which the folder's sync covers.
    const syncs = this.paths.filter((path) => disk.size(path) !== 0).map((path) => disk.sync(path));
    await pacer.pause(whenAllSettled(syncs));
    log.forgetSnapshotsBelow(segment.tail().endOffset);
    log.files.commitCleaned(segment.baseOffset);
    await pacer.pause(disk.sync(log.directory));
    log.chores.draft = null;
    log.replaceSegments(replaced, new Segment(this.system, log.directory, segment.extent()));
  }

  close(): void {
    this.segment.close();
  }

  discard(): void {
    this.close();
    this.log.chores.draft = null;
    try {
      this.log.files.discardCleaned(this.segment.baseOffset);
    } catch (error) {
      // The next start would swap a finished draft in, so the log must not change until then.
      this.log.fail(error);
      throw error;
    }
  }
}
