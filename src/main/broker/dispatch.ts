import { apiName } from '../protocol/api-names.ts';
import { readRequestHeader } from '../protocol/frames.ts';
import { Reader } from '../protocol/reader.ts';
import { type Api, CloseConnection, type Reply, type RequestContext, type Services } from './api.ts';
import { alterConfigs } from './apis/alter-configs.ts';
import { alterPartitionReassignments } from './apis/alter-partition-reassignments.ts';
import { apiVersions, refuseApiVersions } from './apis/api-versions.ts';
import { createPartitions } from './apis/create-partitions.ts';
import { createTopics } from './apis/create-topics.ts';
import { deleteRecords } from './apis/delete-records.ts';
import { deleteTopics } from './apis/delete-topics.ts';
import { describeCluster } from './apis/describe-cluster.ts';
import { describeConfigs } from './apis/describe-configs.ts';
import { describeLogDirs } from './apis/describe-log-dirs.ts';
import { describeProducers } from './apis/describe-producers.ts';
import { electLeaders } from './apis/elect-leaders.ts';
import { fetch } from './apis/fetch.ts';
import { findCoordinator } from './apis/find-coordinator.ts';
import { GROUP_APIS } from './apis/groups/index.ts';
import { incrementalAlterConfigs } from './apis/incremental-alter-configs.ts';
import { initProducerId } from './apis/init-producer-id.ts';
import { listConfigResources } from './apis/list-config-resources.ts';
import { listOffsets } from './apis/list-offsets.ts';
import { listPartitionReassignments } from './apis/list-partition-reassignments.ts';
import { metadata } from './apis/metadata.ts';
import { offsetForLeaderEpoch } from './apis/offset-for-leader-epoch.ts';
import { produce } from './apis/produce.ts';
import { saslAuthenticate, saslHandshake } from './apis/sasl.ts';
import { TRANSACTION_APIS } from './apis/transactions/index.ts';

/** Room for every partition with all its replicas. Each element costs time in which no other client is served. */
const MAX_REQUEST_ELEMENTS = 250_000;

const versionsApi = apiVersions(() => APIS);

/** One list for both dispatch and ApiVersions, so that the two cannot disagree. */
const APIS: readonly Api[] = [
  produce,
  fetch,
  listOffsets,
  metadata,
  findCoordinator,
  saslHandshake,
  saslAuthenticate,
  versionsApi,
  createTopics,
  deleteTopics,
  deleteRecords,
  initProducerId,
  offsetForLeaderEpoch,
  describeConfigs,
  alterConfigs,
  listConfigResources,
  describeLogDirs,
  createPartitions,
  electLeaders,
  incrementalAlterConfigs,
  alterPartitionReassignments,
  listPartitionReassignments,
  describeCluster,
  describeProducers,
  ...GROUP_APIS,
  ...TRANSACTION_APIS,
];

const apisByKey = new Map(APIS.map((api) => [api.key, api]));

/** Answers one request, given without its size prefix. Throws where the connection has to close. */
export function dispatch(
  frame: Buffer,
  services: Services,
  { client, signal, refusals, inSlices }: Omit<RequestContext, 'version' | 'clientId'>,
): Reply | Promise<Reply> {
  const reader = new Reader(frame, MAX_REQUEST_ELEMENTS);
  const { apiKey, apiVersion: version, correlationId, clientId } = readRequestHeader(reader);
  client.id = clientId;
  const api = apisByKey.get(apiKey);
  const name = api?.name ?? apiName(apiKey) ?? `API key ${apiKey}`;
  refusals.begin(name);
  if (!api) {
    throw new CloseConnection(
      `${name} is not supported`,
      'Turn off the feature of the client that needs it.',
    );
  }
  client.requestCount++;
  client.lastRequest = name;
  const { min, max } = api.served;
  if (version >= min && version <= max) {
    return api.respond(reader, correlationId, services, {
      client,
      version,
      clientId,
      signal,
      refusals,
      inSlices,
    });
  }
  if (api === versionsApi) {
    refusals.end();
    return refuseApiVersions(correlationId);
  }
  throw new CloseConnection(
    `${name} is served in versions ${min} to ${max}, not ${version}`,
    version < min
      ? 'Upgrade the client, or raise the Kafka version that it is set to. Kafka 4 refuses this version too.'
      : 'Let the client ask the broker for its versions, or lower the Kafka version that it is set to.',
  );
}
