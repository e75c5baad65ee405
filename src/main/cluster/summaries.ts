/** The cluster's live state as plain data, for the window. */
import type {
  BrokerSummary,
  ClusterOverview,
  PartitionMove,
  PartitionSummary,
  ReplicaSummary,
  TopicSummary,
} from '../../shared/api/cluster.ts';
import { isInternalTopic } from '../../shared/topic-name.ts';
import { toLogConfig, topicSetting } from '../controller/config/topic-config.ts';
import {
  NO_LEADER,
  type Partition,
  type PartitionState,
  replicationFactorOf,
  type Topic,
} from '../controller/metadata-image.ts';
import type { PlannedMove } from '../controller/move-plans.ts';
import { minInSyncReplicas } from '../replication/replica.ts';
import type { BrokerNode, ReplicaFigures } from './broker-node.ts';
import type { Cluster } from './cluster.ts';
import { groupShards } from './coordination/coordinators.ts';
import { surveyTransactions } from './coordination/open-transactions.ts';
import { countTroubles, type PartitionQuery, troubleOf } from './partition-lists.ts';

/** The local cluster knows every figure. */
type Known<Summary, Figure extends keyof Summary> = Summary & {
  [Name in Figure]: NonNullable<Summary[Name]>;
};
type LocalReplica = Known<ReplicaSummary, 'sizeBytes'>;
type LocalPartition = Known<Omit<PartitionSummary, 'replicas'>, 'logStartOffset' | 'highWatermark'> & {
  replicas: LocalReplica[];
};

const NO_FILES: ReplicaFigures = {
  logStartOffset: 0n,
  highWatermark: 0n,
  logEndOffset: 0n,
  sizeBytes: 0,
  segmentCount: 0,
};

export function summarizeCluster(cluster: Cluster): ClusterOverview {
  const { image, leadership, settings } = cluster.controller;
  const { segmentBytes, indexIntervalBytes } = toLogConfig({}, settings);
  const topics = sortedTopics(cluster).map((topic) => ({
    topic,
    partitions: partitionsOf(topic).map((partition) => summarizePartition(cluster, partition)),
  }));
  const partitions = topics.flatMap((entry) => entry.partitions);
  const { coordinated, strays } = surveyTransactions(cluster);
  return {
    clusterId: cluster.clusterId,
    bootstrap: cluster.address.bootstrap,
    containerBootstrap: cluster.address.containerBootstrap,
    brokers: cluster.nodes.map((node) => summarizeBroker(cluster, node, partitions)),
    topics: topics.map((entry) => summarizeTopic(entry.topic, entry.partitions)),
    misledPartitions: [...image.partitions()].filter((partition) => leadership.isMisled(partition)).length,
    refusalCount: cluster.refusals.size,
    groupCount: groupShards(cluster).shards.reduce((count, shard) => count + shard.all().length, 0),
    openTransactionCount: coordinated.length + strays.size,
    gaps: [],
    ...(cluster.storage.trouble && { storageTrouble: cluster.storage.trouble }),
    defaults: {
      partitions: settings.number('num.partitions'),
      replicationFactor: settings.defaultReplicationFactor(cluster.nodes.length),
      segmentBytes,
      indexIntervalBytes,
    },
  };
}

export function listPartitions(
  cluster: Cluster,
  { topic, broker, only, start, limit }: PartitionQuery,
): PartitionSummary[] {
  return (topic === undefined ? sortedTopics(cluster) : [cluster.controller.requireTopic(topic)])
    .flatMap(partitionsOf)
    .filter(({ state }) => broker === undefined || state.replicas.includes(broker))
    .filter((partition) => only === undefined || troubleOf(summarizePartition(cluster, partition)) === only)
    .slice(start, start + limit)
    .map((partition) => summarizePartition(cluster, partition));
}

export function summarizeMove(cluster: Cluster, move: PlannedMove): PartitionMove {
  const { topic, index, state, to } = move;
  const sizeBytes = Math.max(
    ...summarizePartition(cluster, move).replicas.map((replica) => replica.sizeBytes),
  );
  const copies = to.filter((id) => !state.replicas.includes(id)).length;
  return {
    topic: topic.name,
    partition: index,
    from: [...(state.move?.from ?? state.replicas)],
    to,
    copyBytes: copies * sizeBytes,
  };
}

function sortedTopics({ controller }: Cluster): Topic[] {
  return [...controller.image.topics()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

function partitionsOf(topic: Topic): Partition[] {
  return topic.partitions.map((state, index) => ({ topic, index, state }));
}

function summarizeBroker(
  { controller, links }: Cluster,
  node: BrokerNode,
  partitions: LocalPartition[],
): BrokerSummary {
  const { id, state, stateSinceMs, host, port, logDir } = node;
  const replicas = partitions.flatMap(
    (partition) => partition.replicas.find(({ broker }) => broker === id) ?? [],
  );
  return {
    id,
    state,
    stateSinceMs,
    isolated: controller.leadership.isIsolated(id),
    latencyMs: links.latencyMs(id),
    host,
    port,
    rack: null,
    logDir,
    connections: node.broker?.connections.size ?? 0,
    leaderCount: partitions.filter(({ leader }) => leader === id).length,
    replicaCount: replicas.length,
    sizeBytes: totalBytes(replicas),
    recordsPerSecond: node.traffic.history(),
  };
}

function summarizeTopic(topic: Topic, partitions: LocalPartition[]): TopicSummary {
  return {
    name: topic.name,
    id: topic.id,
    isInternal: isInternalTopic(topic.name),
    partitionCount: partitions.length,
    replicationFactor: replicationFactorOf(topic.partitions[0]),
    ...countTroubles(partitions),
    offsetCount: partitions.reduce(
      (sum, { highWatermark, logStartOffset }) => sum + highWatermark - logStartOffset,
      0n,
    ),
    sizeBytes: totalBytes(partitions.flatMap(({ replicas }) => replicas)),
  };
}

function summarizePartition(cluster: Cluster, { topic, index, state }: Partition): LocalPartition {
  const copies = state.replicas.map((broker) => {
    const node = cluster.findNode(broker);
    return { broker, online: node?.state === 'up', ...(node?.figures(topic.id, index) ?? NO_FILES) };
  });
  const ahead =
    copies.find(({ broker }) => broker === state.leader) ??
    copies.reduce((a, b) => (b.logEndOffset > a.logEndOffset ? b : a));
  const wantedInSync = Number(
    topicSetting('min.insync.replicas', topic.configs, cluster.controller.settings),
  );
  return {
    topic: topic.name,
    partition: index,
    leader: state.leader === NO_LEADER ? null : state.leader,
    leaderEpoch: state.leaderEpoch,
    logStartOffset: ahead.logStartOffset,
    highWatermark: ahead.highWatermark,
    minInSyncReplicas: minInSyncReplicas(wantedInSync, state),
    replicas: copies.map(({ broker, online, logEndOffset, sizeBytes, segmentCount }) => ({
      broker,
      online,
      inSync: state.isr.includes(broker),
      lag: logEndOffset < ahead.logEndOffset ? ahead.logEndOffset - logEndOffset : 0n,
      moving: movement(state, broker),
      logEndOffset,
      sizeBytes,
      segmentCount,
    })),
  };
}

function movement({ move }: PartitionState, broker: number): ReplicaSummary['moving'] {
  if (!move) return null;
  if (!move.to.includes(broker)) return 'removing';
  return move.from.includes(broker) ? null : 'adding';
}

function totalBytes(replicas: readonly LocalReplica[]): number {
  return replicas.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
}
