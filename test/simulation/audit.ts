/** What must hold of the files at every moment, and what must hold once faults have stopped. */
import { join } from 'node:path';
import type { Cluster } from '../../src/main/cluster/cluster.ts';
import { logDirectoryOf, readReplica, type StoredBatch } from './log-files.ts';
import type { MemoryFiles } from './memory-files.ts';
import type { PartitionHistory } from './partition-history.ts';

export interface Auditor {
  findViolations(files: MemoryFiles, cluster: Cluster | null, partition: PartitionHistory): Iterable<string>;
  /** Whether a replica has yet to take something over from its leader. */
  differs(files: MemoryFiles, brokerId: number, partition: PartitionHistory): boolean;
}

/** For logs that nothing cleans, whose replicas must agree byte for byte. */
export const BYTE_AUDITOR: Auditor = {
  findViolations,
  differs: (files, id, { name, state }) =>
    !readReplica(files, id, name).bytes.equals(readReplica(files, state.leader, name).bytes),
};

/** Undefined while the broker is not up. */
export function liveReplica(cluster: Cluster | null, brokerId: number, { topic, index }: PartitionHistory) {
  const node = cluster?.findNode(brokerId);
  return node?.state === 'up' ? node.broker?.store.find(topic.id, index) : undefined;
}

function highWatermarkOf(cluster: Cluster | null, brokerId: number, partition: PartitionHistory) {
  const replica = liveReplica(cluster, brokerId, partition);
  return replica ? Number(replica.highWatermark) : null;
}

function* findViolations(files: MemoryFiles, cluster: Cluster | null, partition: PartitionHistory) {
  const { name, state, era, wiped, outdated } = partition;
  for (const id of state.replicas) {
    const replica = `${name} on broker ${id}`;
    const log = readReplica(files, id, name);
    const highWatermark = highWatermarkOf(cluster, id, partition);
    for (const flaw of findFlaws(log.batches)) yield `${replica} ${flaw}.`;

    // Once it is up, the cluster has had its chance to notice.
    if (highWatermark !== null) wiped.delete(id);
    if (state.isr.includes(id) && !wiped.has(id)) {
      const held = new Map(log.batches.map(({ baseOffset, checksum }) => [baseOffset, checksum]));
      for (const [offset, { checksum, how }] of era.promises) {
        if (held.get(offset) !== checksum) {
          yield `${replica} is in the ISR, but lacks the batch ${how} at offset ${offset}.`;
        }
      }
      if (era.committed.length > 0 && !startsWith(log.bytes, era.committed)) {
        yield `${replica} is in the ISR, but lacks bytes that were below the high watermark.`;
      }
    }

    if (highWatermark === null || outdated.has(id)) continue;
    if (highWatermark > log.endOffset) {
      yield `${replica} ends at ${log.endOffset}, below its high watermark of ${highWatermark}.`;
    }
    const committed = log.bytesBelow(highWatermark);
    if (startsWith(committed, era.committed)) era.committed = committed;
    else if (!startsWith(era.committed, committed)) {
      yield `${replica} differs from the other replicas below its high watermark of ${highWatermark}.`;
    }
  }
}

/** The controller decides at once, so nothing is left to decide while no action is under way. */
export function findOverdueDecision(cluster: Cluster, { name, state }: PartitionHistory) {
  const { leader, isr, move } = state;
  const isUp = (id: number) => cluster.findNode(id)?.state === 'up';
  if (leader < 0) return isr.some(isUp) ? `${name} is offline, though an in-sync replica is up.` : null;
  if (!isr.every(isUp)) return `${name} counts a broker that is down as in sync.`;
  return move?.to.every((id) => isr.includes(id))
    ? `${name} is still moving, though its new replicas are in sync.`
    : null;
}

/** Folders that a move or a deletion should have removed. Those set aside as stray are kept on purpose. */
export function findLeftovers(files: MemoryFiles, brokerIds: number[], partitions: PartitionHistory[]) {
  return brokerIds.flatMap((id) =>
    [...files.directory(logDirectoryOf(id), 'scandir')]
      .filter(([name, entry]) => entry instanceof Map && !name.endsWith('-stray'))
      .filter(([name]) => !partitions.some((held) => held.name === name && held.state.replicas.includes(id)))
      .map(([name]) => join(logDirectoryOf(id), name)),
  );
}

/** Why the partition has not converged, or null if it has. */
export function findUnrest(
  files: MemoryFiles,
  cluster: Cluster,
  partition: PartitionHistory,
  auditor: Auditor,
) {
  const { name, state } = partition;
  if (state.leader < 0) return `${name} has no leader`;
  if (state.move) return `${name} is still moving`;
  const endOffset = Number(liveReplica(cluster, state.leader, partition)?.log.logEndOffset);
  for (const id of state.replicas) {
    if (!state.isr.includes(id)) return `${name} on broker ${id} is out of sync`;
    if (auditor.differs(files, id, partition)) {
      return `${name} on broker ${id} differs from its leader`;
    }
    if (highWatermarkOf(cluster, id, partition) !== endOffset) {
      return `${name} on broker ${id} has its high watermark short of the log's end`;
    }
  }
  return null;
}

function* findFlaws(batches: StoredBatch[]) {
  const nextSequences = new Map<number, number>();
  let last = { endOffset: 0, leaderEpoch: 0 };
  for (const batch of batches) {
    const { baseOffset, endOffset, producerId, baseSequence } = batch;
    if (baseOffset !== last.endOffset) yield `goes from offset ${last.endOffset} to ${baseOffset}`;
    if (batch.leaderEpoch < last.leaderEpoch) yield `has a leader epoch that falls at offset ${baseOffset}`;
    last = batch;
    if (producerId < 0) continue;
    const due = nextSequences.get(producerId) ?? baseSequence;
    if (baseSequence !== due) {
      yield `${baseSequence < due ? 'repeats' : 'skips'} records of producer ${producerId} at offset ${baseOffset}`;
    }
    nextSequences.set(producerId, baseSequence + endOffset - baseOffset);
  }
}

function startsWith(bytes: Buffer, prefix: Buffer) {
  return bytes.subarray(0, prefix.length).equals(prefix);
}
