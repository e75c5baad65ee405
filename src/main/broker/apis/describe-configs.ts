import { topicNameProblem } from '../../../shared/topic-name.ts';
import {
  describeBrokerConfigs,
  type DescribedConfig,
  describeTopicConfigs,
} from '../../controller/config/topic-config.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import {
  DescribeConfigsApi,
  type DescribeConfigsResource,
} from '../../protocol/generated/describe-configs.ts';
import { errorFields, orRefusal, Refusal } from '../../protocol/refusal.ts';
import { defineApi, type Services } from '../api.ts';

export const CONFIG_SOURCE = { topic: 1, broker: 4, default: 5 };
const CONFIG_TYPE = { boolean: 1, string: 2, int: 3, long: 5, double: 6, list: 7 };
export const TOPIC = 2;
export const BROKER = 4;

export const describeConfigs = defineApi(DescribeConfigsApi, {
  versions: { min: 1, max: 4 },
  handle: ({ resources, includeSynonyms }, services) => ({
    results: resources.map((resource) => {
      const { resourceType, resourceName } = resource;
      const described = orRefusal(() => describe(resource, services));
      const wanted = new Set(resource.configurationKeys);
      const configs = (described instanceof Refusal ? [] : described)
        .filter(({ name }) => wanted.size === 0 || wanted.has(name))
        .map(({ name, value, source, definition, levels }) => ({
          name,
          value,
          readOnly: resourceType === BROKER,
          configSource: CONFIG_SOURCE[source],
          configType: CONFIG_TYPE[definition.rule.type],
          synonyms: includeSynonyms
            ? levels.map((level) => ({ ...level, source: CONFIG_SOURCE[level.source] }))
            : [],
          documentation: null,
        }));
      return { resourceType, resourceName, configs, ...errorFields(described) };
    }),
  }),
});

function describe(
  { resourceType, resourceName }: DescribeConfigsResource,
  services: Services,
): DescribedConfig[] {
  const { controller, settings, brokerId } = services;
  if (resourceType === TOPIC) {
    const problem = topicNameProblem(resourceName);
    if (problem) throw new Refusal(ErrorCode.INVALID_TOPIC_EXCEPTION, problem);
    return describeTopicConfigs(controller.requireTopic(resourceName).configs, settings);
  }
  if (resourceType !== BROKER) {
    throw new Refusal(ErrorCode.INVALID_REQUEST, `Resource type ${resourceType} has no configs here.`);
  }
  // The empty name asks for cluster-wide defaults set while running, and there are none.
  if (resourceName === '') return [];
  if (resourceName === String(brokerId)) {
    return describeBrokerConfigs(settings, controller.image.brokerIds.length);
  }
  throw new Refusal(ErrorCode.INVALID_REQUEST, `This is broker ${brokerId}, not "${resourceName}".`);
}
