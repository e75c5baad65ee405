import { lowest } from '../../shared/offsets.ts';
import type { Report } from '../controller/happenings.ts';
import { FormatError } from '../format/format-error.ts';
import { computeBatchChecksum, readBatchSize, toBatch } from '../format/record-batch.ts';
import type { EpochEnd } from '../log/leader-epochs.ts';
import { missingOffsets } from '../log/missing-offsets.ts';
import type { Cancel } from '../system/clock.ts';
import { isSystemError } from '../system/disk.ts';
import type { System } from '../system/system.ts';
import type { FollowerData, FollowerReply } from './leader.ts';
import type { Links } from './links.ts';
import type { Replica } from './replica.ts';

/** Copied before sockets and timers get a turn, so that a catch-up does not stall clients. */
const SLICE_BYTES = 1024 * 1024;
/** What a fetch counts for beyond its records, so that thousands of small ones are sliced too. */
const FETCH_COST_BYTES = 1024;
const RETRY_MS = 1000;

export interface FetcherOptions {
  brokerId: number;
  links: Links;
  report: Report;
  /** Whether the replica is still on this broker, and a follower. */
  follows: (replica: Replica) => boolean;
  onCopied: () => void;
  onLogStartMoved: (replica: Replica) => void;
  /** A checkpoint may now claim more than the log holds. */
  onTruncatedBelowHighWatermark: () => void;
}

/**
 * Keeps one broker's followers up with their leaders. A follower fetches until it has everything, then
 * rests until it is woken, which stands for Kafka's long poll and costs nothing while idle.
 */
export class Fetcher {
  private readonly due = new Set<Replica>();
  /** Those with a reply on its way over a slow link, or waiting to retry. */
  private readonly waiting = new Map<Replica, Cancel>();
  private readonly lastFaults = new WeakMap<Replica, string>();
  private isRunning = false;
  private stopped = false;

  constructor(
    private readonly system: System,
    private readonly options: FetcherOptions,
  ) {}

  wake(replica: Replica): void {
    if (this.stopped || this.waiting.has(replica)) return;
    this.due.add(replica);
    if (this.isRunning) return;
    this.isRunning = true;
    // Not at once, since the caller is in the middle of a change; not later, since a producer is waiting.
    queueMicrotask(() => void this.run());
  }

  /** Drops whatever is on its way, and fetches afresh: after a new leader, or a change to a link. */
  restart(replica: Replica): void {
    this.waiting.get(replica)?.();
    this.waiting.delete(replica);
    this.wake(replica);
  }

  stop(): void {
    this.stopped = true;
    this.due.clear();
    for (const cancel of this.waiting.values()) cancel();
  }

  private async run(): Promise<void> {
    let bytes = 0;
    // A replica that is woken again goes to the back of the set, so all take turns.
    for (const replica of this.due) {
      this.due.delete(replica);
      this.attempt(replica, () => (bytes += FETCH_COST_BYTES + this.fetch(replica)));
      if (bytes < SLICE_BYTES) continue;
      bytes = 0;
      await this.system.clock.yield();
    }
    this.isRunning = false;
  }

  /** Returns the bytes fetched. */
  private fetch(replica: Replica): number {
    const { brokerId, links, follows } = this.options;
    const { log, identity, state } = replica;
    if (!follows(replica) || this.waiting.has(replica)) return 0;
    log.requireReadable();
    // A fetch acknowledges what the follower holds, and under `flush.messages` that means on the device.
    if (log.isFlushDue) {
      this.resumeOnceFlushed(replica);
      return 0;
    }
    if (replica.source !== null && links.reach(brokerId, state.leader)) this.keepToOneSource(replica);
    const position = {
      offset: log.logEndOffset,
      lastEpoch: log.epochs.latest,
      deletedBelow: replica.savedLogStart,
      recoveryPoint: log.recoveryPoint,
      missingFrom: (offset: bigint) => missingOffsets(log.segments, offset),
    };
    const reply = links
      .reach(brokerId, state.leader)
      ?.serveFollower(identity, state.leaderEpoch, brokerId, position);
    if (!reply) return 0;

    const deliver = (): void => {
      // A deposed leader's batches may diverge, and a cut link delivers nothing.
      const isCurrent = follows(replica) && replica.state.leaderEpoch === state.leaderEpoch;
      if (isCurrent && links.reach(brokerId, state.leader)) this.apply(replica, reply);
    };
    const latencyMs = links.latencyMs(brokerId) + links.latencyMs(state.leader);
    if (latencyMs > 0 && ('diverging' in reply || ('records' in reply && reply.records))) {
      this.resumeAfter(latencyMs, replica, deliver);
    } else deliver();
    return 'records' in reply ? (reply.records?.length ?? 0) : 0;
  }

  /**
   * Tombstones and markers wait only for replicas that have been in sync. A leader may have dropped one whose
   * records a newcomer got elsewhere, so a compacted log is first copied from one leader alone.
   */
  private keepToOneSource(replica: Replica): void {
    const { brokerId, report, onTruncatedBelowHighWatermark } = this.options;
    const { log, state, source } = replica;
    if (source !== state.leader && log.config.compact && log.logEndOffset > 0n) {
      log.truncateTo(-1n);
      replica.highWatermark = 0n;
      onTruncatedBelowHighWatermark();
      const text = `Broker ${brokerId} copies {} afresh: broker ${state.leader} may have compacted away tombstones that it has yet to see.`;
      report({ kind: 'isr', severity: 'info', brokers: [brokerId], partition: replica.name, text });
    }
    replica.source = state.leader;
  }

