import type {
  ClusterOverview,
  ConfigEntry,
  PartitionSummary,
  ProduceResult,
} from '../../shared/api/cluster.ts';
import { CordwoodError } from '../../shared/errors.ts';
import { describeTopicConfigs } from '../controller/config/topic-config.ts';
import type { NewTopic } from '../controller/topic-plans.ts';
import type { TopicPartition } from '../format/partition-folder-name.ts';
import type { PartitionView } from '../log/partition-view.ts';
import { readProducedBatch } from '../log/validate-batch.ts';
import type { Cluster } from './cluster.ts';
import { listPartitions, summarizeCluster } from './summaries.ts';

/** What the app may ask of a running cluster. Arguments and results are plain data, so they cross threads. */
export interface ClusterControl {
  overview(): ClusterOverview;
  partitions(query: { topic?: string; start: number; limit: number }): PartitionSummary[];
  partitionCount(topic: string): number;
  configs(topic: string): ConfigEntry[];
  createTopic(topic: NewTopic): Promise<void>;
  addPartitions(topic: string, total: number): Promise<void>;
  deleteTopic(topic: string): Promise<void>;
  /** Appends a batch exactly as a Produce request would. */
  produce(target: TopicPartition, batch: Uint8Array): Promise<ProduceResult>;
  view(replica: TopicPartition & { broker: number }): PartitionView;
}

export function controlCluster(cluster: Cluster): ClusterControl {
  const { controller, nodes } = cluster;
  return {
    overview: () => summarizeCluster(cluster),
    partitions: (query) => listPartitions(cluster, query),
    partitionCount: (topic) => controller.requireTopic(topic).partitions.length,

    configs: (topic) =>
      describeTopicConfigs(controller.requireTopic(topic).configs, cluster.environment.settings).map(
        ({ name, value, source, definition }) => ({ name, value, source, honoured: !definition.ignored }),
      ),

    createTopic(topic) {
      controller.createTopic(topic);
      return controller.synced();
    },

    addPartitions(topic, total) {
      controller.addPartitions(controller.requireTopic(topic), total);
      return controller.synced();
    },

    deleteTopic(topic) {
      controller.deleteTopic(controller.requireTopic(topic));
      return controller.synced();
    },

    async produce({ topic: name, partition }, bytes) {
      const topic = controller.requireTopic(name);
      const node = nodes[topic.partitions[partition]?.leader ?? -1];
      if (!node)
        throw new CordwoodError('not-found', `Topic ${name} has no partition ${partition}.`, 'partition');
      const replica = node.broker.replicas.requireLeader(topic, partition);
      const batch = readProducedBatch(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
      const { baseOffset } = replica.appendAsLeader(batch);
      node.broker.services.onProduced(batch.header.recordCount);
      await replica.settle();
      return { partition, offset: baseOffset, broker: node.id };
    },

    view({ topic, partition, broker }) {
      const replica = nodes[broker]?.broker.replicas.find(controller.requireTopic(topic), partition);
      if (!replica)
        throw new CordwoodError('not-found', `Broker ${broker} holds no replica of ${topic}-${partition}.`);
      return replica.view();
    },
  };
}
