import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { MetadataImage, PartitionState, Topic } from '../../src/main/controller/metadata-image.ts';
import { toBatch } from '../../src/main/format/record-batch.ts';
import { readRecords } from '../../src/main/format/records.ts';
import type { Journal } from './journal.ts';
import { batchesIn, DATA_FOLDER, isSegment, readSegments } from './log-files.ts';
import type { MemoryFiles } from './memory-files.ts';
import { type Guarantees, PartitionHistory } from './partition-history.ts';

const METADATA_FOLDER = join(DATA_FOLDER, 'controller', 'metadata-0');

type Key = { type: 'topic'; id: string } | { type: 'partition'; topicId: string; index: number };

/** Follows the controller's log on disk, and so misses no decision, not even one that a kill cut off from its effects. */
export class MetadataWatch {
  partitions: PartitionHistory[] = [];
  partitionChanges = 0;
  private readonly topics = new Map<string, Topic>();
  private folder: ReturnType<MemoryFiles['find']>;
  private endOffset = 0;
  private first: unknown;
  private seen: { fileCount: number; active?: { size: number }; size: number } = { fileCount: 0, size: 0 };

  constructor(
    private readonly files: MemoryFiles,
    private readonly journal: Journal,
    private readonly guarantees: Guarantees,
    private readonly decidedBelow: () => number,
  ) {}

  find(topic: string, index: number) {
    this.catchUp();
    return this.partitions.find((partition) => partition.topic.name === topic && partition.index === index);
  }

  catchUp() {
    const folder = (this.folder ??= this.files.find(METADATA_FOLDER));
    const decidedBelow = this.decidedBelow();
    if (!(folder instanceof Map) || decidedBelow <= this.endOffset) return;
    // This runs after every step, and most steps decide nothing.
    if (folder.size === this.seen.fileCount && this.seen.active?.size === this.seen.size) return;
    const segments = [...folder.keys()].filter(isSegment).sort();
    const active = folder.get(segments.at(-1) ?? '');
    this.seen = {
      fileCount: folder.size,
      active,
      size: decidedBelow === Infinity ? (active?.size ?? 0) : -1,
    };
    const first = folder.get(segments[0] ?? '');
    if (this.first && this.first !== first) this.journal.count('metadata compactions');
    this.first = first;

    const bytes = readSegments(this.files, METADATA_FOLDER, this.endOffset - 1);
    const batches = batchesIn(bytes);
    if ((batches.at(-1)?.endOffset ?? 0) < this.endOffset) {
      return this.journal.fail('The metadata log lost a whole decision.');
    }
    for (const { start, end, endOffset } of batches.filter(
      ({ baseOffset }) => baseOffset >= this.endOffset && baseOffset < decidedBelow,
    )) {
      this.endOffset = endOffset;
      for (const { key, value } of readRecords(toBatch(bytes.subarray(start, end)))) {
        this.apply(JSON.parse(String(key)) as Key, value && String(value));
      }
    }
  }

  /** How what a controller has rebuilt, perhaps from a compacted log, differs from all that it decided. */
  findDifference(image: MetadataImage) {
    if (image.partitionCount !== this.partitions.length) {
      return `The controller knows ${image.partitionCount} partitions of ${this.partitions.length}.`;
    }
    const wrong = this.partitions.find(({ topic, index, state }) => {
      const known = image.topicWithId(topic.id);
      return (
        JSON.stringify(known?.partitions[index]) !== JSON.stringify(state) ||
        !isDeepStrictEqual({ ...known?.configs }, this.topics.get(topic.id)?.configs)
      );
    });
    return wrong ? `The controller's idea of ${wrong.name} is not what it last decided.` : null;
  }

  private apply(key: Key, value: string | null) {
    if (key.type === 'topic') {
      if (value) return void this.topics.set(key.id, JSON.parse(value) as Topic);
      this.journal.count('deleted topics');
      this.partitions = this.partitions.filter(({ topic }) => topic.id !== key.id);
    } else if (key.type === 'partition' && value) {
      const state = JSON.parse(value) as PartitionState;
      const topic = { id: key.topicId, name: this.topics.get(key.topicId)!.name };
      this.journal.note(`${topic.name}-${key.index} is now ${value}`);
      this.partitionChanges++;
      const known = this.partitions.find((other) => other.topic.id === topic.id && other.index === key.index);
      if (known) known.change(state, this.guarantees);
      else this.partitions.push(new PartitionHistory(this.journal, topic, key.index, state));
    }
  }
}
