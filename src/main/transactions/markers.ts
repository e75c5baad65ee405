import type { Controller } from '../controller/controller.ts';
import type { Marker } from '../format/control-batch.ts';
import type { TopicPartition } from '../format/partition-folder-name.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { Refusal } from '../protocol/refusal.ts';
import { awaitReplication } from '../replication/await-replication.ts';
import type { Leader } from '../replication/leader.ts';
import type { ReplicaManager } from '../replication/replica-manager.ts';
import { type Clock, delay } from '../system/clock.ts';

const MARKER_TIMEOUT_MS = 30_000;
const FIRST_RETRY_MS = 10;
const MAX_RETRY_MS = 1000;

/** The partition has seen a newer producer or coordinator, so no retry could change anything. */
const SUPERSEDED = new Set<ErrorCode>([
  ErrorCode.INVALID_PRODUCER_EPOCH,
  ErrorCode.TRANSACTION_COORDINATOR_FENCED,
]);

export interface MarkerRoute {
  clock: Clock;
  controller: Controller;
  /** Null while that broker is down, or a fault has cut the link. */
  replicasOf: (brokerId: number) => ReplicaManager | null;
  /** A deposed coordinator must write nothing: its successor may have begun the producer's next transaction. */
  isCurrent: () => boolean;
  signal: AbortSignal;
}

/** Resolves once every in-sync replica has the marker. Rejects with a `Refusal`. */
export async function writeMarker(leader: Leader, marker: Marker, clock: Clock): Promise<void> {
  const endOffset = leader.appendMarker(marker);
  await Promise.all([
    awaitReplication(leader, endOffset, { clock, timeoutMs: MARKER_TIMEOUT_MS }),
    leader.replica.flushIfDue(),
  ]);
}

/** Follows the partition from leader to leader until it has the marker or is deleted, or the term is over. */
export async function deliverMarker(
  marker: Marker,
  target: TopicPartition,
  route: MarkerRoute,
): Promise<void> {
  const { clock, controller, signal } = route;
  for (let retryMs = FIRST_RETRY_MS; route.isCurrent(); retryMs = Math.min(retryMs * 2, MAX_RETRY_MS)) {
    const topic = controller.image.topicNamed(target.topic);
    const state = topic?.partitions[target.partition];
    if (!topic || !state) return;
    try {
      const leader = route.replicasOf(state.leader)?.requireLeader(topic, target.partition);
      if (leader) return await writeMarker(leader, marker, clock);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (SUPERSEDED.has(error.code)) return;
    }
    await delay(clock, retryMs, signal);
  }
}
