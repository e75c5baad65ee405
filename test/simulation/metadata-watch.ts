import { join } from 'node:path';
import type { PartitionState } from '../../src/main/controller/metadata-image.ts';
import { toBatch } from '../../src/main/format/record-batch.ts';
import { readRecords } from '../../src/main/format/records.ts';
import type { Journal } from './journal.ts';
import { batchesIn, DATA_FOLDER } from './log-files.ts';
import { MemoryFile, type MemoryFiles } from './memory-files.ts';
import { type Guarantees, PartitionHistory } from './partition-history.ts';

const METADATA_LOG = join(DATA_FOLDER, 'controller', 'metadata-0', '00000000000000000000.log');

type Key = { type: 'topic'; id: string } | { type: 'partition'; topicId: string; index: number };

/** Follows the controller's log on disk, and so misses no decision, not even one that a kill cut off from its effects. */
export class MetadataWatch {
  partitions: PartitionHistory[] = [];
  partitionChanges = 0;
  private readonly topicNames = new Map<string, string>();
  private file: MemoryFile | undefined;
  private position = 0;

  constructor(
    private readonly files: MemoryFiles,
    private readonly journal: Journal,
    private readonly guarantees: Guarantees,
  ) {}

  find(topic: string, index: number) {
    this.catchUp();
    return this.partitions.find((partition) => partition.topic.name === topic && partition.index === index);
  }

  catchUp() {
    const file = this.file ?? this.files.find(METADATA_LOG);
    if (!(file instanceof MemoryFile)) return;
    this.file = file;
    if (file.size === this.position) return;
    if (file.size < this.position) return this.journal.fail('The metadata log lost a whole decision.');
    const bytes = file.bytes.subarray(this.position);
    for (const { start, end } of batchesIn(bytes)) {
      this.position += end - start;
      for (const { key, value } of readRecords(toBatch(bytes.subarray(start, end)))) {
        this.apply(JSON.parse(String(key)) as Key, value && String(value));
      }
    }
  }

  private apply(key: Key, value: string | null) {
    if (key.type === 'topic') {
      if (value) return void this.topicNames.set(key.id, (JSON.parse(value) as { name: string }).name);
      this.journal.count('deleted topics');
      this.partitions = this.partitions.filter(({ topic }) => topic.id !== key.id);
    } else if (key.type === 'partition' && value) {
      const state = JSON.parse(value) as PartitionState;
      const topic = { id: key.topicId, name: this.topicNames.get(key.topicId)! };
      this.journal.note(`${topic.name}-${key.index} is now ${value}`);
      this.partitionChanges++;
      const known = this.partitions.find((other) => other.topic.id === topic.id && other.index === key.index);
      if (known) known.change(state, this.guarantees);
      else this.partitions.push(new PartitionHistory(this.journal, topic, key.index, state));
    }
  }
}
