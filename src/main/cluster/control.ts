import type { CleanupReport } from '../../shared/api/cleanup.ts';
import type {
  ClientSummary,
  ClusterEvent,
  ClusterOverview,
  PartitionMove,
  PartitionSummary,
  ProduceResult,
} from '../../shared/api/cluster.ts';
import type { RefusedRequest } from '../../shared/api/refusals.ts';
import { CordwoodError } from '../../shared/errors.ts';
import { isInternalTopic } from '../../shared/topic-name.ts';
import { nameOf, type Partition, requirePartition } from '../controller/metadata-image.ts';
import { planDrain, planRebalance } from '../controller/move-plans.ts';
import type { NewTopic } from '../controller/topic-plans.ts';
import { internalTopicRefusal } from '../coordinator/internal-topics.ts';
import type { TopicPartition } from '../format/partition-folder-name.ts';
import type { PartitionView } from '../log/partition-view.ts';
import { readProducedBatch } from '../log/validate-batch.ts';
import { type BrokerControl, controlBrokers } from './broker-control.ts';
import { cleanUp, type CleanupRequest } from './cleanup/index.ts';
import type { Cluster } from './cluster.ts';
import { type ConfigControl, controlConfigs } from './config-control.ts';
import { offline } from './coordination/coordinators.ts';
import { controlGroups, type GroupControl } from './coordination/group-control.ts';
import type { ClusterAddress, TopicOptions } from './options.ts';
import type { PartitionQuery } from './partition-lists.ts';
import { type TopicReplica, viewReplica, viewTopic } from './replica-views.ts';
import { controlSnapshots, type SnapshotControl } from './snapshots/control.ts';
import { describeStrip, type StripSource } from './strip.ts';
import { listPartitions, summarizeCluster, summarizeMove } from './summaries.ts';
import { type OwnTransaction, runTransaction } from './coordination/own-transaction.ts';
import { controlTransactions, type TransactionControl } from './coordination/transaction-control.ts';
import { describeDifference, toNewTopic } from './wanted-topics.ts';
import { controlWrites, type WriteControl } from './write-control.ts';

/** What tells a topic from one of the same name, in another cluster or from before a deletion. */
export interface TopicIdentity {
  clusterId: string;
  /** Null if there is no such topic. */
  topicId: string | null;
}

/** What the app may ask of a running cluster. Arguments and results are plain data, so they cross threads. */
export interface ClusterControl
  extends BrokerControl, GroupControl, TransactionControl, ConfigControl, WriteControl, SnapshotControl {
  address(): ClusterAddress;
  overview(): ClusterOverview;
  identify(topic: string): TopicIdentity;
  partitions(query: PartitionQuery): PartitionSummary[];
  clients(query: { broker: number; start: number; limit: number }): ClientSummary[];
  events(query: { broker?: number; group?: string; limit: number }): ClusterEvent[];
  refusals(): RefusedRequest[];
  clearRefusals(): void;
  /** Gives up what one broker lacks, which must be the trouble that is shown. False for the data folder itself, which takes a new cluster. */
  startAfresh(folder: string): Promise<boolean>;
  createTopic(topic: NewTopic): Promise<void>;
  /** Leaves one that exists as it is, and says how it differs. */
  ensureTopic(topic: TopicOptions): Promise<{ created: boolean; difference: string | null }>;
  addPartitions(topic: string, total: number): Promise<void>;
  deleteTopic(topic: string): Promise<void>;
  electPreferred(): Promise<number>;
  forceElection(partition: TopicPartition): Promise<void>;
  planMoves(without?: number): PartitionMove[];
  move(moves: readonly (TopicPartition & { to: number[] | null })[]): Promise<void>;
  /** Appends a batch as a Produce request with `acks=1` would. */
  produce(target: TopicPartition, batch: Uint8Array): Promise<ProduceResult>;
  /** Writes a whole transaction, as a producer would. */
  runTransaction(target: TopicPartition, transaction: OwnTransaction): Promise<void>;
  strip(replica: TopicPartition & { broker?: number }): StripSource;
  previewCleanup(request: CleanupRequest): Promise<CleanupReport>;
  cleanUp(request: CleanupRequest): Promise<CleanupReport>;
  /** As `view` would give it now: of `segment`, if named, or of the whole log. */
  generation(replica: TopicPartition & { broker: number; segment?: bigint }): number | undefined;
  /** From `segment` on, if named. Just the folder when its broker is down, since only the files can tell then. */
  view(replica: TopicPartition & { broker: number; segment?: bigint }): PartitionView | string;
  replicas(topic: string, partition?: number): TopicReplica[];
}

