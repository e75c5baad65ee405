import type { CleanupAction, PartitionCleanup } from '../../../shared/api/cleanup.ts';
import { cleanableEnd } from '../../log/cleaner/schedule.ts';
import { findExpired, retentionOutlook } from '../../log/retention.ts';
import type { Leader } from '../../replication/leader.ts';
import type { Replica } from '../../replication/replica.ts';
import type { ReplicaManager } from '../../replication/replica-manager.ts';
import { waitOnReplicas } from '../../replication/wait-on-replicas.ts';
import type { Clock } from '../../system/clock.ts';
import type { LiveReplica } from '../live-replicas.ts';

/** After this, a slow follower is left to follow in its own time. */
const FOLLOWER_WAIT_MS = 2000;

export type Outcome = Partial<Omit<PartitionCleanup, 'partition' | 'brokers'>>;

interface Target {
  leader: Leader;
  /** The leader's. */
  manager: ReplicaManager;
  replicas: LiveReplica[];
  clock: Clock;
  rollFirst: boolean;
  isPreview: boolean;
}

export const ACTIONS: Record<CleanupAction, (target: Target) => Outcome | Promise<Outcome>> = {
  roll({ leader, replicas, isPreview }) {
    const { active, logEndOffset } = leader.replica.log;
    if (!isPreview) rollAll(replicas);
    if (active.sizeBytes === 0) return { note: 'The active segment is empty.' };
    return { offsets: { from: active.baseOffset, until: logEndOffset }, segments: 1 };
  },

  async compact({ leader: { replica }, manager, replicas, clock, rollFirst, isPreview }) {
    if (rollFirst && !isPreview) rollAll(replicas);
    const { log } = replica;
    const from = log.logStartOffset;
    const end = cleanableEnd(log, replica.lastStableOffset, clock.nowMs(), {
      withActive: rollFirst && isPreview,
    });
    const note = whyCompactionStops(replica, end, rollFirst);
    const own = isPreview ? manager.cleaner.preview(replica, rollFirst) : manager.cleaner.compact(replica);
    // A follower that fails says so on the timeline when its own cleaner tries.
    const others = isPreview
      ? []
      : replicas.slice(1).map((each) => each.manager.cleaner.compact(each.replica));
    await Promise.allSettled([own, ...others]);
    const { removed, freedBytes, until } = await own;
    return {
      offsets: until > from ? { from, until } : null,
      freedBytes: Math.max(freedBytes, 0),
      removed,
      note:
        until < end
          ? `The keys do not all fit in memory at once, so this counts only those below offset ${until}.`
          : note,
    };
  },

  retention(target) {
    const { log, highWatermark } = target.leader.replica;
    const nowMs = target.clock.nowMs();
    const expiry = findExpired(log, highWatermark, nowMs);
    if (expiry) return deleteBelow(target, expiry.until);
    if (log.logStartOffset === log.logEndOffset) return { note: 'The partition is empty.' };
    const outlook = retentionOutlook(log, highWatermark, nowMs);
    if (!outlook) return { note: 'Neither retention.ms nor retention.bytes sets a limit.' };
    return {
      note: outlook.due
        ? 'The oldest segment is not yet replicated.'
        : 'The oldest segment is still within retention.',
    };
  },

  async empty(target) {
    const { log, highWatermark } = target.leader.replica;
    const note =
      highWatermark < log.logEndOffset
        ? `The records from offset ${highWatermark} on are not yet replicated, and stay.`
        : null;
    if (highWatermark <= log.logStartOffset) return { note: note ?? 'The partition is empty.' };
    const outcome = await deleteBelow(target, highWatermark);
    return { ...outcome, note: [outcome.note, note].filter(Boolean).join(' ') || null };
  },
};

function rollAll(replicas: readonly LiveReplica[]): void {
  for (const { replica } of replicas) replica.useLog((log) => log.roll());
}

function whyCompactionStops(
  { log, lastStableOffset, highWatermark }: Replica,
  end: bigint,
  rollFirst: boolean,
): string | null {
  if (end >= log.logEndOffset) return null;
  const rest = `The records from offset ${end} on stay as they are`;
  if (end === log.active.baseOffset && !rollFirst) return `${rest}: they are in the active segment.`;
  if (end === highWatermark) return `${rest}: they are not yet replicated.`;
  if (end === lastStableOffset) return `${rest}: a transaction that began there is open.`;
  return `${rest}: their segment is within min.compaction.lag.ms.`;
}

async function deleteBelow({ leader, replicas, clock, isPreview }: Target, until: bigint): Promise<Outcome> {
  const { replica } = leader;
  const { segments, logStartOffset, logEndOffset } = replica.log;
  const deleted = segments.filter(
    ({ sizeBytes }, place) => sizeBytes > 0 && (segments[place + 1]?.baseOffset ?? logEndOffset) <= until,
  );
  const freedBytes = deleted.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
  const [openFrom = until] = replica.log.producers.unstable.open.values();
  let note = openFrom < until ? 'An open transaction loses records, and may still commit the rest.' : null;
  if (!isPreview) {
    leader.deleteBelow(until);
    const isDone = (): boolean => !leader.isCurrent || leader.lowWatermark >= until;
    if (!isDone()) await waitOnReplicas([replica], isDone, { clock, timeoutMs: FOLLOWER_WAIT_MS });
    await Promise.all(replicas.map(({ manager }) => manager.retention.trimmed()));
    if (replica.savedLogStart < until) {
      note = 'The disk has not yet saved this, so a crash could bring records back.';
    }
  }
  return { offsets: { from: logStartOffset, until }, segments: deleted.length, freedBytes, note };
}
