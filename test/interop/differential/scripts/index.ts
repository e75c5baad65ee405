import { alterConfigs } from './alter-configs.ts';
import { alterPartitionReassignments } from './alter-partition-reassignments.ts';
import { apiVersions } from './api-versions.ts';
import { cleanup, compactedProduce } from './cleanup.ts';
import { createPartitions } from './create-partitions.ts';
import { createTopics } from './create-topics.ts';
import { deleteRecords } from './delete-records.ts';
import { deleteTopics } from './delete-topics.ts';
import { describeCluster } from './describe-cluster.ts';
import { describeConfigs } from './describe-configs.ts';
import { describeLogDirs } from './describe-log-dirs.ts';
import { electLeaders } from './elect-leaders.ts';
import { fetch } from './fetch.ts';
import { findCoordinator } from './find-coordinator.ts';
import { consumerGroupDescribe, deleteGroups, describeGroups, listGroups } from './groups/administration.ts';
import { heartbeat, leaveGroup, syncGroup } from './groups/classic-members.ts';
import { consumerGroupHeartbeat } from './groups/consumer-group-heartbeat.ts';
import { joinGroup } from './groups/join-group.ts';
import { migration } from './groups/migration.ts';
import { offsetCommit, offsetDelete, offsetFetch } from './groups/offsets.ts';
import { staticConsumers } from './groups/static-consumers.ts';
import { subscriptions } from './groups/subscriptions.ts';
import { incrementalAlterConfigs } from './incremental-alter-configs.ts';
import { initProducerId } from './init-producer-id.ts';
import { internalConfigs, internalMetadata, internalPartitions, internalProduce } from './internal-topics.ts';
import { listConfigResources } from './list-config-resources.ts';
import { listOffsets } from './list-offsets.ts';
import { listPartitionReassignments } from './list-partition-reassignments.ts';
import { metadata } from './metadata.ts';
import { offsetForLeaderEpoch } from './offset-for-leader-epoch.ts';
import { produce } from './produce.ts';
import { saslAuthenticate, saslHandshake } from './sasl.ts';
import {
  describeProducers,
  describeTransactions,
  listTransactions,
  writeTxnMarkers,
} from './transactions/administration.ts';
import {
  addOffsetsToTxn,
  addPartitionsToTxn,
  endTxn,
  initTransactionalId,
} from './transactions/coordinator.ts';
import {
  transactionalFetch,
  transactionalListOffsets,
  transactionalProduce,
} from './transactions/records.ts';
import { txnOffsetCommit } from './transactions/txn-offset-commit.ts';

/** These compare the brokers' settings too, so they play on brokers that have the defaults. */
export const PLAIN_SCRIPTS = [
  alterConfigs,
  alterPartitionReassignments,
  apiVersions,
  createPartitions,
  createTopics,
  deleteTopics,
  describeCluster,
  describeConfigs,
  describeLogDirs,
  electLeaders,
  fetch,
  incrementalAlterConfigs,
  initProducerId,
  listConfigResources,
  listOffsets,
  listPartitionReassignments,
  metadata,
  offsetForLeaderEpoch,
  produce,
  saslAuthenticate,
  saslHandshake,
];

/** These need coordinators, or wait for timers. */
export const STORY_SCRIPTS = [
  addOffsetsToTxn,
  addPartitionsToTxn,
  cleanup,
  compactedProduce,
  consumerGroupDescribe,
  consumerGroupHeartbeat,
  deleteGroups,
  deleteRecords,
  describeGroups,
  describeProducers,
  describeTransactions,
  endTxn,
  findCoordinator,
  heartbeat,
  initTransactionalId,
  internalConfigs,
  internalMetadata,
  internalPartitions,
  internalProduce,
  joinGroup,
  leaveGroup,
  listGroups,
  listTransactions,
  migration,
  offsetCommit,
  offsetDelete,
  offsetFetch,
  staticConsumers,
  subscriptions,
  syncGroup,
  transactionalFetch,
  transactionalListOffsets,
  transactionalProduce,
  txnOffsetCommit,
  writeTxnMarkers,
];
