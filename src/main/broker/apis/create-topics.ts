import { describeTopicConfigs } from '../../controller/config/describe.ts';
import type { NewTopic } from '../../controller/topic-plans.ts';
import type { Draft } from '../../protocol/api-codec.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import {
  type CreatableTopic,
  type CreatableTopicResult,
  CreateTopicsApi,
} from '../../protocol/generated/create-topics.ts';
import { errorFields, orRefusal, Refusal } from '../../protocol/refusal.ts';
import { defineApi, repeated } from '../api.ts';
import { CONFIG_SOURCE } from './config-resources.ts';
import { excessOf } from './excess-partitions.ts';

const USE_DEFAULT = -1;

export const createTopics = defineApi(CreateTopicsApi, {
  versions: { min: 2, max: 7 },
  async handle({ topics, validateOnly }, { controller, settings }, { inSlices }) {
    const twice = repeated(topics.map(({ name }) => name));
    const distinct = [...new Map(topics.map((topic) => [topic.name, topic])).values()];
    const usual = settings.number('num.partitions');
    const excess = excessOf(
      distinct.map(
        ({ assignments, numPartitions }) =>
          assignments.length || (numPartitions === USE_DEFAULT ? usual : numPartitions),
      ),
    );
    const create = (request: CreatableTopic): Draft<CreatableTopicResult> => {
      const { name } = request;
      const topic =
        excess ??
        orRefusal(() => {
          if (twice.has(name)) throw new Refusal(ErrorCode.INVALID_REQUEST, 'Duplicate topic name.');

          return controller.createTopic(toNewTopic(request), { validateOnly });
        });
      if (topic instanceof Refusal) return { name, ...errorFields(topic) };
      return {
        name,
        ...errorFields(topic),
        topicId: topic.id,
        numPartitions: topic.partitions.length,
        replicationFactor: topic.partitions[0]?.replicas.length,
        configs: describeTopicConfigs(topic.configs, settings).map((config) => ({
          name: config.name,
          value: config.value,
          configSource: CONFIG_SOURCE[config.source],
        })),
      };
    };
    const results: Draft<CreatableTopicResult>[] = [];
    await inSlices(distinct.map((request) => () => results.push(create(request))));
    await controller.synced();
    return { topics: results };
  },
});

function toNewTopic({
  name,
  numPartitions,
  replicationFactor,
  assignments,
  configs,
}: CreatableTopic): NewTopic {
  if (assignments.length === 0) {
    return {
      name,
      configs,
      ...(numPartitions !== USE_DEFAULT && { partitions: numPartitions }),
      ...(replicationFactor !== USE_DEFAULT && { replicationFactor }),
    };
  }
  if (numPartitions !== USE_DEFAULT || replicationFactor !== USE_DEFAULT) {
    throw new Refusal(
      ErrorCode.INVALID_REQUEST,
      'With an assignment, the partition and replica counts must be -1.',
    );
  }
  const sorted = assignments.toSorted((a, b) => a.partitionIndex - b.partitionIndex);
  if (sorted.some(({ partitionIndex }, place) => partitionIndex !== place)) {
    throw new Refusal(
      ErrorCode.INVALID_REPLICA_ASSIGNMENT,
      'Assigned partitions must count up from 0, once each.',
    );
  }
  return { name, configs, assignments: sorted.map(({ brokerIds }) => brokerIds) };
}
