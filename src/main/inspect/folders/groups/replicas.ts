/** The served partitions of an opened path, each with its replicas ranked. Files are read on first need. */
import { highest, lowest } from '../../../../shared/offsets.ts';
import { parseOffsetCheckpoint } from '../../../format/checkpoint.ts';
import { PARTITION_METADATA, parsePartitionMetadata } from '../../../format/identity.ts';
import { partitionFolderName, type TopicPartition } from '../../../format/partition-folder-name.ts';
import { LOG_START_CHECKPOINT } from '../../../log/log-directory.ts';
import type { Found, FoundLogDirectory, FoundPartition } from '../discover.ts';
import type { FoundFile } from '../listing.ts';
import { lastBatchOf, servedSegments } from '../segment-scan.ts';
import { MAX_DUMPED_BYTES, parseTextIfSound } from '../../whole-file.ts';
import { readIdentity } from '../meta-properties.ts';

interface Placed {
  directory: FoundLogDirectory;
  folder: FoundPartition;
}

export interface FolderReplica extends Placed {
  segments: FoundFile[];
  logStartOffset: bigint;
  logEndOffset: bigint;
  /** Of its last batch. */
  leaderEpoch: number;
}

export class FolderReplicas {
  private readonly placed = new Map<string, Placed[]>();
  private readonly ranked = new Map<string, FolderReplica[]>();
  private readonly logStarts = new Map<FoundLogDirectory, Map<string, bigint>>();

  constructor({ logDirectories }: Found) {
    for (const directory of logDirectories) {
      for (const folder of directory.partitions.filter(({ fate, isNamed }) => isNamed && fate === null)) {
        const name = partitionFolderName(folder);
        this.placed.set(name, [...(this.placed.get(name) ?? []), { directory, folder }]);
      }
    }
  }

  /** Ascending. */
  partitionsOf(topic: string): number[] {
    return [...this.placed.values()]
      .flatMap(([first]) => (first?.folder.topic === topic ? first.folder.partition : []))
      .sort((a, b) => a - b);
  }

  /** The best first: a deposed leader may have more records, so the newest epoch counts before the furthest end. */
  of(partition: TopicPartition): FolderReplica[] {
    const name = partitionFolderName(partition);
    const ranked =
      this.ranked.get(name) ??
      (this.placed.get(name) ?? [])
        .map((placed) => this.measure(placed))
        .sort((a, b) => b.leaderEpoch - a.leaderEpoch || Number(b.logEndOffset - a.logEndOffset));
    this.ranked.set(name, ranked);
    return ranked;
  }

  topicNamesById(): Map<string, string> {
    const names = new Map<string, string>();
    const named = new Set<string>();
    for (const { folder } of [...this.placed.values()].flat()) {
      if (named.has(folder.topic)) continue;
      const id = parseTextIfSound(folder.files, PARTITION_METADATA, parsePartitionMetadata);
      if (id === null) continue;
      names.set(id, folder.topic);
      named.add(folder.topic);
    }
    return names;
  }

  private measure({ directory, folder }: Placed): FolderReplica {
    const segments = servedSegments(folder.files);
    const last = lastBatchOf(segments);
    const logEndOffset = highest(segments.at(-1)?.offset ?? 0n, (last?.lastOffset ?? -1n) + 1n);
    const checkpointed = this.logStartsIn(directory).get(partitionFolderName(folder)) ?? 0n;
    const logStartOffset = lowest(highest(segments[0]?.offset ?? 0n, checkpointed), logEndOffset);
    const leaderEpoch = last?.partitionLeaderEpoch ?? -1;
    return { directory, folder, segments, logStartOffset, logEndOffset, leaderEpoch };
  }

  private logStartsIn(directory: FoundLogDirectory): Map<string, bigint> {
    let starts = this.logStarts.get(directory);
    if (!starts) {
      const entries = parseTextIfSound(
        directory.files,
        LOG_START_CHECKPOINT,
        parseOffsetCheckpoint,
        MAX_DUMPED_BYTES,
      );
      starts = new Map(entries?.map((entry) => [partitionFolderName(entry), entry.offset]));
      this.logStarts.set(directory, starts);
    }
    return starts;
  }
}

/** -1 if the directory does not say. */
export function brokerIdOf({ files }: FoundLogDirectory): number {
  return readIdentity(files).nodeId ?? -1;
}
