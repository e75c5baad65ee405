import { formatOffsetCheckpoint, parseOffsetCheckpoint, type PartitionOffset } from '../format/checkpoint.ts';
import { FormatError } from '../format/format-error.ts';
import { partitionFolderName, type TopicPartition } from '../format/partition-folder-name.ts';
import { swapFile } from '../system/disk.ts';
import type { System } from '../system/system.ts';

/** One of a log directory's `*-offset-checkpoint` files: an offset for each partition. */
export class OffsetCheckpoint {
  private readonly loaded = new Map<string, bigint>();
  private saved: string | undefined;

  constructor(
    private readonly system: System,
    private readonly path: string,
  ) {
    this.saved = system.disk.readFile(path)?.toString();
    try {
      for (const entry of parseOffsetCheckpoint(this.saved ?? '')) {
        this.loaded.set(partitionFolderName(entry), entry.offset);
      }
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      system.log('warning', `Ignoring ${path}: ${error.message}.`);
    }
  }

  /** The offset that the file held at start-up; 0, which is always safe, if it held none. */
  offsetAtStart(partition: TopicPartition): bigint {
    return this.loaded.get(partitionFolderName(partition)) ?? 0n;
  }

  /**
   * Writes only when something has changed, so that an idle broker leaves the disk alone. It does not
   * sync: a file that a power cut empties or ages costs a longer recovery, or undoes a recent deletion.
   */
  save(entries: readonly PartitionOffset[]): void {
    const text = formatOffsetCheckpoint(entries);
    if (text === this.saved) return;
    swapFile(this.system.disk, this.path, text);
    this.saved = text;
  }
}