  private apply(replica: Replica, reply: FollowerReply): void {
    if ('diverging' in reply) return this.truncate(replica, reply.diverging);
    if ('mustFlush' in reply) return this.resumeOnceFlushed(replica);
    if ('isDefective' in reply) {
      replica.isDefective = true;
      return;
    }
    const { log } = replica;
    const { skip, records, deletedBelow } = reply;
    if (skip) {
      const isAllDeleted = log.logEndOffset <= deletedBelow;
      if (log.logEndOffset < deletedBelow) log.restartAt(skip.offset, skip.epochBefore);
      else log.roll(skip.offset);
      // The leader's files begin after its log start. Ours would stay for good, with a hole behind them.
      if (isAllDeleted && skip.offset > deletedBelow) log.trim(Infinity, skip.offset);
      this.follow(replica, reply);
    }
    if (records) this.append(replica, records);
    this.follow(replica, reply);
  }

  /** Takes over the leader's high watermark and log start, as far as this log reaches. */
  private follow(replica: Replica, leader: FollowerData): void {
    const { log } = replica;
    const highWatermark = lowest(leader.highWatermark, log.logEndOffset);
    if (highWatermark > replica.highWatermark) replica.highWatermark = highWatermark;
    const deletedBelow = lowest(leader.deletedBelow, log.logEndOffset);
    if (deletedBelow <= log.deletedBelow) return;
    log.deletedBelow = deletedBelow;
    this.options.onLogStartMoved(replica);
    this.wake(replica);
  }

  private append(replica: Replica, records: Buffer): void {
    for (let position = 0; position < records.length;) {
      const batch = toBatch(records.subarray(position, (position += readBatchSize(records, position))));
      const { baseOffset, crc } = batch.header;
      if (computeBatchChecksum(batch.bytes) !== crc || baseOffset < replica.log.logEndOffset) {
        throw new FormatError(`the leader's batch after offset ${replica.log.logEndOffset - 1n} is damaged`);
      }
      replica.log.append(batch);
    }
    this.lastFaults.delete(replica);
    this.options.onCopied();
    this.wake(replica);
  }

  /** Both logs agree up to the end of the leader's answer, or of that epoch here if that comes first. */
  private truncate(replica: Replica, leaderEnd: EpochEnd): void {
    const { brokerId, report, onTruncatedBelowHighWatermark } = this.options;
    const { log, state } = replica;
    const before = log.logEndOffset;
    const ownEnd = log.epochs.endOf(leaderEnd.epoch, before).endOffset;
    const agreedEnd = lowest(ownEnd, leaderEnd.endOffset);
    // An unfinished compaction leaves the cleaner's point behind, but none goes past the high watermark.
    const startsOver =
      agreedEnd < log.firstDirtyOffset || (log.config.compact && agreedEnd < replica.highWatermark);
    log.truncateTo(startsOver ? -1n : agreedEnd, replica.highWatermark);
    const removed = before - log.logEndOffset;
    if (removed === 0n) throw new FormatError('its leader epochs do not match its batches');

    const wereVisible = replica.highWatermark > log.logEndOffset;
    if (wereVisible) replica.highWatermark = log.logEndOffset;
    if (wereVisible || startsOver) onTruncatedBelowHighWatermark();
    report({
      kind: 'truncation',
      severity: wereVisible ? 'danger' : 'warning',
      brokers: [brokerId],
      partition: replica.name,
      text: startsOver
        ? `Broker ${brokerId} truncated {} wholly and copies it afresh: it parts from the leader, broker ${state.leader}, where it may already have been trimmed or compacted.`
        : `Broker ${brokerId} truncated {} to offset ${log.logEndOffset}, removing ${removed} ` +
          `record${removed === 1n ? '' : 's'} that the leader, broker ${state.leader}, does not have.`,
    });
    this.wake(replica);
  }

  private attempt(replica: Replica, action: () => void): void {
    try {
      action();
    } catch (error) {
      if (!isSystemError(error) && !(error instanceof FormatError)) throw error;
      replica.noteFailure(error);
      if (this.lastFaults.get(replica) !== error.message) {
        const { brokerId, report } = this.options;
        const text = `Broker ${brokerId} cannot copy {}, and keeps trying: ${error.message}.`;
        report({ kind: 'isr', severity: 'danger', brokers: [brokerId], partition: replica.name, text });
      }
      this.lastFaults.set(replica, error.message);
      this.resumeAfter(RETRY_MS, replica, () => {});
    }
  }

  private resumeOnceFlushed(replica: Replica): void {
    let isCancelled = false;
    this.waiting.set(replica, () => (isCancelled = true));
    const resume = (): void => {
      if (!isCancelled) this.restart(replica);
    };
    replica.log.flush().then(resume, () => isCancelled || this.resumeAfter(RETRY_MS, replica, () => {}));
  }

  private resumeAfter(delayMs: number, replica: Replica, first: () => void): void {
    const cancel = this.system.clock.after(delayMs, () => {
      this.waiting.delete(replica);
      this.attempt(replica, first);
      this.wake(replica);
    });
    this.waiting.set(replica, cancel);
  }
}
