import { isInternalTopic, topicNameProblem } from '../../../shared/topic-name.ts';
import { NO_LEADER, type Topic } from '../../controller/metadata-image.ts';
import { ensureInternalTopic } from '../../coordinator/internal-topics.ts';
import type { Draft } from '../../protocol/api-codec.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import { MetadataApi, type MetadataResponseTopic } from '../../protocol/generated/metadata.ts';
import { orRefusal, Refusal } from '../../protocol/refusal.ts';
import { ZERO_UUID } from '../../protocol/uuid.ts';
import { CloseConnection, defineApi, type Services } from '../api.ts';
import { ALL_CLUSTER_OPERATIONS, ALL_TOPIC_OPERATIONS } from './authorized-operations.ts';
import { excessOf } from './excess-partitions.ts';

/** Kafka's own, which must never come to be as plain topics. */
const RESERVED_TOPICS = new Set(['__share_group_state', '__cluster_metadata']);

export const metadata = defineApi(MetadataApi, {
  versions: { min: 0, max: 12 },
  async handle(request, services, { version, refusals, inSlices }) {
    const { controller, settings } = services;
    const asked = version === 0 && request.topics?.length === 0 ? null : request.topics;
    const ids = new Set(asked?.map(({ topicId }) => topicId).filter((id) => id !== ZERO_UUID));
    if (version < 12 && (ids.size > 0 || asked?.some(({ name }) => name === null))) {
      throw new CloseConnection(`Metadata version ${version} cannot ask for a topic by its id`);
    }
    const names = new Set(ids.size > 0 ? [] : asked?.map(({ name }) => name ?? ''));

    const failures = new Map<string, ErrorCode>();
    if (request.allowAutoTopicCreation && settings.flag('auto.create.topics.enable')) {
      const missing = [...names].filter(
        (name) => !controller.image.topicNamed(name) && !RESERVED_TOPICS.has(name),
      );
      const excess = excessOf(missing.map(() => settings.number('num.partitions')));
      const create = (name: string): void => {
        // Another client may have made it between two slices.
        if (controller.image.topicNamed(name)) return;
        const outcome =
          excess ??
          orRefusal(() =>
            isInternalTopic(name) ? ensureInternalTopic(name, services) : controller.createTopic({ name }),
          );
        if (!(outcome instanceof Refusal)) return;
        failures.set(name, outcome.code);
        refusals.tell(outcome);
      };
      if (missing.length > 0) {
        await inSlices(missing.map((name) => () => create(name)));
        // The finished topic is the one answer that every client copes with.
        await controller.synced();
      }
    }

    const { image } = controller;
    const operations = request.includeTopicAuthorizedOperations
      ? { topicAuthorizedOperations: ALL_TOPIC_OPERATIONS }
      : {};
    const describe = (topic: Topic | undefined): Draft<MetadataResponseTopic> | undefined =>
      topic && { ...describeTopic(topic, services), ...operations };
    return {
      brokers: services.liveBrokers().map(({ id, host, port }) => ({ nodeId: id, host, port })),
      clusterId: services.clusterId,
      // Any broker takes admin requests, and this one is known to be up.
      controllerId: services.brokerId,
      topics: [
        ...(asked ? [] : [...image.topics()].flatMap((topic) => describe(topic) ?? [])),
        ...[...ids].map(
          (topicId) =>
            describe(image.topicWithId(topicId)) ?? {
              errorCode: ErrorCode.UNKNOWN_TOPIC_ID,
              name: null,
              topicId,
            },
        ),
        ...[...names].map(
          (name) =>
            describe(image.topicNamed(name)) ?? {
              errorCode: failures.get(name) ?? absenceCode(name),
              name,
              ...operations,
            },
        ),
      ],
      ...(request.includeClusterAuthorizedOperations && {
        clusterAuthorizedOperations: ALL_CLUSTER_OPERATIONS,
      }),
    };
  },
});

function absenceCode(name: string): ErrorCode {
  return topicNameProblem(name) ? ErrorCode.INVALID_TOPIC_EXCEPTION : ErrorCode.UNKNOWN_TOPIC_OR_PARTITION;
}

function describeTopic(
  { id, name, partitions }: Topic,
  { liveBrokers }: Services,
): Draft<MetadataResponseTopic> {
  const live = new Set(liveBrokers().map((broker) => broker.id));
  return {
    name,
    topicId: id,
    isInternal: isInternalTopic(name),
    partitions: partitions.map(({ leader, leaderEpoch, replicas, isr }, partitionIndex) => ({
      errorCode: live.has(leader) ? ErrorCode.NONE : ErrorCode.LEADER_NOT_AVAILABLE,
      partitionIndex,
      leaderId: live.has(leader) ? leader : NO_LEADER,
      leaderEpoch,
      replicaNodes: replicas,
      isrNodes: isr,
      offlineReplicas: replicas.filter((replica) => !live.has(replica)),
    })),
  };
}
