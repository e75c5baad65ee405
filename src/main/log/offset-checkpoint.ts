import { formatOffsetCheckpoint, parseOffsetCheckpoint, type PartitionOffset } from '../format/checkpoint.ts';
import { FormatError } from '../format/format-error.ts';
import { partitionFolderName, type TopicPartition } from '../format/partition-folder-name.ts';
import { replaceFile } from '../system/disk.ts';
import type { System } from '../system/system.ts';

/** One of a log directory's `*-offset-checkpoint` files: an offset for each partition. */
export class OffsetCheckpoint {
  private readonly loaded = new Map<string, bigint>();
  private saved: string | undefined;
  private saving: Promise<void> = Promise.resolve();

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

  /** Writes only when something has changed, so that an idle broker leaves the disk alone. */
  save(entries: readonly PartitionOffset[]): Promise<void> {
    const text = formatOffsetCheckpoint(entries);
    const saved = this.saving.then(async () => {
      if (text === this.saved) return;
      await replaceFile(this.system.disk, this.path, text);
      this.saved = text;
    });
    this.saving = saved.catch(() => {});
    return saved;
  }

  /** Resolves when no write is under way. */
  idle(): Promise<void> {
    return this.saving;
  }
}
