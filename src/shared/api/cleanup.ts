import type { OffsetGap } from './files.ts';

export type RetentionRule = 'retention.ms' | 'retention.bytes';

/** One replica's log from end to end. */
export interface PartitionStrip {
  /** Whose copy this is: the leader's, unless another was asked for or none leads. */
  broker: number;
  policy: { delete: boolean; compact: boolean };
  /** Oldest first; the last is the active segment alone. The first may begin before the log start. */
  segments: StripSegment[];
  /** Ascending; at most a few hundred. */
  gaps: OffsetGap[];
  logStartOffset: bigint;
  lastStableOffset: bigint;
  highWatermark: bigint;
  logEndOffset: bigint;
  /** Null unless the topic is compacted. */
  cleaner: CleanerOutlook | null;
  /** Null if the log is empty, or no limit applies. */
  retention: RetentionOutlook | null;
  /** When this broker next applies retention. */
  nextRetentionCheckMs: number;
}

export interface StripSegment {
  baseOffset: bigint;
  /** Exclusive. */
  endOffset: bigint;
  sizeBytes: number;
  /** More than 1 where a log has so many segments that neighbours are shown as one. */
  count: number;
}

export interface CleanerOutlook {
  /** The cleaner's point: compaction has seen the offsets below it. */
  cleanedBelow: bigint;
  /** How far it could go now. */
  cleanableBelow: bigint;
  /** It starts by itself once this exceeds `minDirtyRatio`. */
  dirtyRatio: number;
  minDirtyRatio: number;
  isRunning: boolean;
}

/** What retention will do to the oldest segment. */
export interface RetentionOutlook {
  /** Its base offset. */
  segment: bigint;
  /** The log start once it has gone. */
  endOffset: bigint;
  /** Set if the next check will take it, unless it `awaitsReplication`. */
  due: RetentionRule | null;
  /** When its newest record passes `retention.ms`; null without that limit. */
  expiresAt: bigint | null;
  /** How much the segments after it must grow for `retention.bytes` to take it; null without that limit. */
  bytesToGo: number | null;
  /** It reaches past the high watermark, so it stays for now. */
  awaitsReplication: boolean;
}

export const CLEANUP_ACTIONS = ['roll', 'compact', 'retention', 'empty'] as const;
export type CleanupAction = (typeof CLEANUP_ACTIONS)[number];

/** Records that compaction removes, by reason. */
export interface RemovedRecords {
  /** A later record has the same key. */
  superseded: number;
  /** Tombstones past `delete.retention.ms`. */
  tombstones: number;
  aborted: number;
  /** Markers past `delete.retention.ms` whose transactions have no records left. */
  markers: number;
  /** Written before the topic was compacted. */
  keyless: number;
}

/** What an action would do, or did. Figures are of the leaders' copies. */
export interface CleanupReport {
  /** A sentence or two about the whole, in the right tense. */
  summary: string;
  /** False if there is, or was, nothing to do. */
  hasEffect: boolean;
  partitions: PartitionCleanup[];
}

export interface PartitionCleanup {
  partition: number;
  /** The replicas that are up, and so take part. The others follow when they return. */
  brokers: number[];
  /** The offsets that are closed into a segment, compacted or deleted; `until` is exclusive. Null for none. */
  offsets: { from: bigint; until: bigint } | null;
  /** Segments that are closed or deleted. */
  segments: number;
  freedBytes: number;
  /** Only of compaction. */
  removed: RemovedRecords | null;
  /** Why nothing, or not everything, is done, as a sentence. */
  note: string | null;
}
