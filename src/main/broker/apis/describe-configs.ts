import { ALL_BROKERS, type ConfigResource } from '../../../shared/api/configs.ts';
import { MAX_PARTITIONS } from '../../../shared/limits.ts';
import type { DescribedConfig } from '../../controller/config/describe.ts';
import { meaningOf } from '../../controller/config/meanings.ts';
import { DescribeConfigsApi } from '../../protocol/generated/describe-configs.ts';
import { errorFields, orRefusal, Refusal } from '../../protocol/refusal.ts';
import { defineApi, type Services } from '../api.ts';
import { CONFIG_SOURCE, invalidRequest, RESOURCE_TYPE, toResource } from './config-resources.ts';

const CONFIG_TYPE = { boolean: 1, string: 2, int: 3, long: 5, double: 6, list: 7 };
/** Above the most topics that a cluster can have. A few bytes of request ask for kilobytes of reply. */
const MAX_RESOURCES = MAX_PARTITIONS + 5000;
const TOO_MANY = invalidRequest(`One request can describe at most ${MAX_RESOURCES} resources.`);

export const describeConfigs = defineApi(DescribeConfigsApi, {
  versions: { min: 1, max: 4 },
  handle: ({ resources, includeSynonyms, includeDocumentation }, services) => ({
    results: resources.map((asked, index) => {
      const { resourceType, resourceName } = asked;
      const wanted = new Set(asked.configurationKeys);
      const configs = orRefusal(() => {
        if (index >= MAX_RESOURCES) return TOO_MANY;
        if (resourceType === RESOURCE_TYPE.brokerLogger && resourceName === String(services.brokerId)) {
          return [];
        }
        const resource = toResource(asked, services.brokerId);
        return listed(resource, services)
          .filter(({ name }) => wanted.size === 0 || wanted.has(name))
          .map(({ name, value, source, definition, levels }) => ({
            name,
            value,
            readOnly: definition.isDynamic === false,
            configSource: CONFIG_SOURCE[source],
            configType: CONFIG_TYPE[definition.rule.type],
            synonyms: includeSynonyms
              ? levels.map((level) => ({ ...level, source: CONFIG_SOURCE[level.source] }))
              : [],
            documentation: includeDocumentation
              ? meaningOf(resource.type, name) + (definition.ignored ? ' Cordwood ignores it.' : '')
              : null,
          }));
      });
      return {
        resourceType,
        resourceName,
        configs: configs instanceof Refusal ? [] : configs,
        ...errorFields(configs),
      };
    }),
  }),
});

function listed(resource: ConfigResource, { controller, brokerId }: Services): DescribedConfig[] {
  const described = controller.configs.describe(resource, brokerId);
  if (resource.type !== 'broker' || resource.name !== ALL_BROKERS) {
    return described.filter(({ definition, source }) => !definition.isUnlisted || source !== 'default');
  }
  // For all brokers, Kafka tells only what has been set for all.
  return described
    .filter(({ source }) => source === 'cluster')
    .map((config) => ({ ...config, levels: config.levels.slice(0, 1) }));
}
