/** The cluster's live state as plain data, for the window. */
import type {
  BrokerSummary,
  ClusterOverview,
  PartitionSummary,
  TopicSummary,
} from '../../shared/api/cluster.ts';
import { toLogConfig } from '../controller/config/topic-config.ts';
import { NO_LEADER, type PartitionState, type Topic } from '../controller/metadata-image.ts';
import type { BrokerNode, Cluster } from './cluster.ts';

export function summarizeCluster(cluster: Cluster): ClusterOverview {
  const { settings } = cluster.environment;
  const { segmentBytes, indexIntervalBytes } = toLogConfig({}, settings);
  return {
    clusterId: cluster.clusterId,
    bootstrap: cluster.address.bootstrap,
    brokers: cluster.nodes.map(summarizeBroker),
    topics: sortedTopics(cluster).map((topic) => summarizeTopic(cluster, topic)),
    defaults: {
      partitions: settings.number('num.partitions'),
      replicationFactor: settings.number('default.replication.factor'),
      segmentBytes,
      indexIntervalBytes,
    },
  };
}

export function listPartitions(
  cluster: Cluster,
  query: { topic?: string; start: number; limit: number },
): PartitionSummary[] {
  const topics =
    query.topic === undefined ? sortedTopics(cluster) : [cluster.controller.requireTopic(query.topic)];
  return topics
    .flatMap((topic) => topic.partitions.map((state, index) => ({ topic, index, state })))
    .slice(query.start, query.start + query.limit)
    .map(({ topic, index, state }) => summarizePartition(cluster, topic, index, state));
}

function sortedTopics({ controller }: Cluster): Topic[] {
  return [...controller.image.topics()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

function summarizeBroker({ id, host, port, logDir, broker }: BrokerNode): BrokerSummary {
  const replicas = [...broker.replicas.all()];
  return {
    id,
    host,
    port,
    logDir,
    connections: broker.connections.size,
    leaderCount: replicas.filter(({ state }) => state.leader === id).length,
    replicaCount: replicas.length,
    sizeBytes: replicas.reduce((sum, { log }) => sum + log.sizeBytes, 0),
    recordsPerSecond: broker.traffic.history(),
  };
}

function summarizeTopic(cluster: Cluster, topic: Topic): TopicSummary {
  const partitions = topic.partitions.map((state, index) => summarizePartition(cluster, topic, index, state));
  return {
    name: topic.name,
    id: topic.id,
    partitionCount: partitions.length,
    replicationFactor: partitions[0]?.replicas.length ?? 0,
    offsetCount: partitions.reduce(
      (sum, { highWatermark, logStartOffset }) => sum + highWatermark - logStartOffset,
      0n,
    ),
    sizeBytes: partitions
      .flatMap(({ replicas }) => replicas)
      .reduce((sum, { sizeBytes }) => sum + sizeBytes, 0),
  };
}

function summarizePartition(
  { nodes }: Cluster,
  topic: Topic,
  index: number,
  state: PartitionState,
): PartitionSummary {
  const leader = nodes[state.leader]?.broker.replicas.find(topic, index);
  return {
    topic: topic.name,
    partition: index,
    leader: state.leader === NO_LEADER ? null : state.leader,
    leaderEpoch: state.leaderEpoch,
    logStartOffset: leader?.log.logStartOffset ?? 0n,
    highWatermark: leader?.highWatermark ?? 0n,
    replicas: state.replicas.map((broker) => {
      const log = nodes[broker]?.broker.replicas.find(topic, index)?.log;
      return {
        broker,
        inSync: state.isr.includes(broker),
        logEndOffset: log?.logEndOffset ?? 0n,
        sizeBytes: log?.sizeBytes ?? 0,
        segmentCount: log?.segments.length ?? 0,
      };
    }),
  };
}