export function controlCluster(cluster: Cluster): ClusterControl {
  const { controller } = cluster;
  const { image, leadership } = controller;
  const locate = ({ topic, partition }: TopicPartition): Partition =>
    requirePartition(controller.requireTopic(topic), partition);
  const durably = async <Value>(change: () => Value): Promise<Value> => {
    const value = change();
    await controller.synced();
    return value;
  };

  return {
    ...controlBrokers(cluster),
    ...controlGroups(cluster),
    ...controlTransactions(cluster),
    ...controlConfigs(cluster),
    ...controlWrites(cluster),
    ...controlSnapshots(cluster),
    address: () => cluster.address,
    overview: () => summarizeCluster(cluster),
    identify: (topic) => ({ clusterId: cluster.clusterId, topicId: image.topicNamed(topic)?.id ?? null }),
    partitions: (query) => listPartitions(cluster, query),
    events: (query) => cluster.timeline.list(query),
    refusals: () => cluster.refusals.list(),
    clearRefusals: () => cluster.refusals.clear(),
    startAfresh: (folder) => cluster.storage.startAfresh(folder),

    clients: ({ broker, start, limit }) =>
      [...(cluster.requireNode(broker).broker?.connections ?? [])]
        .slice(start, start + limit)
        .map((connection) => connection.summary()),

    createTopic: (topic) => durably(() => void controller.createTopic(topic)),
    ensureTopic: (topic) =>
      durably(() => {
        if (image.topicNamed(topic.name)) {
          return { created: false, difference: describeDifference(topic, controller) };
        }
        controller.createTopic(toNewTopic(topic));
        return { created: true, difference: null };
      }),
    addPartitions: (topic, total) =>
      durably(() => void controller.addPartitions(controller.requireTopic(topic), total)),
    deleteTopic: (topic) => durably(() => controller.deleteTopic(controller.requireTopic(topic))),
    electPreferred: () => durably(() => leadership.electAllPreferred()),
    forceElection: (partition) => durably(() => leadership.elect(locate(partition), 'unclean')),

    planMoves(without) {
      const moves =
        without === undefined ? planRebalance(image) : planDrain(image, cluster.requireNode(without).id);
      return moves.map((move) => summarizeMove(cluster, move));
    },

    move: (moves) => durably(() => leadership.move(new Map(moves.map((move) => [locate(move), move.to])))),

    async produce(target, bytes) {
      const partition = locate(target);
      const services = cluster.findNode(partition.state.leader)?.broker?.services;
      if (!services) throw offline(partition);
      if (isInternalTopic(target.topic)) throw internalTopicRefusal(target.topic);
      const leader = services.replicas.requireLeader(partition.topic, partition.index);
      const batch = readProducedBatch(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
      const { baseOffset } = leader.append(batch, { waitsForIsr: false });
      services.onProduced(batch.header.recordCount);
      await leader.replica.flushIfDue();
      return { partition: partition.index, offset: baseOffset, broker: services.brokerId };
    },

    runTransaction: (target, transaction) => runTransaction(cluster, locate(target), transaction),

    strip: ({ broker, ...target }) => describeStrip(cluster, locate(target), broker),
    previewCleanup: (request) => cleanUp(cluster, request, true),
    cleanUp: (request) => cleanUp(cluster, request, false),
    generation({ broker, segment, ...target }) {
      const log = cluster
        .findNode(broker)
        ?.broker?.store.find(locate(target).topic.id, target.partition)?.log;
      return (segment === undefined ? log : log?.segments.find(({ baseOffset }) => baseOffset === segment))
        ?.generation;
    },

    view({ broker, segment, ...target }) {
      const partition = locate(target);
      const view = viewReplica(cluster, partition, broker);
      if (view === null) {
        throw new CordwoodError('not-found', `Broker ${broker} holds no replica of ${nameOf(partition)}.`);
      }
      if (typeof view === 'string') return view;
      return {
        ...view,
        segments: view.segments.filter(({ baseOffset }) => baseOffset >= (segment ?? baseOffset)),
      };
    },
    replicas: (topic, partition) => viewTopic(cluster, topic, partition),
  };
}
