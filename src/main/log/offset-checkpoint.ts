import { dirname } from 'node:path';
import { formatOffsetCheckpoint, parseOffsetCheckpoint, type PartitionOffset } from '../format/checkpoint.ts';
import { FormatError } from '../format/format-error.ts';
import { partitionFolderName, type TopicPartition } from '../format/partition-folder-name.ts';
import { replaceFileNow, swapFile } from '../system/disk.ts';
import type { System } from '../system/system.ts';

/** One of a log directory's `*-offset-checkpoint` files: an offset for each partition. */
export class OffsetCheckpoint {
  private readonly loaded = new Map<string, bigint>();
  /** The most that a power cut could leave in the file. */
  private readonly highest = new Map<string, bigint>();
  private saved: string | undefined;

  constructor(
    private readonly system: System,
    private readonly path: string,
    /** For a file without which a log would seem to have lost segments. */
    private readonly isSynced = false,
  ) {
    this.saved = system.disk.readFile(path)?.toString();
    try {
      const entries = parseOffsetCheckpoint(this.saved ?? '');
      for (const entry of entries) this.loaded.set(partitionFolderName(entry), entry.offset);
      this.raise(entries);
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
   * Writes only when something has changed, so that an idle broker leaves the disk alone. Most are not
   * synced: a file that a power cut empties or ages costs only a longer recovery or another compaction.
   */
  save(entries: readonly PartitionOffset[]): void {
    const text = formatOffsetCheckpoint(entries);
    if (text === this.saved) return;
    this.raise(entries);
    const save = this.isSynced && entries.length > 0 ? replaceFileNow : swapFile;
    save(this.system.disk, this.path, text);
    this.saved = text;
  }

  /** Whether the device may hold a higher offset, from before a truncation or from an earlier log of that name. */
  overstates(entry: PartitionOffset): boolean {
    return (this.highest.get(partitionFolderName(entry)) ?? 0n) > entry.offset;
  }

  /** Waits for the device, so that no earlier version can come back. One that is lost reads as empty. */
  saveForGood(entries: readonly PartitionOffset[]): void {
    this.save(entries);
    this.system.disk.syncNow(dirname(this.path));
    this.highest.clear();
    this.raise(entries);
  }

  private raise(entries: readonly PartitionOffset[]): void {
    for (const entry of entries) {
      const name = partitionFolderName(entry);
      if (entry.offset > (this.highest.get(name) ?? 0n)) this.highest.set(name, entry.offset);
    }
  }
}
