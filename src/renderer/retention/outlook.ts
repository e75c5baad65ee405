import type { PartitionStrip } from '../../shared/api/cleanup.ts';
import { formatBytes } from '../text/numbers.ts';
import { formatDuration } from '../text/time.ts';

/** When retention will take the next segment. Null where the policy has no retention. */
export function retentionOutlook(strip: PartitionStrip, nowMs: number): string | null {
  const { policy, retention, nextRetentionCheckMs, logStartOffset, logEndOffset } = strip;
  if (!policy.delete) return null;
  if (!retention) return logStartOffset === logEndOffset ? 'The log is empty.' : 'Retention has no limit.';
  const { segment, due, expiresAt, bytesToGo, awaitsReplication } = retention;
  const expiresInMs = expiresAt === null ? null : Number(expiresAt) - nowMs;
  // Time passes without a notice from the cluster.
  const rule = due ?? (expiresInMs !== null && expiresInMs <= 0 ? 'retention.ms' : null);
  if (rule) {
    const checkInMs = nextRetentionCheckMs - nowMs;
    const check = checkInMs > 0 ? `at the next check, in ${formatDuration(checkInMs)}` : 'at the next check';
    return `Segment ${segment} is past ${rule}, and goes ${awaitsReplication ? 'once it is replicated' : check}.`;
  }
  const conditions = [
    expiresInMs !== null && `in ${formatDuration(expiresInMs)}`,
    bytesToGo !== null && `after ${formatBytes(bytesToGo)} more in later segments`,
  ];
  return `Retention takes segment ${segment} ${conditions.filter(Boolean).join(', or ')}.`;
}

export function cleanerOutlook({ cleaner, segments }: PartitionStrip): string | null {
  if (!cleaner) return null;
  const { isRunning, cleanedBelow, cleanableBelow, dirtyRatio, minDirtyRatio } = cleaner;
  if (isRunning) return 'Compaction is running.';
  if (segments.every(({ sizeBytes }) => sizeBytes === 0)) return 'There is nothing to compact.';
  const done =
    cleanedBelow > (segments[0]?.baseOffset ?? 0n) ? `Compacted below ${cleanedBelow}` : 'Not compacted yet';
  if (cleanableBelow <= cleanedBelow) return `${done}; the rest is active or too new.`;
  const percent = (ratio: number): string => `${Math.round(ratio * 100)}%`;
  return `${done}; ${percent(dirtyRatio)} is dirty, and the cleaner starts above ${percent(minDirtyRatio)}.`;
}
