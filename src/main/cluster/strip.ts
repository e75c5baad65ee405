import type { CleanerOutlook, PartitionStrip, StripSegment } from '../../shared/api/cleanup.ts';
import { CordwoodError } from '../../shared/errors.ts';
import { nameOf, type Partition } from '../controller/metadata-image.ts';
import { cleanableEnd, dirtyRatio } from '../log/cleaner/schedule.ts';
import type { PartitionLog } from '../log/partition-log.ts';
import { retentionOutlook } from '../log/retention.ts';
import type { Cluster } from './cluster.ts';
import { type LiveReplica, liveReplicas } from './live-replicas.ts';

const MAX_STRIP_SEGMENTS = 200;

/** Finding gaps means reading the log, which is for the inspector's thread. */
export type StripSource = Omit<PartitionStrip, 'gaps'> & { mayHaveGaps: boolean };

export function describeStrip(cluster: Cluster, partition: Partition, broker?: number): StripSource {
  const live = liveReplicas(cluster, partition).find(
    ({ replica }) => replica.brokerId === (broker ?? replica.brokerId),
  );
  if (!live) {
    const where = broker === undefined ? 'any broker that is up' : `broker ${broker}, or that broker is down`;
    throw new CordwoodError('not-found', `${nameOf(partition)} has no replica on ${where}.`);
  }
  const { replica, manager } = live;
  const { brokerId, highWatermark, lastStableOffset } = replica;
  const nowMs = cluster.environment.system.clock.nowMs();
  return replica.useLog((log) => ({
    broker: brokerId,
    policy: { delete: log.config.delete, compact: log.config.compact },
    segments: stripSegments(log),
    logStartOffset: log.logStartOffset,
    lastStableOffset,
    highWatermark,
    logEndOffset: log.logEndOffset,
    cleaner: log.config.compact ? cleanerOutlook(live, nowMs) : null,
    retention: retentionOutlook(log, highWatermark, nowMs),
    nextRetentionCheckMs: nowMs + manager.retention.remainingMs(),
    mayHaveGaps: log.config.compact || log.cleanedBelow > log.logStartOffset,
  }));
}

function cleanerOutlook({ replica, manager }: LiveReplica, nowMs: number): CleanerOutlook {
  const { log } = replica;
  const cleanableBelow = cleanableEnd(log, replica.lastStableOffset, nowMs);
  return {
    cleanedBelow: log.firstDirtyOffset,
    cleanableBelow,
    dirtyRatio: dirtyRatio(log, cleanableBelow),
    minDirtyRatio: log.config.minCleanableDirtyRatio,
    isRunning: manager.cleaner.current === replica,
  };
}

function stripSegments({ segments, active, logEndOffset }: PartitionLog): StripSegment[] {
  const together = Math.ceil(segments.length / MAX_STRIP_SEGMENTS);
  const shown: StripSegment[] = [];
  for (const [place, segment] of segments.entries()) {
    const { baseOffset, sizeBytes } = segment;
    const endOffset = segments[place + 1]?.baseOffset ?? logEndOffset;
    const last = place % together === 0 || segment === active ? undefined : shown.pop();
    shown.push({
      baseOffset: last?.baseOffset ?? baseOffset,
      endOffset,
      sizeBytes: sizeBytes + (last?.sizeBytes ?? 0),
      count: 1 + (last?.count ?? 0),
    });
  }
  return shown;
}
