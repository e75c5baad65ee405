/** Sets what the coordinators think is open beside what the logs say is. */
import type { OpenTransaction, TransactionPartition } from '../../../shared/api/transactions.ts';
import { TRANSACTIONS_TOPIC } from '../../../shared/topic-name.ts';
import { partitionFolderName } from '../../format/partition-folder-name.ts';
import type { OpenTransaction as LogTransaction } from '../../log/producer-state.ts';
import type { Leader } from '../../replication/leader.ts';
import type { TransactionShard } from '../../transactions/shard.ts';
import type { Transaction } from '../../transactions/transaction-store.ts';
import type { LiveCluster } from './live-cluster.ts';
import { allShards, leaderOf } from './coordinators.ts';

/** A transaction's records in one partition, which no marker follows yet. */
export interface Unmarked extends LogTransaction {
  leader: Leader;
}

export interface Survey {
  coordinated: { shard: TransactionShard; transaction: Transaction; unmarked: Unmarked[] }[];
  /** By producer id, those that no coordinator that is up will end. */
  strays: Map<bigint, Unmarked[]>;
  shards: TransactionShard[];
  unavailablePartitions: number[];
}

export function unmarkedByProducer(cluster: LiveCluster): Map<bigint, Unmarked[]> {
  const byProducer = new Map<bigint, Unmarked[]>();
  for (const partition of cluster.controller.image.partitions()) {
    const leader = leaderOf(cluster, partition);
    if (!leader) continue;
    for (const open of leader.replica.log.producers.openTransactions()) {
      const unmarked = byProducer.get(open.producerId) ?? [];
      byProducer.set(open.producerId, unmarked);
      unmarked.push({ ...open, leader });
    }
  }
  return byProducer;
}

export function surveyTransactions(cluster: LiveCluster): Survey {
  const found = allShards(cluster, TRANSACTIONS_TOPIC, ({ transactions }) => transactions.shards());
  const strays = unmarkedByProducer(cluster);
  const coordinated = found.shards.flatMap((shard) =>
    shard.log.state.open().map((transaction) => {
      const all = strays.get(transaction.producerId) ?? [];
      const isEnrolled = ({ leader }: Unmarked): boolean =>
        shard.log.state.enrolledAt(transaction.id, leader.replica.identity) !== undefined;
      const rest = all.filter((unmarked) => !isEnrolled(unmarked));
      if (rest.length > 0) strays.set(transaction.producerId, rest);
      else strays.delete(transaction.producerId);
      return { shard, transaction, unmarked: all.filter(isEnrolled) };
    }),
  );
  return { ...found, coordinated, strays };
}

/** Oldest first. */
export function describeSurvey({
  coordinated,
  strays,
  shards,
  unavailablePartitions,
}: Survey): OpenTransaction[] {
  const known = coordinated.map(({ shard, transaction, unmarked }): OpenTransaction => {
    const { id, producerId, producerEpoch, state, startedAtMs, timeoutMs } = transaction;
    const written = new Map(unmarked.map((entry) => [entry.leader.replica.name, describeUnmarked(entry)]));
    return {
      transactionalId: id,
      producerId,
      producerEpoch,
      state: state === 'PrepareCommit' || state === 'PrepareAbort' ? state : 'Ongoing',
      startedAtMs,
      timeoutMs,
      coordinator: shard.log.leader.replica.brokerId,
      partitions: transaction.partitions.map(
        (partition) =>
          written.get(partitionFolderName(partition)) ?? {
            ...partition,
            firstOffset: null,
            offsetsHeldBack: null,
          },
      ),
    };
  });
  const everyId = strays.size === 0 ? [] : shards.flatMap(({ log }) => [...log.state.transactions.values()]);
  const idsByProducer = new Map(everyId.map(({ producerId, id }) => [producerId, id]));
  const others = [...strays].map(([producerId, unmarked]): OpenTransaction => ({
    transactionalId: idsByProducer.get(producerId) ?? null,
    producerId,
    producerEpoch: unmarked.reduce((highest, { producerEpoch }) => Math.max(highest, producerEpoch), 0),
    state: unavailablePartitions.length === 0 || idsByProducer.has(producerId) ? 'Hanging' : 'Unknown',
    // A log remembers only when the producer last wrote.
    startedAtMs: unmarked.reduce(
      (first, { lastTimestamp }) => Math.min(first, Number(lastTimestamp)),
      Infinity,
    ),
    timeoutMs: null,
    coordinator: null,
    partitions: unmarked.map(describeUnmarked),
  }));
  return [...known, ...others].sort((a, b) => a.startedAtMs - b.startedAtMs);
}

function describeUnmarked({ leader: { replica }, firstOffset, producerId }: Unmarked): TransactionPartition {
  const { identity, highWatermark, lastStableOffset, log } = replica;
  const [oldest] = log.producers.unstable.open.keys();
  const holdsBack = oldest === producerId && firstOffset < highWatermark;
  const from = firstOffset > lastStableOffset ? firstOffset : lastStableOffset;
  return {
    topic: identity.topic,
    partition: identity.partition,
    firstOffset,
    offsetsHeldBack: holdsBack ? highWatermark - from : null,
  };
}
