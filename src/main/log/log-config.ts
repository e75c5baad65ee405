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
  logAppendTime: boolean;
  timestampBeforeMaxMs: bigint;
  timestampAfterMaxMs: bigint;
}
