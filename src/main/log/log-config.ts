import type { Compression } from '../../shared/api/files.ts';

/** The topic settings that a log acts on. */
export interface LogConfig {
  segmentBytes: number;
  segmentMs: bigint;
  segmentJitterMs: bigint;
  segmentIndexBytes: number;
  indexIntervalBytes: number;
  maxMessageBytes: number;
  flushMessages: bigint;
  flushMs: number;
  /** `producer` keeps each batch as it came. */
  compression: Compression | 'producer';
  compact: boolean;
  delete: boolean;
  /** Negative for no limit, as is the next. */
  retentionMs: bigint;
  retentionBytes: number;
  deleteRetentionMs: bigint;
  minCompactionLagMs: bigint;
  maxCompactionLagMs: bigint;
  minCleanableDirtyRatio: number;
  logAppendTime: boolean;
  timestampBeforeMaxMs: bigint;
  timestampAfterMaxMs: bigint;
}
